"""Reads JSON and JSON Lines a piece at a time, so that a large text is never whole in memory."""

import io
import json
import re
from collections.abc import Iterator

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_NOT_JSON = re.compile(rf"(?P<string>{_STRING})|//[^\n]*|```\w*|,(?=\s*+[\]}}])")
"""Comments, code fences and trailing commas, which people leave in JSON."""
_BRACKET = re.compile(rf"{_STRING}|(?P<opening>[\[{{])|(?P<closing>[\]}}])")
_SPACE = re.compile(r"\s*")
_LARGE = 1 << 16
"""Characters. A longer array or object is read a member at a time."""
_DEEPEST = 500
# Numbers stay as they were written.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str)


class Documents:
    """The values of a text, one to a line. Reading raises ValueError where it is not JSON."""

    def __init__(self, text: str) -> None:
        self.text = _cleaned(text)
        self.large = _large_spans(self.text) if len(self.text) > _LARGE else {}

    def __iter__(self) -> Iterator[object]:
        at = self.after_space(0)
        while at < len(self.text):
            value, end = self.value_at(at)
            at = self.after_space(end)
            if at < len(self.text) and self.text.find("\n", end, at) < 0:
                raise ValueError("something follows a value on its line")
            yield value

    def value_at(self, start: int) -> tuple[object, int]:
        """The value that starts there, and where it ends."""
        if start not in self.large:
            return _DECODER.raw_decode(self.text, start)
        kind = LargeArray if self.text[start] == "[" else LargeObject
        return kind(self, start), self.large[start]

    def after_space(self, start: int) -> int:
        space = _SPACE.match(self.text, start)
        return space.end() if space else start

    def members(self, start: int, separators: str) -> Iterator[object]:
        """The values between the brackets at `start`. The separators come in turn."""
        at, last, count = self.after_space(start + 1), self.large[start] - 1, 0
        while at < last:
            if count:
                if self.text[at] != separators[(count - 1) % len(separators)]:
                    raise ValueError("a separator is missing")
                at = self.after_space(at + 1)
            value, end = self.value_at(at)
            at, count = self.after_space(end), count + 1
            yield value


class LargeArray:
    def __init__(self, documents: Documents, start: int) -> None:
        self._documents, self._start = documents, start

    def __iter__(self) -> Iterator[object]:
        return self._documents.members(self._start, ",")


class LargeObject:
    def __init__(self, documents: Documents, start: int) -> None:
        self._documents, self._start = documents, start

    def items(self) -> Iterator[tuple[str, object]]:
        members = self._documents.members(self._start, ":,")
        for key, value in zip(members, members, strict=True):
            if not isinstance(key, str):
                raise ValueError("a key is not a string")
            yield key, value


def _cleaned(text: str) -> str:
    kept, start = io.StringIO(), 0
    for found in _NOT_JSON.finditer(text):
        if not found.lastgroup:
            kept.write(text[start : found.start()])
            start = found.end()
    if not start:
        return text
    kept.write(text[start:])
    return kept.getvalue()


def _large_spans(text: str) -> dict[int, int]:
    """Where each large array or object ends, by where it starts."""
    spans, starts = {}, []
    for found in _BRACKET.finditer(text):
        if found.lastgroup == "opening":
            starts.append(found.start())
            if len(starts) > _DEEPEST:
                raise ValueError("it is nested too deeply")
        elif found.lastgroup == "closing" and starts:
            start = starts.pop()
            if found.end() - start > _LARGE:
                spans[start] = found.end()
    if starts:
        raise ValueError("a bracket is left open")
    return spans
