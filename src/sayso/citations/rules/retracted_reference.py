import re
from collections.abc import Iterator

from sayso.citations.rules.facts import CitationAudit
from sayso.core.rule import Fault, rule

_SAYS_SO = re.compile(r"(?i)(?<!not )(?<!not been )(?<!never )\b(?:retracted|retraction)\b")
_BREAK = re.compile(r"[.!?]\s+(?=[A-Z])|\n\s*\n")


@rule(type="retracted_reference", severity="high", method="lookup")
def retracted_reference(audit: CitationAudit) -> Iterator[Fault]:
    """A cited work has been retracted.

    A correction or an expression of concern is not a retraction. Where the answer itself says
    that the work was retracted, the finding is only for information.

    ## Flagged

    ```text
    Crossref: {"DOI": "10.5555/tide.1", "updated-by": [{"type": "retraction"}]}
    Answer: Buoys drift with the tide (doi:10.5555/tide.1).
    ```

    ## Accepted

    ```text
    Crossref: {"DOI": "10.5555/tide.1", "updated-by": [{"type": "correction"}]}
    Answer: Buoys drift with the tide (doi:10.5555/tide.1).
    ```
    """
    text = audit.parsed.text
    for work in audit.works:
        known = work.record or work.reference.claimed
        if not known.retraction and not work.reference.claimed.retraction:
            continue
        reference = work.reference
        around = [_sentence(text, *span) for span in reference.mentions]
        is_disclosed = bool(around) and all(map(_SAYS_SO.search, around))
        is_disclosed |= bool(_SAYS_SO.search(reference.wording.replace(known.title, "")))
        yield Fault(
            f"{audit.name(work)} has been retracted",
            audit.place(work),
            (known.retraction or reference.claimed.retraction, str(known)),
            "Remove it, and whatever rests on it alone.",
            confidence=0.98,
            severity="info" if is_disclosed else None,
        )


def _sentence(text: str, start: int, end: int) -> str:
    before = _BREAK.split(text[max(0, start - 300) : start].rstrip(". "))[-1]
    return f"{before} {_BREAK.split(text[end : end + 300])[0]}"
