from collections.abc import Iterator

from sayso.citations.normalise import shortened
from sayso.citations.rules.facts import CitationAudit
from sayso.core.rule import Fault, rule


@rule(type="unsupported_claim", severity="high", method="model")
def unsupported_citation(audit: CitationAudit) -> Iterator[Fault]:
    """The source that a sentence cites does not support it.

    It is checked against its own sources only, so a true statement with the wrong marker is caught.
    The finding is high when the source plainly lacks it or says otherwise, and else medium.
    An abstract that was looked up can only contradict a sentence, since the full text was not read.

    ## Flagged

    ```text
    Evidence: {"title": "Tidal drift", "text": "Harbour buoys drifted 40 metres in a spring tide."}
    Answer: Harbour buoys drifted 90 metres in a spring tide [1].
    ```

    ## Accepted

    ```text
    Evidence: {"title": "Tidal drift", "text": "Harbour buoys drifted 40 metres in a spring tide."}
    Answer: Harbour buoys drifted 40 metres in a spring tide [1].
    ```
    """
    for support in audit.supports:
        if not support.is_unsupported:
            continue
        verdict, claim = support.verdict, support.verdict.claim
        flaw = verdict.flaws[0]
        cited = " or ".join(audit.name(work) for work in support.sentence.cites[:3])
        is_blocking = support.is_blocking
        part = shortened(claim.text[flaw.start : flaw.end], 60)
        if is_blocking:
            verb = "contradicts" if flaw.is_contradiction else "does not support"
            message = f'{cited} {verb} "{part}"'
        else:
            # One wording, so that doubts count once and cannot add up to a block.
            message = "a sentence may not be supported by the source that it cites"
        shown = f'closest in {cited}: "{verdict.passage.text}"' if verdict.passage else None
        evidence = [shown or f"{cited} shares no word with it"]
        evidence += [f"the source has {flaw.instead}"] if flaw.instead else []
        if (opinion := verdict.opinion) and opinion.is_faulty:
            evidence.append(opinion.as_evidence)
        evidence += ["another source does support it"] if support.basis == "passage" else []
        evidence += ["only its abstract was read"] if support.basis == "abstract" else []
        span = claim.start + flaw.start, claim.start + flaw.end
        yield Fault(
            message,
            audit.sentence(span, (claim.start, claim.end)),
            tuple(evidence),
            "Say what the source says, or cite the one that says this.",
            confidence=round(min(0.9 if is_blocking else 0.6, 1 - (verdict.support or 0)), 2),
            severity=None if is_blocking else "medium",
        )
