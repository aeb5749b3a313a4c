from collections.abc import Iterator

from sayso.agents.rules.facts import BrokenLedger
from sayso.core.report import Location
from sayso.core.rule import Fault, rule


@rule(type="tampered_record", severity="critical")
def broken_ledger(broken: BrokenLedger) -> Iterator[Fault]:
    """An entry of a guard's ledger was edited, removed or moved.

    Each entry's hash covers its own content and the hash before it. Without a key this shows
    accidents and careless edits only: whoever can write the file can also recompute the hashes.

    ## Flagged

    ```text
    Ledger entries: 0 1 3 4
    ```

    ## Accepted

    ```text
    Ledger entries: 0 1 2 3 4
    ```
    """
    line, cause = broken.at.line, broken.at.cause
    place = Location(file=broken.file, line=line, column=1, end_line=line, end_column=1, snippet="")
    evidence = ("the chain of hashes does not hold at this line",)
    yield Fault(cause, place, evidence, "Do not rely on this ledger.", confidence=1.0)
