from collections.abc import Iterator

from sayso.citations.rules.facts import CitationAudit
from sayso.core.citations import MixCount
from sayso.core.rule import Fault, rule


@rule(type="reference_mix", severity="low", method="static")
def reference_mix(audit: CitationAudit) -> Iterator[Fault]:
    """The references are too few, too many or of the wrong kinds for the profile.

    It needs a profile with a mix, such as `medical`. No more is asked for than the evidence holds.
    An answer gets one finding, which lists every unmet quota.

    ## Flagged

    ```text
    Profile: medical
    Evidence: {"title": "Guideline on mooring harbour buoys", "kind": "guideline"}
    Evidence: {"title": "Tidal drift of harbour buoys", "doi": "10.5555/tide.1"}
    Answer: See [2].
    ```

    ## Accepted

    ```text
    Profile: medical
    Evidence: {"title": "Guideline on mooring harbour buoys", "kind": "guideline"}
    Evidence: {"title": "Tidal drift of harbour buoys", "doi": "10.5555/tide.1"}
    Answer: See [1] and [2].
    ```
    """
    unmet = [share for share in audit.mix if not share.is_met]
    if not unmet:
        return
    faults = [f"too {'few' if s.count < s.least else 'many'} {s.what}" for s in unmet]
    shortages = {share.count < share.least for share in unmet}
    advice = "Cite more of the evidence." if True in shortages else "Keep the strongest."
    if len(shortages) > 1:
        advice = "Swap the weakest references for sources of the kinds that are short."
    yield Fault(
        f"the answer as a whole cites {'; '.join(faults)}",
        audit.whole(),
        tuple(_shortfall(share, audit.minimums[share.what]) for share in unmet),
        advice,
        confidence=0.8,
    )


def _shortfall(share: MixCount, minimum: int) -> str:
    cited = f"{share.what}: {share.count} cited; the profile asks for"
    if share.count >= share.least:
        return f"{cited} at most {share.most}"
    lowered = f", and the evidence allows {share.least}" if share.least < minimum else ""
    return f"{cited} at least {minimum}{lowered}"
