from collections.abc import Iterator

from sayso.citations.rules.facts import CitationAudit
from sayso.core.rule import Fault, rule


@rule(type="off_topic_reference", severity="medium", method="statistical")
def off_topic_reference(audit: CitationAudit) -> Iterator[Fault]:
    """A cited source does not address the question.

    It needs a prompt. A source is off topic when it shares few of the question's words and its
    embedding is far from the question's, or when it falls under one of the profile's known pairs.

    ## Flagged

    ```text
    Question: How far do harbour buoys drift with the tide?
    Evidence: {"title": "Nesting habits of cliff swallows", "doi": "10.5555/bird.3"}
    Answer: See doi:10.5555/bird.3.
    ```

    ## Accepted

    ```text
    Question: How far do harbour buoys drift with the tide?
    Evidence: {"title": "Tidal drift of harbour buoys", "doi": "10.5555/tide.1"}
    Answer: See doi:10.5555/tide.1.
    ```
    """
    for work, fit in audit.fits.items():
        if not fit.is_off or not work.record:
            continue
        if fit.pair:
            why, confidence = f'it has "{fit.pair[1]}": {fit.pair[0]}', 0.8
        else:
            why, confidence = f"it has {fit.overlap:.0%} of the question's key words", 0.6
            if fit.similarity is not None:
                why, confidence = f"{why}, and a similarity of {fit.similarity:.2f} to it", 0.85
        # Retrieved passages share one wording, so that they cannot add up to a block.
        is_work = work.record.ids or (work.record.titles and audit.package.is_bibliographic)
        yield Fault(
            f"{audit.name(work) if is_work else 'a cited passage'} does not address the question",
            audit.place(work),
            (*work.record.titles[:1], why),
            "Cite a source on the question that was asked.",
            confidence,
        )
