"""JSON values from a log, one at a time, however they are laid out on its lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain

import msgspec

from sayso.agents.events import LogOrigin
from sayso.core.parsing import describe_json_error

_DECODER = json.JSONDecoder(strict=False)
_ROW_START = re.compile(r'\{\s*["“]')
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*|.)")
_SUBSTANCE = re.compile(r"[\w{\[]")
_SPACE = re.compile(r"[\s,]*")
_OPENS_DOCUMENT = re.compile(r'\s*(?:\[\s*\{?|\{|[\[{]\s*["{].*[,\[{])\s*\Z', re.DOTALL)


class Rows:
    """Reads JSON Lines as they come, and an indented document whole.

    `damaged` lists the lines that held something which was meant as JSON and is not.
    """

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self.damaged: list[int] = []
        self.skipped: list[int] = []
        """The lines that held something else, other than a terminal's control codes."""
        self.cause = ""
        """What is wrong with the first damaged line."""
        self.torn_line = 0
        """The last line, unless it was written to its end."""

    def __iter__(self) -> Iterator[tuple[object, LogOrigin]]:
        begun, number = False, 0
        while line := next(self._lines, ""):
            number += 1
            if not line.strip():
                continue
            self.torn_line = 0 if line.rstrip().endswith("}") and line[-1] == "\n" else number
            try:
                values = [msgspec.json.decode(line)]
            except (ValueError, RecursionError, msgspec.DecodeError):
                if not begun and self._opens_document(line):
                    yield from self._document("".join(chain([line], self._lines)), number)
                    return
                values = self._salvaged(line, number)
            for value in values:
                begun = True
                yield value, LogOrigin(number, line)

    def _opens_document(self, line: str) -> bool:
        """Whether the line opens an indented document, and is not a row that was cut short."""
        if len(line) > 200 or not _OPENS_DOCUMENT.match(line):
            return False
        following = next(self._lines, "")
        self._lines = chain([following], self._lines)
        return line.lstrip().startswith("[") or not following.startswith('{"')

    def _document(self, text: str, number: int) -> Iterator[tuple[object, LogOrigin]]:
        values, error = _values_in(text, 0)
        self._note(error, text, number)
        for value in values:
            yield value, LogOrigin(number, text)

    def _salvaged(self, line: str, number: int) -> list[object]:
        """The values on a line that holds several rows, or terminal noise before one."""
        start = 0 if line.lstrip().startswith(("[{", "[ {")) else None
        if start is None and (found := _ROW_START.search(line, 0, 200)):
            start = found.start()
        if start is None:
            self.skipped += [number] if _SUBSTANCE.search(_ESCAPE.sub("", line)) else []
            return []
        values, error = _values_in(line, start)
        self._note(error, line, number)
        return values

    def _note(self, error: Exception | None, text: str, number: int) -> None:
        if error:
            self.cause = self.cause or describe_json_error(text, error)
            self.damaged.append(number)


def _values_in(text: str, at: int) -> tuple[list[object], Exception | None]:
    """The values that follow one another from `at`, and the error that ended them, if any."""
    values: list[object] = []
    while True:
        space = _SPACE.match(text, at)
        at = space.end() if space else at
        if text[at : at + 1] not in ("{", "["):
            return values, None
        try:
            value, at = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            return values, error
        values.append(value)
