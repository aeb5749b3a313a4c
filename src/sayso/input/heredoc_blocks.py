"""Finds the programs in here-documents."""

import re
from collections.abc import Iterable, Iterator
from posixpath import basename
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sayso.input.blocks import Block
from sayso.input.languages import language_of_file
from sayso.input.lines import text_of, trimmed

if TYPE_CHECKING:
    from sayso.input.shell.reader import Command
# An interpreter that is given no program, so that it reads one from its standard input.
_READS_A_PROGRAM = re.compile(
    r"(?:(?:uv|poetry|pipenv|pdm|hatch) run )?(?:\S*/)?(python(?!2)[\d.]*+|node)"
    r"(?: -[^\Wcmep]++| --[\w=-]++)*+(?: - .*| -)?"
)


def heredoc_blocks(commands: Iterable["Command"], lead: str = "") -> Iterator[Block]:
    """Yield the here-documents that are fed to Python or Node, or are saved as a source file."""
    for command in commands:
        if not command.heredoc or not (lines := trimmed(command.heredoc.lines)):
            continue
        words = " ".join(word.text for word in command.words)
        if interpreter := _READS_A_PROGRAM.fullmatch(words):
            # The shell or the CI service fills these in, so the text need not parse as it stands.
            holes = r"[$`\\]" if command.heredoc.expands else r"\$\{\{"
            is_whole = not re.search(holes, text_of(lines))
            yield Block(
                lines=lines, info=interpreter[1], lead=lead, fenced=is_whole, is_heredoc=True
            )
        elif language_of_file(name := basename(_saved_as(command))):
            # It may be a template, which a later command fills in.
            block = Block(lines=lines, info=name, lead=lead, fenced=False, is_heredoc=True)
            yield replace(block, is_appended=command.appends or " -a " in words)


def _saved_as(command: "Command") -> str:
    match [word.text for word in command.words]:
        case ["cat"] if command.targets:
            return command.targets[0]
        case ["tee", *_, path]:
            return path
    return ""
