"""Detects a generation that was cut off or repeats itself, in any language."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sayso.code.facts import Fact
from sayso.code.facts.quality import Repetition, Truncation
from sayso.core.text import split_lines
from sayso.input.document import Document
from sayso.input.languages import language_of_file, language_of_tag
from sayso.input.lines import Line, lines_of, text_of

_MAX_REPEATED_LINES = 60
_TAIL_LENGTH = 4000
_HAS_WORD = re.compile(r"[^\W\d]{2}")
_DIGITS = re.compile(r"\d+")
_STRING_OR_COMMENT = (
    r"""(?s)\"\"\".*?\"\"\"|'''.*?'''|`[^`]*`|/\*.*?(?:\*/|\Z)|(?:(?<!\S)\#|//)[^\n]*"""
    r"""|"(?!"")(?:\\.|[^"\\\n])*+"|'(?!'')(?:\\.|[^'\\\n])*+'"""
)
_MID_STATEMENT = (
    r"(?:[,=+&|:\\]|\w\.|\b(?:and|or|not|in|if|for|while|def|import|from|const|let|new|await))$"
    r"|^\s*(?:def|if|elif|for|while|with|except) [^:{;]*$|^[^\"]*\"[^\"]*$"
)
_MID_SENTENCE = r"(?:\w,|\b(?:an?|the|and|or|but|of|to|with|which|because|your))$"


class _Run(NamedTuple):
    """`size` rows that are repeated `times` times in a row."""

    start: int
    size: int
    times: int
    at_end: bool


def truncation_facts(documents: Sequence[Document]) -> Iterator[Fact]:
    for document in documents:
        file, text = document.file, document.text
        is_answer = file is None or document.kind == "answer"
        if not text or not (is_answer or language_of_file(file or "")):
            continue
        # A project's text files are mostly data, which may repeat as it likes.
        if file and file.endswith(".txt") and "```" not in text:
            continue
        cut = _truncation(document) if is_answer else None
        if loop := _repetition(text, file, is_answer=is_answer, is_cut=cut is not None):
            yield loop
        elif cut:
            yield cut


def _truncation(document: Document) -> Truncation | None:
    text, file = document.text, document.file
    if text.rstrip().endswith("```") or "```" not in text:
        return None
    markdown = document.markdown
    last = markdown.blocks[-1] if markdown.blocks else None
    if last and not last.closed:
        end = last.lines[-1]
        place = end.locate(file, len(end.indent))
        if language_of_tag(last.tag) not in (None, "shell") and (reason := _unfinished(last.lines)):
            return Truncation(place, ("the last code block is never closed", reason), certain=True)
        return Truncation(place, ("the last code block is never closed",), certain=False)
    if not last or not markdown.prose or (end := markdown.prose[-1]).number < last.lines[-1].number:
        return None
    if len(end.text.split()) < 4 or not re.search(_MID_SENTENCE, end.text.rstrip()[-20:]):
        return None
    reason = "the last sentence breaks off"
    return Truncation(end.locate(file, len(end.indent)), (reason,), certain=False)


def _unfinished(lines: Sequence[Line]) -> str | None:
    text = text_of(line.slice(0, _TAIL_LENGTH) for line in lines)
    code = re.sub(_STRING_OR_COMMENT, "_", text).rstrip()
    last = code.rpartition("\n")[2]
    if sum(map(code.count, "([{")) > sum(map(code.count, ")]}")):
        return "a bracket in it is still open"
    if '"""' in code or "'''" in code:
        return "a string in it is still open"
    # An author who forgets the fence goes on in prose.
    if re.fullmatch(r"[A-Z][a-z']* \w+ \w.*[.!?:]", last):
        return None
    return "it stops in the middle of a statement" if re.search(_MID_STATEMENT, last) else None


def _repetition(text: str, file: str | None, *, is_answer: bool, is_cut: bool) -> Repetition | None:
    if len(text) < 100:
        return None
    # Only the end of a source file is read: its middle may hold tables, and a loop never ends.
    lines = split_lines(text if is_answer else text[-_TAIL_LENGTH:])
    rows = [row for row in map(str.strip, lines) if row]
    run = _first_run(rows, least=4, anywhere=is_answer)
    if run is None and is_cut:
        run = _first_run([_DIGITS.sub("0", row) for row in rows], least=25, anywhere=False)
    if run is None:
        return _repeated_phrase(text, file)
    start, size, times, at_end = run
    filled = [line for line in lines_of(text) if line.text.strip()]
    again = filled[max(0, len(filled) - len(rows) + start + size)]
    place = again.locate(file, len(again.indent))
    unit = "a line" if size == 1 else f"{size} lines"
    return Repetition(location=place, unit=unit, times=times, to_the_end=at_end)


def _first_run(rows: list[str], *, least: int, anywhere: bool) -> _Run | None:
    counts = Counter(rows)
    last_seen: dict[str, int] = {}
    sizes = set()
    for at, row in enumerate(rows):
        if counts[row] >= least and _HAS_WORD.search(row):
            sizes.add(at - last_seen.get(row, at))
            last_seen[row] = at
    for size in sorted(size for size in sizes if 0 < size <= _MAX_REPEATED_LINES):
        start = 0
        for at in range(size, len(rows) + 1):
            if at < len(rows) and rows[at] == rows[at - size]:
                continue
            times = (at - start) // size
            at_end = at >= len(rows) - 1 and not rows[-1].startswith("```")
            # Code says a short thing several times on purpose; so does the output that is shown.
            needed = max(least, 10 // size) if at_end else max(least + 1, 40 // size**2)
            has_words = times >= needed and any(map(_HAS_WORD.search, rows[start : start + size]))
            if has_words and (at_end or anywhere):
                return _Run(start, size, times, at_end)
            start = at - size + 1
    return None


def _repeated_phrase(text: str, file: str | None) -> Repetition | None:
    tail = text[-_TAIL_LENGTH:].rstrip().rpartition("\n")[2]
    size = len(tail) - 40 - tail.rfind(tail[-40:], 0, -1)
    if len(tail) < 200 or size > 400 or not _HAS_WORD.search(tail[-size:]):
        return None
    times = 1
    while tail.endswith(tail[-size:] * (times + 1)):
        times += 1
    if times < 6 or times * size < 200:
        return None
    line = lines_of(text.rstrip())[-1]
    place = line.locate(file, len(line.text) - (times - 1) * size)
    return Repetition(location=place, unit="a phrase", times=times, to_the_end=True)
