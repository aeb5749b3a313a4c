"""Reads a batch file: one case a line, streamed."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from sayso.core import limits
from sayso.core.case import Case, case_from
from sayso.core.errors import InputError, cannot
from sayso.core.parsing import describe_json_error
from sayso.core.text import decode, too_large, wide_encoding

_ARRAY = "this is a JSON array; write one case a line, without the brackets"
_BARE_RETURN = re.compile(rb"\r(?=\{)(?<=\}\r)")


class BadCase(Struct, frozen=True):
    """What a batch writes in place of a report."""

    case_id: str | None
    error: str


def read_cases(path: Path) -> Iterator[Case | BadCase]:
    """Yield each line's case, or its error. Blank lines are skipped."""
    for number, line in enumerate(_lines(path), 1):
        if number == 1 and line.strip() == b"[":
            raise InputError(f"{path}: {_ARRAY}")
        if line.strip():
            yield _parse(line, f"line {number}")


def count_cases(path: Path) -> int:
    return sum(1 for line in _lines(path) if line.strip())


def _parse(line: bytes, where: str) -> Case | BadCase:
    fields = None
    try:
        if len(line) > limits.CASE_BYTES:
            raise too_large("the line", limits.CASE_BYTES)
        fields = _fields_in(decode(line, "the line"))
        if isinstance(fields, list):
            raise InputError(_ARRAY)
        return case_from(fields)
    except InputError as error:
        case_id = fields.get("id") if isinstance(fields, dict) else None
        return BadCase(None if case_id is None else str(case_id), f"{where}: {error}")


def _fields_in(line: str) -> object:
    try:
        return msgspec.json.decode(line)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(describe_json_error(line, error)) from error


def _lines(path: Path) -> Iterator[bytes]:
    """Yield the lines as bytes, so that one undecodable line does not affect the others."""
    try:
        with path.open("rb") as file:
            if encoding := wide_encoding(file, str(path)):
                yield from (line.encode() for line in io.TextIOWrapper(file, encoding))
                return
            while line := file.readline(limits.CASE_BYTES + 1):
                yield from _BARE_RETURN.split(line.removeprefix(codecs.BOM_UTF8))
                while not line.endswith(b"\n") and line:
                    line = file.readline(limits.MEGABYTE)
    except OSError as error:
        raise cannot("read", path, error) from error
    except UnicodeError as error:
        raise InputError(f"{path} is not valid {encoding}; save it as UTF-8") from error
