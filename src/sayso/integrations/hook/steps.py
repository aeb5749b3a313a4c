"""Where each part of an agent's command line runs, and which manifests it installs from."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sayso.code.languages.python.manifests.installers import find_installer, program_name
from sayso.input.lines import lines_of
from sayso.input.shell.reader import Word, commands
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


class Step(NamedTuple):
    """One command of the line."""

    text: str
    folder: Path | None = None
    """Where it installs. None for one that does not, though it may set a variable."""
    lists: Sequence[Path] = ()
    """Requirements files, all of which it installs."""
    manifests: Sequence[Path] = ()
    """Of projects, of which it may install only a part."""


def steps_of(command_line: str, start: Path) -> Iterator[Step]:
    # The directory stack of each shell. A subshell's `cd` ends with it.
    stacks: dict[tuple[int, ...], list[Path]] = {(): [start]}
    for command in commands(lines_of(command_line)):
        around = command.subshells
        for depth in range(len(around)):
            stacks.setdefault(around[: depth + 1], list(stacks[around[:depth]]))
        stack = stacks[around]
        texts = [word.text for word in command.words]
        variables = (f"{name}={_quoted(value)}" for name, value in command.variables.items())
        text = " ".join([*variables, *map(_quoted, texts)])
        if texts[:1] in (["cd"], ["pushd"]):
            folder = _from(stack[-1], texts[-1] if texts[1:] else "~")
            stack[-1:] = [stack[-1], folder] if texts[0] == "pushd" else [folder]
        elif texts[:1] == ["popd"]:
            stack[:] = stack[:-1] or stack
        elif _runs_an_installed_tool(texts, stack[-1]):
            continue
        elif may_install(" ".join(each for each in texts if len(each.split()) == 1)):
            yield _installing(text, command.words, stack[-1])
        else:
            yield Step(text)


def _quoted(word: str) -> str:
    """Quote a word. One of several lines, such as a commit message, is left out."""
    return shlex.quote("" if "\n" in word else word)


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
