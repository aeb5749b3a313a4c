"""Collects one ecosystem's manifests, source files and commands from a case."""

import re
from collections.abc import Sequence
from posixpath import dirname

from sayso.code.dependencies.model import Collected, DependencyOrigin, FileFormat, SourceText
from sayso.input.blocks import PLAIN_TAGS, Block
from sayso.input.document import Document, Input
from sayso.input.languages import language_of_tag
from sayso.input.lines import trimmed
from sayso.input.markdown.fences import has_fence


class Collector:
    """The arguments but `formats` are patterns.

    `command` finds the ecosystem's commands and variables, `in_prose` those that a sentence may
    run into, and `block_sign` whatever may be a block in one of its formats.
    """

    def __init__(
        self, formats: Sequence[FileFormat], *, command: str, block_sign: str, in_prose: str = ""
    ) -> None:
        self._formats = formats
        self._command, self._in_prose = command, in_prose or "(?!)"
        self._sign = f"{command}|{block_sign}"

    def format_of(self, path: str) -> FileFormat | None:
        return next((each for each in self._formats if f"/{path}".endswith(each.endings)), None)

    def concerns(self, document: Document) -> bool:
        if document.file is None:
            language = language_of_tag(document.tag)
            is_own = any(each.is_source and each.name == language for each in self._formats)
            return is_own or (language != "Python" and bool(re.search(self._sign, document.text)))
        may_name = document.kind in ("answer", "script") and re.search(self._sign, document.text)
        return bool(may_name or self.format_of(document.file))

    def collect(self, given: Input) -> Collected:
        case = given.case
        material = Collected(prose=case.prompt or "")
        context = [Document(text, p) for p, text in case.context.items() if p not in case.files]
        for document in (*context, *given.documents):
            path = document.file
            origin = DependencyOrigin(path, f"{dirname(path)}/".lstrip("/")) if path else None
            if path and origin and (kind := self.format_of(path)):
                material.pieces.append(SourceText(kind.name, document.lines, origin))
            elif origin and document.kind == "script":
                if re.search(self._command, document.text):
                    material.commands += [(each, origin) for each in document.commands]
            elif not path or (document.kind == "answer" and path in case.files):
                self._add_answer(document, case.prompt, material)
        return material

    def format_of_block(self, block: Block, answer: str) -> str | None:
        for word in re.split(r"[\s:=\"']+", block.info):
            if named := self.format_of(word) or self.format_of(word.capitalize()):
                return named.name
        for each in self._formats:
            is_tagged = block.tag in (*PLAIN_TAGS, *each.tags)
            if each.sign and is_tagged and re.search(each.sign, block.text, re.MULTILINE):
                return each.name
        language = language_of_tag(block.tag)
        return next((x.name for x in self._formats if x.is_source and x.name == language), None)

    def _add_answer(self, document: Document, prompt: str | None, material: Collected) -> None:
        if not (document.tag or re.search(self._sign, document.text)):
            return
        from sayso.input.markdown.counterexamples import quoted_lines
        from sayso.input.shell.scripts import commands_in_prose, opening_in_prose

        if "\xa0" in document.text:  # Copying from a web page leaves these.
            document = Document(document.text.replace("\xa0", " "), document.file, document.tag)
        text = document.text
        origin = DependencyOrigin(document.file, f"{document.file or ''}/", True)
        material.prose += f"\n{text}"
        blocks, prose = document.blocks, document.markdown.prose
        if not has_fence(text) and language_of_tag(document.tag) != "Markdown":
            whole = Block(lines=trimmed(document.lines), info=document.tag)
            if self.format_of_block(whole, text) or whole.script_kind:
                blocks, prose = [whole], [] if document.tag else prose
        taken = []
        for block in blocks:
            is_script = block.script_kind or block.tag in PLAIN_TAGS
            if kind := self.format_of_block(block, text):
                material.pieces.append(SourceText(kind, block.lines, origin))
                taken.append(block)
            elif is_script and re.search(self._command, block.text):
                material.commands += [(each, origin) for each in block.commands]
                taken.append(block)
        for line in prose:
            if re.search(self._command, line.text):
                found = commands_in_prose(line, opening_in_prose(self._in_prose))
                material.commands += [(each, origin) for each in found]
        material.quoted |= {(origin.file, number) for number in quoted_lines(taken, prompt)}
