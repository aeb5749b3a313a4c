from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import BadSyntax
from sayso.core.rule import Fault, rule


@rule(type="syntax_error", severity="high")
def syntax_error(facts: Sequence[Fact]) -> Iterator[Fault]:
    """Code or a manifest that does not parse, in the target version of the language.

    In an answer, a block that is plainly a fragment is low.

    ## Flagged

    ```python
    for name in ["a", "b"]
        print(name)
    ```

    ## Accepted

    ```python
    for name in ["a", "b"]:
        print(name)
    ```
    """
    for fact in facts:
        if isinstance(fact, BadSyntax) and fact.fragment:
            proof = ("the block looks like a fragment, so what follows in it may be unchecked",)
            yield Fault(fact.message, fact.location, proof, confidence=0.5, severity="low")
        elif isinstance(fact, BadSyntax):
            yield Fault(fact.message, fact.location, ("the parser stops here",), confidence=0.99)
