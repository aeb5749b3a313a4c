"""TOML with places. The parser gives values only, so a second pass finds where they stand."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from sayso.code.facts.apis import BadSyntax
from sayso.core.parsing import loads_toml, pasted_character
from sayso.core.report import Location
from sayso.input.lines import Line, text_of
from sayso.input.values import Table

_TOKEN = re.compile(
    r"""\#[^\n]*
    | ^[ \t]*\[\[?(?P<header>(?:[\w.\ -]|"[^"\n]*"|'[^'\n]*')+)\]\]?(?=[ \t]*(?:\#|$))
    | ^[ \t]*["']?(?P<key>[\w.-]+)["']?[ \t]*=
    | \"{3}(?P<long>(?s:.*?))\"{3} | '{3}(?P<raw_long>(?s:.*?))'{3}
    | "(?P<basic>(?:[^"\\\n]|\\.)*)" | '(?P<raw>[^'\n]*)'""",
    re.MULTILINE | re.VERBOSE,
)
_ERROR_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")


class Toml:
    """A parsed document. `error` is set, and `data` empty, when it does not parse."""

    def __init__(self, lines: Sequence[Line], file: str | None) -> None:
        self.file = file
        self.data: Table = {}
        self.error: BadSyntax | None = None
        self._lines = lines
        self._starts = [0, *accumulate(len(line.text) + 1 for line in lines)]
        self._spans: dict[str, list[tuple[str, int, int]]] = defaultdict(list)
        self._found: dict[tuple[str, str], tuple[str, int, int]] = {}
        text = text_of(lines)
        try:
            self.data = loads_toml(text)
        except (ValueError, RecursionError) as error:
            self.error = self._explain(str(error))
        else:
            self._index(text)

    def find(self, text: str, path: str) -> Line:
        """Where a string or key stands, preferably under the dotted path."""
        if (text, path) not in self._found:
            spans = self._spans.get(text) or [("", 0, 0)]
            fitting = (span for span in spans if span[0].startswith(path))
            self._found[text, path] = next(fitting, spans[0])
        _, start, end = self._found[text, path]
        row = bisect_right(self._starts, start) - 1
        return self._lines[row].slice(start - self._starts[row], end - self._starts[row])

    def locate(self, text: str, path: str) -> Location:
        return self.find(text, path).locate(self.file)

    def _index(self, text: str) -> None:
        header = key = ""
        for token in _TOKEN.finditer(text):
            if not (kind := token.lastgroup):
                continue
            value, (start, end) = token[kind], token.span(kind)
            if kind == "header":
                header, key = re.sub("[ \"']", "", value) + ".", ""
                value = value.rpartition(".")[2]
                start = end - len(value)
            elif kind == "key":
                key, first = value, value.partition(".")[0]
                if first != key:  # As in `serde.version = "1"`.
                    self._spans[first].append((header + key, start, start + len(first)))
            self._spans[value.replace('\\"', '"')].append((header + key, start, end))

    def _explain(self, message: str) -> BadSyntax:
        line, column = self._lines[-1], 0
        if (place := _ERROR_PLACE.search(message)) and place[1]:
            line, column = self._lines[int(place[1]) - 1], int(place[2]) - 1
        reason = _ERROR_PLACE.sub("", message)
        if pasted := pasted_character(line.text, column):
            column, reason = pasted[0], f"this is {pasted[1]}"
        message = f"invalid TOML: {reason[:1].lower()}{reason[1:]}"
        return BadSyntax(message, line.locate(self.file, column, column + 1))
