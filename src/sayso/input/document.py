"""A file or an answer, parsed once and shared by every subject."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from sayso.core.case import Case
from sayso.core.report import Location
from sayso.input.blocks import PLAIN_TAGS, Block
from sayso.input.file_kinds import FileKind, ScriptKind, kind_of, language_of, script_kind
from sayso.input.guess import is_bare_javascript, opens_as_page
from sayso.input.heredoc_blocks import heredoc_blocks
from sayso.input.languages import format_of_tag, language_of_tag
from sayso.input.lines import Line, extent_of, lines_of
from sayso.input.markdown.fences import has_fence
from sayso.input.page_scripts import page_scripts

if TYPE_CHECKING:
    from sayso.input.markdown.reader import Markdown
    from sayso.input.shell.reader import Command


class Document:
    """Each part's reader loads on first use. The response has no `file`, and may have a `tag`."""

    def __init__(self, text: str, file: str | None = None, tag: str | None = None) -> None:
        self.text, self.file, self.tag = text, file, tag or ""
        self.kind = _kind_of_response(text, self.tag) if file is None else kind_of(file, text)

    @cached_property
    def language(self) -> str | None:
        """The language of the whole text. An answer has one only if it is nothing but code."""
        if self.kind == "answer":
            is_bare = is_bare_javascript(self.text) and not self.markdown.has_sentences
            return "JavaScript" if is_bare else None
        return language_of(self.file, self.text) if self.file else language_of_tag(self.tag)

    @property
    def script_kind(self) -> ScriptKind:
        return script_kind(self.file or "") or "shell"

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.text)

    @property
    def extent(self) -> Location:
        return extent_of(self.lines, self.file)

    @cached_property
    def markdown(self) -> "Markdown":
        from sayso.input.markdown.reader import read_markdown

        return read_markdown(self.text)

    @cached_property
    def blocks(self) -> list[Block]:
        """The code inside it: an answer's blocks, each followed by the code that it embeds."""
        if self.is_page:
            return list(page_scripts(self.lines))
        if self.kind != "answer":
            return list(heredoc_blocks(self.commands)) if "<<" in self.text else []
        return [each for block in self.markdown.blocks for each in (block, *_embedded_in(block))]

    @cached_property
    def commands(self) -> list["Command"]:
        """The commands of a script. An answer's are in its blocks and its prose."""
        from sayso.input.shell.scripts import commands_of

        return list(commands_of(self.lines, self.script_kind)) if self.kind == "script" else []

    @cached_property
    def is_page(self) -> bool:
        """Whether the whole text is HTML."""
        if self.kind == "answer":
            return opens_as_page(self.text) and not has_fence(self.text)
        return format_of_tag((self.file or self.tag).rpartition(".")[2]) == "HTML"


class Input:
    """A case with its documents: the checked files in order, and then the response."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.documents = [Document(text, path) for path, text in case.files.items()]
        if case.response and case.response.strip():
            self.documents.append(Document(case.response, None, case.language))


def _embedded_in(block: Block) -> Iterator[Block]:
    if block.script_kind and "<<" in block.text:
        yield from heredoc_blocks(block.commands, block.lead)
    elif block.is_page:
        yield from page_scripts(block.lines, block.lead)


def _kind_of_response(text: str, tag: str) -> FileKind:
    language = language_of_tag(tag)
    # Models fence their code even when asked not to.
    if language == "Markdown" or tag.lower() in PLAIN_TAGS or has_fence(text):
        return "answer"
    return "script" if language == "shell" else "source" if language else "other"
