"""Lays the tokens over the text, and finds where the model was unsure."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from statistics import fmean

from msgspec import Struct

from sayso.code.result import ApiCall
from sayso.code.risk.logprobs import Token, read_tokens
from sayso.code.unknowns import UNUSED_INPUT
from sayso.core.case import Case
from sayso.core.code_results import CallConfidence, Confidence, Place, Stretch
from sayso.core.report import Unchecked
from sayso.core.text import Positions
from sayso.input.markdown.reader import read_markdown

LOW = 0.5
"""Below this, the model thought the alternatives together more likely."""
_GAP = 2
_MAX_STRETCHES = 20


class _Placed(Struct, frozen=True):
    start: int
    end: int
    line: int
    column: int
    probability: float


def measure_confidence(
    case: Case, apis: Sequence[ApiCall]
) -> tuple[Confidence | None, list[Unchecked]]:
    tokens = read_tokens(case.logprobs)
    known = [each.probability for each in tokens if each.probability is not None]
    if not known:
        return None, [UNUSED_INPUT.entry("the logprobs", reason="they hold no probabilities")]
    for file, text in ((None, case.response or ""), *case.files.items()):
        if placed := _laid_over(tokens, text, file):
            # Prose can be put in many ways, so its tokens are unsure whatever the model knows.
            blocks = read_markdown(text).blocks if "```" in text else []
            code = {line.number for block in blocks for line in block.lines}
            placed = [each for each in placed if each.line in code] or placed
            return Confidence(
                mean=round(fmean(each.probability for each in placed), 4),
                tokens=len(placed),
                low=tuple(_stretches(placed, text, file)),
                calls=tuple(_calls(placed, text, [a for a in apis if a.location.file == file])),
            ), []
    confidence = Confidence(mean=round(fmean(known), 4), tokens=len(known), low=(), calls=())
    reason = "their tokens do not spell the text"
    return confidence, [UNUSED_INPUT.entry("the lines of the logprobs", reason=reason)]


def _laid_over(tokens: Sequence[Token], text: str, file: str | None) -> list[_Placed]:
    """The text may be a part of what the tokens spell, such as a file cut from an answer."""
    core = text.strip()
    offset = b"".join(each.data for each in tokens).find(core.encode()) if core else -1
    if offset < 0:
        return []
    margin, positions = text.index(core), Positions(text, file)
    starts = [0, *accumulate(len(character.encode()) for character in core)]
    placed, end = [], -offset
    for token in tokens:
        start, end = end, end + len(token.data)
        if token.probability is None or end <= 0 or start >= starts[-1]:
            continue
        first = margin + bisect_left(starts, max(start, 0) + 1) - 1
        last = margin + min(bisect_left(starts, end), len(core))
        first += len(text[first:last]) - len(text[first:last].lstrip() or text[first:last])
        at = positions.locate(first, last, snippet="")
        placed.append(_Placed(first, last, at.line, at.column, token.probability))
    return placed


def _stretches(placed: Sequence[_Placed], text: str, file: str | None) -> list[Stretch]:
    groups: list[list[int]] = []
    for at, token in enumerate(placed):
        if token.probability < LOW:
            last = groups[-1][-1] if groups else None
            if last is not None and at - last <= _GAP and token.line - placed[last].line <= 1:
                groups[-1].append(at)
            else:
                groups.append([at])
    found = [
        Stretch(
            text[tokens[0].start : tokens[-1].end].strip()[:200],
            round(fmean(each.probability for each in tokens), 4),
            Place(file, tokens[0].line, tokens[-1].line),
        )
        for tokens in (placed[group[0] : group[-1] + 1] for group in groups)
    ]
    weakest = sorted(found, key=lambda each: each.probability)[:_MAX_STRETCHES]
    return sorted(weakest, key=lambda each: each.place.line)


def _calls(
    placed: Sequence[_Placed], text: str, apis: Sequence[ApiCall]
) -> Iterator[CallConfidence]:
    by_line = {line: list(tokens) for line, tokens in groupby(placed, lambda each: each.line)}
    for api in apis:
        at = api.location
        tokens = [
            each
            for each in by_line.get(at.line, [])
            if each.column < at.end_column and each.column + each.end - each.start > at.column
        ]
        if tokens:
            weakest = min(tokens, key=lambda each: each.probability)
            spelled, probability = text[weakest.start : weakest.end], round(weakest.probability, 4)
            yield CallConfidence(api.name, spelled, probability, Place(at.file, at.line, at.line))
