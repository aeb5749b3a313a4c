"""What a model can be asked to write: an answer to a task, or a corrected file."""

import re
from pathlib import Path
from posixpath import splitext

import msgspec
from msgspec.structs import replace

from sayso.code.project.gather import project_at
from sayso.core.case import Case
from sayso.core.errors import InputError
from sayso.core.text import LINE_END
from sayso.input.file_kinds import kind_of
from sayso.input.languages import language_of_file, language_of_tag
from sayso.input.markdown.reader import read_markdown
from sayso.llm.interface import Message, Reply
from sayso.repair import prompts

_WRAPPED = re.compile(r"(?s)\s*(`{3,})(?:markdown|md|text|txt)?[ \t]*\n(.*)\n\1\s*")


class AnswerTarget:
    """Builds the prompts for an answer to a task, and reads the replies."""

    is_file = False

    def __init__(self, case: Case, folder: Path | None) -> None:
        if not (case.prompt or "").strip():
            raise InputError("there is no task to give the model")
        self._case = case
        self._folder = folder
        self.is_code = not case.sources  # A reply without code is then rejected.
        self.request = prompts.NEW_ANSWER if self.is_code else prompts.NEW_PROSE

    def messages(self, earlier: str | None, additions: str) -> tuple[Message, ...]:
        task = prompts.task_of(self._case)
        if earlier is None or not earlier.strip():
            return (Message("user", f"{task}\n\n{additions}".strip()),)
        return Message("user", task), Message("assistant", earlier), Message("user", additions)

    def text_of(self, reply: Reply) -> str:
        return reply.text

    def case_with(self, text: str, reply: Reply | None = None) -> Case:
        tokens = reply.logprobs if reply and self.is_code else None
        case = replace(self._case, response=text, logprobs=msgspec.to_builtins(tokens))
        project = project_at(self._folder, text) if self._folder else case
        return replace(case, context=project.context, installed=project.installed)


class FileTarget:
    """Builds the prompts for a corrected file, and reads the replies."""

    is_file = True

    def __init__(self, case: Case, name: str) -> None:
        self._case = case
        self._name = name
        kind = kind_of(name, case.files[name])
        if kind == "notebook":
            raise InputError(f"{name} is a notebook, which a model cannot rewrite safely")
        self._is_text = kind == "answer"
        self.is_code = False  # Its first report shows whether it had code to lose.
        self.request = prompts.NEW_TEXT_FILE if self._is_text else prompts.NEW_CODE_FILE

    def messages(self, earlier: str | None, additions: str) -> tuple[Message, ...]:
        shown = prompts.fenced(earlier or "", splitext(self._name)[1].lstrip("."))
        parts = [prompts.task_of(self._case), f"This is {self._name}:", shown, additions]
        return (Message("user", "\n\n".join(filter(None, parts))),)

    def text_of(self, reply: Reply) -> str:
        """Extract the file from the reply, with the original's line endings and final newlines."""
        original = self._case.files[self._name]
        text = self._unwrapped(LINE_END.sub("\n", reply.text)).strip("\n").rstrip()
        end = found[0] if (found := LINE_END.search(original)) else "\n"
        return text and text.replace("\n", end) + original[len(original.rstrip("\r\n")) :]

    def case_with(self, text: str, reply: Reply | None = None) -> Case:
        return replace(self._case, files={**self._case.files, self._name: text})

    def _unwrapped(self, reply: str) -> str:
        if self._is_text:
            return found[2] if (found := _WRAPPED.fullmatch(reply)) else reply
        language = language_of_file(self._name)
        blocks = [each for each in read_markdown(reply).blocks if each.fenced]
        blocks = [each for each in blocks if language_of_tag(each.tag) == language] or blocks
        texts = ("\n".join(line.text for line in each.lines) for each in blocks)
        return max(texts, key=len, default=reply)
