from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.quality import AssertionlessTest
from sayso.core.rule import Fault, rule

_DOES = {
    "nothing": "is empty",
    "tautology": "asserts only what is always true",
    "discards": "ends with a result that it never checks",
    "calls": "fails only if the code crashes",
}


@rule(type="incomplete_functionality", severity="medium")
def assertionless_test(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A test that asserts nothing.

    A call to a helper that may assert counts. A smoke test, which only calls the code, is low. It
    is not reported if its name or a comment says so, or if over three quarters of the file's tests
    assert.

    ## Flagged

    ```python
    def test_sum():
        result = sum([1, 2])
        print(result)
    ```

    ## Accepted

    ```python
    def test_sum():
        assert sum([1, 2]) == 3
    ```
    """
    for fact in facts:
        if isinstance(fact, AssertionlessTest):
            yield Fault(
                "a test asserts nothing",
                fact.location,
                (f"`{fact.name}` {_DOES[fact.does]}",),
                "Assert what the result should be.",
                0.6 if fact.does == "calls" else 0.9,
                "low" if fact.does == "calls" else "medium",
            )
