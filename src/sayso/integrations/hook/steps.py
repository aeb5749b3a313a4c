"""Where each part of an agent's command line runs, and which manifests it installs from."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso.code.languages.python.manifests.installers import find_installer, program_name
from sayso.input.lines import lines_of
from sayso.input.scripts import commands_of
from sayso.input.shell import Word
from sayso.integrations.hook.prefilter import may_install

_FOLDER_OPTIONS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("--prefix", "--dir", "--cwd", "-C")),
    **dict.fromkeys(("uv", "poetry", "pdm"), ("--directory", "--project", "-C")),
}
_MANIFESTS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), "package.json"),
    **dict.fromkeys(("uv", "poetry", "pdm"), "pyproject.toml"),
    "pipenv": "Pipfile",
    **dict.fromkeys(("bundle", "bundler"), "Gemfile"),
}
_FROM_THE_MANIFEST = {"install", "i", "ci", "add", "sync"}
_NOT_OF_THE_PROJECT = {"pip", "tool", "python", "self", "global", "-g", "--global"}
_QUOTING = re.compile(
    r"""\\. | (?<!\S)\#[^\n]*+
    | <<-?\s*+["']?(?P<end>\w++)["']?.*?\n\s*+(?P=end)$
    | (?P<script>sh\ -\w*c\ )?(?P<quoted>"(?:[^"\\]|\\.)*+"|'[^']*+')
    | (?<!=)\$\([^()]*+\) | (?P<opening>\$?\() | (?P<closing>\))
    | (?P<wrapper>\b(?:timeout(?:\ -\S++(?:\ \w++(?=\ \d))?)*+\ \d\S*+|nice(?:\ -n\ ?\d++)?)\ )""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


class Step(NamedTuple):
    """One command of the line."""

    text: str
    folder: Path | None = None
    """Where it installs. None for one that does not, though it may set a variable."""
    lists: Sequence[Path] = ()
    """Requirements files, all of which it installs."""
    manifests: Sequence[Path] = ()
    """Of projects, of which it may install only a part."""


def steps_of(command_line: str, folder: Path) -> Iterator[Step]:
    pushed = []
    for command in commands_of(lines_of(_as_script(command_line)), "shell"):
        texts = [word.text for word in command.words]
        variables = (f"{name}={shlex.quote(value)}" for name, value in command.variables.items())
        text = " ".join([*variables, *map(shlex.quote, texts)])
        if texts[:1] in (["cd"], ["pushd"]):
            pushed += [folder] if texts[0] == "pushd" else []
            folder = _from(folder, texts[-1] if texts[1:] else "~")
        elif texts[:1] == ["popd"]:
            folder = pushed.pop() if pushed else folder
        elif _runs_an_installed_tool(texts, folder):
            continue
        elif may_install(" ".join(each for each in texts if " " not in each)):
            yield _installing(text, command.words, folder)
        else:
            yield Step(text)


def _as_script(command: str) -> str:
    """The command as the reader of scripts needs it, which takes a line at a time.

    A quoted text of several lines, such as a commit message, must not read as commands.
    """

    def rewritten(found: re.Match[str]) -> str:
        if found["opening"] or found["closing"]:  # A subshell's `cd` ends with it.
            return "; pushd . ; " if found["opening"] else " ; popd ; "
        if found["wrapper"]:
            return ""
        if found["quoted"] and "\n" in found["quoted"]:
            return f"\n{found['quoted'][1:-1]}\n" if found["script"] else "''"
        return found[0]

    return _QUOTING.sub(rewritten, command)


def _runs_an_installed_tool(texts: Sequence[str], folder: Path) -> bool:
    """npx looks among the installed commands before it asks a registry."""
    match texts:
        case ["npx" | "bunx", name, *_] | ["npm", "exec", name, *_]:
            places = (each / "node_modules" / ".bin" / name for each in (folder, *folder.parents))
            return any(map(os.path.lexists, places))
    return False


def _installing(text: str, words: Sequence[Word], folder: Path) -> Step:
    program, texts = program_name(words[0]), [word.text for word in words]
    for elsewhere in _values(texts, _FOLDER_OPTIONS.get(program, ())):
        folder = _from(folder, elsewhere)
    lists, manifests = [], []
    is_of_project = not _NOT_OF_THE_PROJECT.intersection(texts)
    if program in _MANIFESTS and is_of_project and (_FROM_THE_MANIFEST & {*texts} or not texts[1:]):
        manifests.append(folder / _MANIFESTS[program])
    if find_installer(words):
        options = ("-r", "-qr", "-Ur", "--requirement", "--requirements")
        lists = [_from(folder, name) for name in _values(texts, options)]
        local = (each.partition("[")[0] for each in texts[1:] if each.startswith("."))
        manifests += [_from(folder, name) / "pyproject.toml" for name in local]
    return Step(text, folder, lists, manifests)


def _values(texts: Sequence[str], options: Sequence[str]) -> Iterator[str]:
    for text, following in zip(texts, [*texts[1:], ""], strict=True):
        option, equals, value = text.partition("=")
        if option in options:
            yield value if equals else following


def _from(folder: Path, path: str) -> Path:
    return Path(os.path.realpath(folder / os.path.expanduser(path)))  # noqa: PTH111 (never raises)
