"""Reads and decodes text files, and maps offsets to lines and columns."""

import io
import re
import stat
from bisect import bisect_right
from pathlib import Path

from sayso.core import limits
from sayso.core.errors import InputError, cannot
from sayso.core.report import Edit, Location

LINE_END = re.compile(r"\r\n|\r|\n")

_ENCODINGS = """
    ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be
    cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 iso8859-1 iso8859-2 koi8-r koi8-u
    big5hkscs cp932 cp949 euc_jis_2004 gb18030
""".split()
"""Those in common use. Given all that it knows, chardet misreads short Windows-1252 texts."""
_PRIORS: dict[str | None, float] = {"cp1252": 1.5}
"""It is by far the commonest, and a few accented names score as well in Windows-1250."""


def read_bytes(path: Path, limit: int = limits.TEXT_BYTES) -> bytes:
    """Read a user's file, or raise an InputError that names the cause."""
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise InputError(f"{path} is a folder, not a file")
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise cannot("read", path, error) from error
    if len(data) > limit:
        raise too_large(str(path), limit)
    return data


def read_text(path: Path, limit: int = limits.TEXT_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path))


def too_large(name: str, limit: int) -> InputError:
    return InputError(f"{name} is larger than the limit of {limit // limits.MEGABYTE} MB")


def detect_encoding(data: bytes, name: str) -> str:
    """Return the name of the codec for `data`. Raises InputError if it is binary."""
    # Plain UTF-8 needs no guess, and chardet takes a tenth of a second to start.
    if b"\0" not in data and "\ufffd" not in data.decode(errors="replace"):
        return "utf-8-sig"
    import chardet

    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data),
        include_encodings=_ENCODINGS,
        prefer_superset=True,
        compat_names=False,
    )
    encoding = max(guesses, key=lambda x: x["confidence"] * _PRIORS.get(x["encoding"], 1))[
        "encoding"
    ]
    if encoding is None:
        raise InputError(f"{name} is a binary file, not text")
    return encoding


def decode(data: bytes, name: str) -> str:
    """Decode a user's text, without its byte-order mark. `name` is for error messages."""
    try:
        return data.decode(detect_encoding(data, name))
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not valid {error.encoding}; save it as UTF-8") from error


def encodable(text: str) -> str:
    """Replace unpaired surrogates, which JSON and chunkers leave and UTF-8 cannot encode."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def wide_encoding(stream: io.BufferedReader, name: str) -> str | None:
    """Return the codec of a UTF-16 or UTF-32 stream. Any other can be decoded line by line."""
    sample = stream.peek()
    encoding = detect_encoding(sample, name) if b"\0" in sample else ""
    return encoding if encoding.startswith(("utf-16", "utf-32")) else None


def split_lines(text: str) -> list[str]:
    """Split as editors do. `str.splitlines` also breaks at form feeds and the like."""
    return LINE_END.split(text)


class Positions:
    """Turns offsets in a text into the lines and columns that a user sees."""

    def __init__(self, text: str, file: str | None) -> None:
        self._text = text
        self._file = file
        self._starts = [0, *(end.end() for end in LINE_END.finditer(text))]

    def locate(self, start: int, end: int, snippet: str | None = None) -> Location:
        """Return the location of `text[start:end]`. The default snippet is its first line."""
        line, column = self._line_and_column(start)
        end_line, end_column = self._line_and_column(end)
        if snippet is None:
            stop = self._starts[line] if line < len(self._starts) else len(self._text)
            snippet = self._text[self._starts[line - 1] : stop].rstrip("\r\n")
        return Location(
            file=self._file,
            line=line,
            column=column,
            end_line=end_line,
            end_column=end_column,
            snippet=snippet,
        )

    def edit(self, start: int, end: int, text: str) -> Edit:
        """Return the edit that replaces the range from `start` to `end` with `text`."""
        (line, column), (end_line, end_column) = map(self._line_and_column, (start, end))
        return Edit(line=line, column=column, end_line=end_line, end_column=end_column, text=text)

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + column - 1

    def _line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1
