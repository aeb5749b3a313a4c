"""What each manifest, script and answer of a case says is to be installed."""

import re
from collections.abc import Iterable, Iterator
from posixpath import basename, dirname
from typing import Literal

from msgspec import Struct

from sayso.code.facts.apis import BadSyntax
from sayso.code.languages.javascript import kinds
from sayso.code.languages.javascript.dependencies.install_commands import IN_PROSE, requests_in
from sayso.code.languages.javascript.parse.modules import is_fixture
from sayso.code.languages.javascript.project.manifest import read_entries, syntax_error
from sayso.core.case import Case
from sayso.core.report import Location
from sayso.input.fences import has_fence
from sayso.input.file_kinds import kind_of
from sayso.input.languages import language_of_tag, script_kind
from sayso.input.lines import Line, lines_of
from sayso.input.markdown import read_markdown
from sayso.input.scripts import commands_in_prose, commands_of, commands_of_file, kind_of_block
from sayso.input.shell import Command, commands

Purpose = Literal["add", "tool", "run", "peer", "import"]

_COMMAND = re.compile(r"\b(?:npm|npx|pnpm|pnpx|yarn|bunx?)\b")
_SECTION = re.compile(r'"(?:d|devD|peerD|optionalD)ependencies"\s*:\s*\{')
_OTHER_MANIFEST = re.compile(r'"(?:lockfileVersion|resolved|integrity|com\.unity\.|runtimes)')
_OWN_NAME = re.compile(r'"name"\s*:\s*"([^"]+)"')


class Mention(Struct, frozen=True):
    name: str
    requirement: str
    location: Location
    purpose: Purpose


class Declarations(Struct, kw_only=True):
    file: str | None
    text: str
    is_manifest: bool = False
    mentions: list[Mention] = []
    bad_syntax: BadSyntax | None = None
    own_names: set[str] = set()
    """The packages that an answer itself sets out to make."""
    read: list[Line] = []
    """The lines that were read as a manifest."""

    @property
    def folder(self) -> str:
        return dirname(self.file or "")

    @property
    def lines(self) -> int:
        """A manifest counts whole; of anything else, the lines that name a package."""
        named = {each.location.line for each in self.mentions}
        return len(self.text.splitlines()) if self.is_manifest else len(named)


def read_documents(case: Case) -> dict[str | None, Declarations]:
    skipped = fixtures_of(case)
    found = [_read_file(path, text) for path, text in case.files.items() if path not in skipped]
    if case.response:
        is_script = language_of_tag(case.language or "") == "shell" and not has_fence(case.response)
        document = Declarations(file=None, text=case.response)
        if is_script:
            _add_commands(commands_of(lines_of(case.response), "shell"), document)
        elif language_of_tag(case.language or "") in (None, "Markdown") or has_fence(case.response):
            _read_answer(document)
        found.append(document)
    return {each.file: each for each in found if each}


def fixtures_of(case: Case) -> set[str]:
    """The files that may be wrong on purpose. They are checked only if the case has no others."""
    found = set(filter(is_fixture, case.files))
    return found if len(found) < len(case.files) else set()


def _read_file(path: str, text: str) -> Declarations | None:
    document = Declarations(file=path, text=text, is_manifest=basename(path) == kinds.MANIFEST)
    if document.is_manifest and "node_modules" not in path.split("/"):
        document.bad_syntax = syntax_error(lines := lines_of(text), path)
        _add_manifest(lines, document)
    elif script_kind(path, text):
        _add_commands(commands_of_file(path, text) if _COMMAND.search(text) else (), document)
    elif kind_of(path, text) == "answer":
        _read_answer(document)
    else:
        return None
    return document


def _read_answer(document: Declarations) -> None:
    if not (_COMMAND.search(document.text) or _SECTION.search(document.text)):
        return
    if document.text.lstrip().startswith("{") and not has_fence(document.text):
        _add_manifest(lines_of(document.text), document)
        return
    markdown = read_markdown(document.text)
    for block in markdown.blocks:
        text = block.text
        if kind := kind_of_block(block):
            _add_commands(commands_of(block.lines, kind), document)
        elif re.match(r'(?:\s|//.*)*+[{"]', text) and _SECTION.search(text):
            if not _OTHER_MANIFEST.search(text):
                document.own_names.update(_OWN_NAME.findall(text)[:1])
                _add_manifest(block.lines, document)
        elif not language_of_tag(block.tag) or language_of_tag(block.tag) in kinds.LANGUAGES:
            _add_commands(commands(list(_command_lines(block.lines))), document)
    for line in markdown.prose:
        if _COMMAND.search(line.text):
            _add_commands(commands_in_prose(line, IN_PROSE), document)
    document.mentions.sort(key=lambda each: each.location.line)


def _command_lines(lines: list[Line]) -> Iterator[Line]:
    """Those that open with a package manager, bare or in a comment, and their continuations."""
    goes_on = False
    for line in lines:
        opening = re.match(
            r"\s*+(?://|[$>])?\s*+(?:sudo )?(?=(?:np[mx]|pnp[mx]|yarn|bunx?) )", line.text
        )
        if opening or goes_on:
            yield line.cut(opening.end()) if opening else line
        goes_on = bool(opening or goes_on) and line.text.rstrip().endswith("\\")


def _add_manifest(lines: list[Line], document: Declarations) -> None:
    document.read += lines
    entries, scripts = read_entries(lines, document.file)
    for entry in entries:
        purpose: Purpose = "peer" if entry.section == "peerDependencies" else "add"
        document.mentions.append(Mention(entry.name, entry.requirement, entry.location, purpose))
    for script in scripts:
        _add_commands(commands([script]), document)


def _add_commands(found: Iterable[Command], document: Declarations) -> None:
    for command in found:
        for each in requests_in(command):
            location = each.place.locate(document.file)
            document.mentions.append(Mention(each.name, each.requirement, location, each.purpose))
