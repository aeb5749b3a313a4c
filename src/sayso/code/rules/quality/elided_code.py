import re
from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import Elision
from sayso.core.rule import Fault, rule

_REFERS_TO_USERS_CODE = re.compile(r"(?i)\b(?:your|existing)\b")


@rule(type="incomplete_functionality", severity="high", method="pattern")
def elided_code(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A comment in place of code, such as "rest of the code here".

    In an answer it is medium, or low if it refers to the user's own code, unless the prompt asks
    for the complete code.

    ## Flagged

    ```python
    def main():
        print("Starting")
        # ... rest of the code here
    ```

    ## Accepted

    ```python
    def main():
        # The rest of the code assumes that this has been printed.
        print("Starting")
    ```
    """
    for fact in facts:
        if isinstance(fact, Elision):
            is_sure = fact.asked_for_all or not fact.in_answer
            is_users_code = _REFERS_TO_USERS_CODE.search(fact.location.snippet)
            yield Fault(
                "code is left out here",
                fact.location,
                ("a comment is in place of the code",),
                "Restore the code, or ask for it in full.",
                0.9 if is_sure else 0.6,
                "high" if is_sure else "low" if is_users_code else "medium",
            )
