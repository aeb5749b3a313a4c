from collections.abc import Iterator

from sayso.core.rule import Fault, rule
from sayso.grounding.rules.facts import LocatedVerdict


@rule(type="unsupported_claim", severity="high", method="statistical")
def unsupported_sentence(located: LocatedVerdict) -> Iterator[Fault]:
    """A sentence says something that the sources do not.

    It may well be true; the sources just do not support it. The finding is high when the
    sentence is plainly invented and medium when it is doubtful. Where one name or number is
    the cause, that is marked.

    ## Flagged

    ```text
    Source: The pool opens at 7 am on weekdays.
    Answer: Members can also book a sauna and a private massage.
    ```

    ## Accepted

    ```text
    Source: The pool opens at 7 am on weekdays.
    Answer: On weekdays the pool opens at 7 am.
    ```
    """
    for flaw in located.flaws("wording"):
        verb = "may not support" if located.verdict.status == "doubtful" else "do not support"
        novel = ", ".join(located.verdict.novel[:8])
        notes = [f"words in no source: {novel}"] if novel and located.is_whole(flaw) else []
        message = f"the sources {verb} {located.quoted(flaw)}"
        yield located.fault(flaw, message, "Remove it, or add a source that says so.", *notes)
