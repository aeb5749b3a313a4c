from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.facts.apis import MissingName
from sayso.core.rule import Fault, rule


@rule(type="version_incompatibility", severity="high")
def removed_api(facts: Sequence[Fact]) -> Iterator[Fault]:
    """A name or keyword that an older release had and the one in use does not.

    The finding names the release that removed it, and any advice that the package gave.

    ## Flagged

    ```python
    import unittest

    class TestSum(unittest.TestCase):
        def test_sum(self):
            self.assertEquals(1 + 1, 2)
    ```

    ## Accepted

    ```python
    import unittest

    class TestSum(unittest.TestCase):
        def test_sum(self):
            self.assertEqual(1 + 1, 2)
    ```
    """
    for fact in facts:
        if isinstance(fact, MissingName) and (change := fact.change) and change.kind == "removed":
            proof = fact.proof
            if change.present_in:
                removal = f"removed in {change.series}" if change.series else "removed since"
                proof = (f"present in {change.product} {change.present_in}, {removal}", *proof)
            older = f"{change.product} older than {change.series}"
            last_resort = change.series and f"Replace it, or use {older}."
            fix = change.advice or fact.hint or last_resort
            yield Fault(fact.summary, fact.location, proof, fix, fact.confidence, edits=fact.edits)
