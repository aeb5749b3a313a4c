"""A package.json, whole or as an answer's excerpt."""

import json
from collections.abc import Sequence
from posixpath import dirname
from typing import Any

from msgspec import Struct
from tree_sitter import Node

from sayso.code.facts.apis import BadSyntax
from sayso.core.parsing import pasted_character
from sayso.core.report import Location
from sayso.input.lines import Line, text_of
from ..parse.syntax import string_value
from .jsonc import pairs, read_jsonc, table_in, top_object

# Where a name is in several, the last is the one that is installed.
SECTIONS = ("peerDependencies", "devDependencies", "dependencies", "optionalDependencies")


class ManifestEntry(Struct, frozen=True):
    name: str
    requirement: str
    section: str
    location: Location


class Manifest:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.folder = dirname(path)
        self.data: dict[str, Any] = read_jsonc(text)
        name = self.data.get("name")
        self.name = name if isinstance(name, str) else None
        self.requirements = {
            name: wanted
            for section in SECTIONS
            for name, wanted in table_in(self.data, section).items()
            if isinstance(wanted, str)
        }


def read_entries(lines: Sequence[Line], file: str | None) -> tuple[list[ManifestEntry], list[Line]]:
    """Return the dependencies and the scripts, with their places."""
    if next((line.text.lstrip()[0] for line in lines if _is_filled(line)), "") == '"':
        lines = [lines[0].with_text("{"), *lines, lines[-1].with_text("}")]
    entries, scripts = [], []
    for section, _, table in pairs(top_object(text_of(lines))):
        for name, key, value in (x for x in pairs(table) if x[1].type == x[2].type == "string"):
            if section in SECTIONS:
                place = _place(lines, key).locate(file)
                entries.append(ManifestEntry(name, string_value(value) or "", section, place))
            elif section == "scripts":
                scripts.append(_place(lines, value))
    return entries, scripts


def syntax_error(lines: Sequence[Line], file: str) -> BadSyntax | None:
    try:
        json.loads(text_of(lines))
    except json.JSONDecodeError as error:
        line = lines[min(error.lineno, len(lines)) - 1]
        column, reason = error.colno - 1, error.msg.lower()
        if pasted := pasted_character(line.text, column):
            column, reason = pasted[0], f"this is {pasted[1]}"
        place = line.locate(file, column, column + 1)
        return BadSyntax(f"package.json is not valid JSON: {reason}", place)
    except ValueError:  # A number too long for Python, which JSON itself allows.
        return None
    except RecursionError:
        return BadSyntax("package.json is nested too deeply to be read", lines[0].locate(file))
    return None


def _is_filled(line: Line) -> bool:
    return bool(line.text.strip()) and not line.text.lstrip().startswith("//")


def _place(lines: Sequence[Line], string: Node) -> Line:
    """Return what is between a string's quotes."""
    row, column = string.start_point
    line = lines[min(row, len(lines) - 1)]
    start = len(line.text.encode()[: column - (row == 0)].decode(errors="ignore")) + 1
    return line.slice(start, start + len(string_value(string) or ""))
