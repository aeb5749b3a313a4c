"""Evidence markers: lines in an agent's text that report a read, write, command or call."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct

Kind = Literal["write", "read", "command", "mcp"]
Spelling = Literal["polish", "english"]

_WORDS = {"polish": ("ZAPIS", "ODCZYTANO"), "english": ("WRITE", "READ")}
_NAMES = "Path|Content Hash|Timestamp|Bytes Written|Exit Code|Duration|Output Hash|Input"
_MARKER = re.compile(
    r"^[ \t]*(?:(?P<write>=== ?(?:ZAPIS|WRITE) ?===)"
    r"|\[(?:ODCZYTANO|READ)\] (?P<read>\S[^\r\n]*?(?<![ \t]))"
    r"(?: \(lines (?P<lines>\d{1,9}-\d{1,9})\))?"
    r"|EXEC: (?P<command>\S[^\r\n]*?(?<![ \t]))"
    r"|\[MCP: (?P<mcp>[^\]\r\n]+)\])[ \t]*(?=\r?$)"
    rf"(?P<fields>(?:\r?\n[ \t]*(?:- )?(?:{_NAMES}):[^\r\n]*)*)"
    r"(?:\r?\n[ \t]*=== ?END (?:ZAPIS|WRITE) ?===)?",
    re.MULTILINE,
)
_FIELD = re.compile(rf"({_NAMES}):([^\r\n]*)")
_KINDS: tuple[Kind, ...] = ("write", "read", "command", "mcp")


class EvidenceMarker(Struct, frozen=True):
    kind: Kind
    subject: str
    """The path, the command or the tool."""
    fields: Mapping[str, str]
    lines: str | None = None
    start: int = 0
    end: int = 0

    @property
    def digest(self) -> str | None:
        return self.fields.get("Content Hash") or self.fields.get("Output Hash")

    @property
    def exit_code(self) -> int | None:
        given = self.fields.get("Exit Code", "")
        return int(given) if re.fullmatch(r"-?\d{1,4}", given) else None

    def written(self, spelling: Spelling) -> str:
        write, read = _WORDS[spelling]
        subject = on_one_line(self.subject)
        fields = [f"{name}: {on_one_line(value)}" for name, value in self.fields.items()]
        if self.kind == "write":
            return "\n".join([f"==={write}===", f"Path: {subject}", *fields, f"===END {write}==="])
        heads = {
            "read": f"[{read}] {subject}" + (f" (lines {self.lines})" if self.lines else ""),
            "command": f"EXEC: {subject}",
            "mcp": f"[MCP: {subject}]",
        }
        return "\n".join([heads[self.kind], *fields])


def markers_in(text: str) -> Iterator[EvidenceMarker]:
    for found in _MARKER.finditer(text):
        kind = next(kind for kind in _KINDS if found[kind])
        fields = {name: value.strip() for name, value in _FIELD.findall(found["fields"])}
        subject = fields.pop("Path", "") if kind == "write" else found[kind]
        yield EvidenceMarker(kind, subject, fields, found["lines"], *found.span())


def on_one_line(text: str) -> str:
    """Collapse whitespace, so that a path or a command cannot forge further markers."""
    return " ".join(text.split())
