from collections.abc import Iterator

from sayso.core.rule import Fault, rule
from sayso.grounding.rules.facts import LocatedVerdict


@rule(type="contradicted_claim", severity="high", method="model")
def contradicted_sentence(located: LocatedVerdict) -> Iterator[Fault]:
    """A sentence says something other than the sources do, though the words may be theirs.

    An inference model reads the sentence beside the closest passages, so the rule needs the
    `full` detector or the `judge`. It is medium when the model is in doubt.

    ## Flagged

    ```text
    Source: After a long debate, the committee threw out the plan for a new stadium.
    Answer: The committee gave the stadium plan its backing.
    ```

    ## Accepted

    ```text
    Source: After a long debate, the committee threw out the plan for a new stadium.
    Answer: The committee threw out the stadium plan.
    ```
    """
    for flaw in located.flaws("meaning"):
        verb = "seem to contradict" if located.verdict.status == "doubtful" else "contradict"
        message = f"the sources {verb} {located.quoted(flaw)}"
        yield located.fault(flaw, message, "Rewrite the sentence to agree with the source.")
