import re
from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import Elision
from sayso.core.rule import Fault, rule

_THE_ASKERS = re.compile(r"(?i)\b(?:your|existing)\b")


@rule(type="incomplete_functionality", severity="high", method="pattern")
def elided_code(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A comment that stands in for code, such as "rest of the code here".

    In an answer it is medium, since an excerpt may be what was wanted, unless the prompt asks for
    the complete code. It is low where it stands for the asker's own code.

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
            is_theirs = _THE_ASKERS.search(fact.location.snippet)
            yield Fault(
                "code is left out here",
                fact.location,
                ("a remark stands where the code should be",),
                "Restore the code, or ask for it in full.",
                0.9 if is_sure else 0.6,
                "high" if is_sure else "low" if is_theirs else "medium",
            )
