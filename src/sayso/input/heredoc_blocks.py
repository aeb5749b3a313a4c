"""Finds code that is embedded in other code."""

import re
from collections.abc import Iterable, Iterator
from posixpath import basename

from sayso.input.blocks import Block
from sayso.input.lines import text_of, trimmed
from sayso.input.shell.reader import Command

# An interpreter that is given no program, so that it reads one from its standard input.
_READS_A_PROGRAM = re.compile(
    r"(?:(?:uv|poetry|pipenv|pdm|hatch) run )?(?:\S*/)?(python|node)[\d.]*+"
    r"(?: -[^\Wcmep]++| --[\w=-]++)*+(?: - .*| -)?"
)


def heredoc_blocks(commands: Iterable[Command], lead: str = "") -> Iterator[Block]:
    """Yield the here-documents that are fed to Python or Node, or are saved as a file."""
    for command in commands:
        if not command.heredoc or not (lines := trimmed(command.heredoc.lines)):
            continue
        # The shell or the CI service fills these in, so the text need not parse as it stands.
        holes = r"[$`\\]" if command.heredoc.expands else r"\$\{\{"
        if tag := _tag_of([word.text for word in command.words], command.targets):
            yield Block(
                lines=lines, info=tag, lead=lead, fenced=not re.search(holes, text_of(lines))
            )


def _tag_of(words: list[str], targets: tuple[str, ...]) -> str | None:
    match words:
        case ["cat"] if targets:
            return basename(targets[0])
        case ["tee", *_, path]:
            return basename(path)
    interpreter = _READS_A_PROGRAM.fullmatch(" ".join(words))
    return interpreter[1] if interpreter else None
