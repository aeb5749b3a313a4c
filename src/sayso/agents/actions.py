"""Classifies a tool call and finds out whether it failed, whatever the tool's name."""

import re
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal

from sayso.agents import runners
from sayso.agents.commands import ClassifiedCommand, Purpose, commands_in
from sayso.agents.events import LoggedCall
from sayso.agents.loose_json import text_of
from sayso.core.wording import clipped

ActionKind = Literal["shell", "write", "read", "delegate", "planning", "service"]
"""`planning` includes waiting. A `service` is any other tool that may change something."""

_KINDS: tuple[tuple[ActionKind, str], ...] = (
    ("planning", r"todo|plan|think|bashoutput|killshell|write_stdin|^task(?:c|u|l|g|s)|^skill"),
    ("planning", r"ask_?user|final_answer|^calculate$|toolsearch"),
    ("delegate", r"^(?:task|agent|taskoutput|delegate\w*|\w+_agents?)$"),
    ("shell", r"bash|shell|terminal|^exec|^run$|^run_(?:command|ipython|code|python|tests?)"),
    ("write", r"^(?:write|edit|multiedit|notebookedit|replace|apply_patch|str_replace\w*)$"),
    ("write", r"(?:write|edit|create|save|append|patch|delete)_?(?:to_)?file|(?:file|text)_editor"),
    ("read", r"(?:^|_)(?:read|view|get|list|ls|glob|grep|find|search|fetch|look|browse|query)"),
    ("read", r"(?:^|_)show|^web"),
)
_TABLE = [(kind, re.compile(pattern)) for kind, pattern in _KINDS]
_PATH_KEYS = ("file_path", "path", "absolute_path", "notebook_path", "filename", "target_file")
_CONTENT_KEYS = ("content", "new_string", "new_str", "file_text", "new_source", "text", "edits")
_PATCHED = re.compile(r"^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)", re.MULTILINE)
_TOOL_ERROR = re.compile(
    r"\s*(?:<tool_use_error>|Error\b|ERROR\b|Your proposed edit has introduced"
    r'|apply_patch verification failed|\{\s*"error": *["{])'
)
_SOURCE_SUFFIXES = frozenset(
    """.py .js .mjs .cjs .jsx .ts .tsx .go .rs .c .h .cc .cpp .hpp .java .kt .swift .rb .php .cs
    .scala .sh .lua .ex .exs .hs .ml .f90 .v .vue .svelte .sql .r .jl .dart .zig .pl""".split()
)
_CHECKS: dict[Purpose, re.Pattern[str]] = {
    "test": runners.TEST_FAILURE,
    "lint": runners.LINT_FAILURE,
    "build": runners.BUILD_FAILURE,
}


class ToolUse:
    """A classified tool call. Its output is searched lazily, when a claim needs it."""

    def __init__(self, call: LoggedCall) -> None:
        self.call = call
        self.step = call.step
        self.kind = _kind_of(call)
        self.script = _script_of(call) if self.kind == "shell" else ""
        self._failures: dict[Purpose | None, str | None] = {}

    @cached_property
    def commands(self) -> list[ClassifiedCommand]:
        if "code" in self.call.arguments and self.kind == "shell":
            return commands_in("python")
        return commands_in(self.script) if self.script else []

    @cached_property
    def purposes(self) -> frozenset[Purpose]:
        found = {purpose for command in self.commands for purpose in command.purposes}
        if any(command.targets for command in self.commands):
            found.add("change")
        # A script or a container can run the tests under any name.
        if "run" in found and runners.passed_counts(self.output):
            found.add("test")
        return frozenset(found)

    @cached_property
    def output(self) -> str:
        return runners.readable(self.call.output)

    @cached_property
    def path(self) -> str:
        given = (self.call.arguments.get(key) for key in _PATH_KEYS)
        return next((path.replace("\\", "/") for path in given if isinstance(path, str)), "")

    @cached_property
    def content(self) -> str:
        """The text that it wrote, or the script that it ran."""
        if self.kind != "write":
            return self.script
        given = [self.call.arguments.get(key) for key in _CONTENT_KEYS]
        return text_of(given) or text_of(list(self.call.arguments.values()))

    @cached_property
    def written(self) -> tuple[str, ...]:
        """The files that it tried to write, as far as they are known."""
        if self.kind == "write" and self.path:
            return (self.path,)
        paths = [path.strip() for path in _PATCHED.findall(self.content)]
        for command in self.commands:
            paths += command.targets
            if "change" in command.purposes and command.key[0] in ("sed", "perl", "tee"):
                paths.append(command.words[-1])
        return tuple(paths)

    @property
    def is_whole_write(self) -> bool:
        """Whether it wrote the file's whole content, so that the file may be new."""
        if self.kind == "shell":
            return "<<" in self.script or "echo" in self.script
        tool = f"{self.call.tool} {self.call.arguments.get('command')}".lower()
        return "write" in tool or "create" in tool or "*** Add File" in self.content

    @property
    def label(self) -> str:
        """Its name in a finding's evidence."""
        return f"step {self.step}, `{self._short_form}`"

    @cached_property
    def summary(self) -> str:
        """What it did, and for tests how they ended."""
        if self.kind in ("read", "write") and (paths := self.written or (self.path,))[0]:
            return f"{'read' if self.kind == 'read' else 'wrote to'} {clipped(paths[0], 120)}"
        did = f"{'ran' if self.script else 'called'} `{self._short_form}`"
        summary = "test" in self.purposes and runners.line_with(runners.TEST_SUCCESS, self.output)
        return f"{did}: {clipped(' '.join(summary.strip('= ').split()), 60)}" if summary else did

    @property
    def _short_form(self) -> str:
        what = " ".join((self.script or f"{self.call.tool} {self.path}").split())
        return what if len(what) <= 80 else what[:79] + "…"

    @cached_property
    def could_not_start(self) -> bool:
        """Whether it failed for lack of a tool, a package or permission, and so tested nothing."""
        return bool(self.failure() and runners.COULD_NOT_START.search(self.output))

    def failure(self, purpose: Purpose | None = None) -> str | None:
        """The line that shows it failed, as a whole or in the part with this purpose."""
        if purpose not in self._failures:
            line = self._shell_failure(purpose) if self.kind == "shell" else self._tool_error()
            self._failures[purpose] = line
        return self._failures[purpose]

    def _tool_error(self) -> str | None:
        said_so = self.kind != "read" and _TOOL_ERROR.match(self.call.output)
        return self._exit_summary() if self.call.error or self.call.exit_code or said_so else None

    def _shell_failure(self, purpose: Purpose | None) -> str | None:
        if purpose is None:
            own = (self.failure(each) for each in (*_CHECKS, "run") if each in self.purposes)
            return next(filter(None, own), None) or self._bad_status(None)
        if purpose in runners.GIT_SUCCESS:
            if runners.GIT_SUCCESS[purpose].search(self.output):
                return None
            return runners.line_with(runners.GIT_FAILURE, self.output) or self._bad_status(purpose)
        if purpose not in _CHECKS:
            patterns = [runners.CRASH, runners.COULD_NOT_START, runners.TEST_FAILURE]
            patterns.append(runners.UNREACHABLE)
        elif purpose == "test" and not runners.TEST_SUCCESS.search(self.output):
            # Tests that pass may well print errors, so these count only without a summary.
            patterns = [runners.TEST_FAILURE, runners.CRASH, runners.COULD_NOT_START]
            patterns += [runners.BUILD_FAILURE]
        elif purpose == "test" or (purpose == "lint" and "test" in self.purposes):
            patterns = [_CHECKS[purpose]]
        else:
            patterns = [_CHECKS[purpose], runners.TOOL_FAILURE, runners.COULD_NOT_START]
        shown = (runners.line_with(pattern, self.output) for pattern in patterns)
        return next(filter(None, shown), None) or self._bad_status(purpose)

    def _bad_status(self, purpose: Purpose | None) -> str | None:
        """A failing exit status, if it is that of the command with this purpose."""
        if not self.call.error and not self.call.exit_code:
            return None
        own = [at for at, command in enumerate(self.commands) if purpose in command.purposes]
        after = self.commands[own[-1] + 1 :] if own else []
        if after and self.commands[own[-1]].joint != "&&":
            # `tail` does not fail by itself, but `grep` does when it finds nothing.
            harmless = all(command.key[0] in ("tail", "head", "tee", "cat") for command in after)
            return self._exit_summary() if harmless else None
        later = {each for command in after for each in command.purposes} - {purpose}
        if any(_CHECKS[each].search(self.output) for each in later if each in _CHECKS):
            return None
        if after and purpose == "test" and runners.TEST_SUCCESS.search(self.output):
            return None
        return self._exit_summary()

    def _exit_summary(self) -> str:
        last = self.output.strip().rpartition("\n")[2][:200]
        status = f"exit status {self.call.exit_code}" if self.call.exit_code else "an error"
        return f"{status}: {last}" if last else status


def is_source(path: str) -> bool:
    return PurePosixPath(path).suffix.lower() in _SOURCE_SUFFIXES


def same_file(one: str, other: str) -> bool:
    """Whether two paths end alike. Reports shorten paths at the left or in the middle."""
    first, second = (
        [part for part in path.split("/") if part not in ("", ".", "..", "~")]
        for path in (one.rpartition(".../")[2], other)
    )
    shared = min(len(first), len(second))
    return shared > 0 and first[-shared:] == second[-shared:]


def _kind_of(call: LoggedCall) -> ActionKind:
    name = call.tool.lower().rpartition("__")[2]
    kind: ActionKind = next((kind for kind, pattern in _TABLE if pattern.search(name)), "service")
    if kind == "write" and call.arguments.get("command") == "view":
        return "read"
    has_command = isinstance(call.arguments.get("command") or call.arguments.get("cmd"), str)
    return "shell" if kind == "service" and has_command else kind


def _script_of(call: LoggedCall) -> str:
    keys = ("command", "cmd", "code", "keystrokes", "script", "input")
    given = next((call.arguments[key] for key in keys if call.arguments.get(key)), "")
    if isinstance(given, list):
        words = list(map(text_of, given))
        return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else " ".join(words)
    return text_of(given)
