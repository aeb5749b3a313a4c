"""What a file is, going by its path."""

import re
from collections.abc import Iterator
from posixpath import dirname, split
from typing import Literal

from sayso.code.dependencies.kinds import format_of
from sayso.input.languages import language_of_file, script_kind

FileKind = Literal[
    "source", "notebook", "answer", "shell", "requirements", "project", "lock", "version", "other"
]

INSTALLER_SETTINGS = ("uv.toml", "pip.conf", "pip.ini")
_BY_NAME: dict[str, FileKind] = {
    **dict.fromkeys(("pyproject.toml", "setup.cfg", "pipfile"), "project"),
    **dict.fromkeys(INSTALLER_SETTINGS, "project"),
    **dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock", "pipfile.lock"), "lock"),
    ".python-version": "version",
}
_BY_LANGUAGE: dict[str | None, FileKind] = {
    "Python": "source",
    "Markdown": "answer",
}
_LISTS = re.compile(r"(?:^|[-_.])(?:requirements?|constraints?|reqs)(?:[-_.\d]|dev|test)")
LIST_FOLDERS = ("requirements", "reqs")


def kind_of(path: str, text: str | None = None) -> FileKind:
    """With its text, a file with no extension is a script or else an answer, as a pipe's is."""
    kind = _by_path(path)
    if kind != "other" or text is None:
        return kind
    if text.startswith("#!"):
        interpreter = text[:200].partition("\n")[0]
        if re.search(r"python|\buv run\b", interpreter):
            return "source"
        return "shell" if re.search(r"\b(?:ba|da|z)?sh\b", interpreter) else "other"
    return "other" if "." in split(path)[1] or format_of(path) else "answer"


def _by_path(path: str) -> FileKind:
    folder, name = split(path.lower())
    if name in _BY_NAME:
        return _BY_NAME[name]
    if script_kind(path):
        return "shell"
    if name.endswith((".txt", ".in")):
        listed = folder.rpartition("/")[2] in LIST_FOLDERS and not name.startswith("readme")
        if listed or _LISTS.search(name):
            return "requirements"
        return "answer" if name.endswith(".txt") else "other"
    if name.endswith(".ipynb"):
        return "notebook"
    if name.startswith("pylock.") and name.endswith(".toml"):
        return "lock"
    return _BY_LANGUAGE.get(language_of_file(name), "other")


def is_manifest(path: str) -> bool:
    return kind_of(path) in ("requirements", "project", "lock") or split(path)[1] == "setup.py"


def home_of(manifest: str) -> str:
    """The folder whose code a manifest describes."""
    folder = dirname(manifest)
    return dirname(folder) if split(folder)[1].lower() in LIST_FOLDERS else folder


def upwards(folder: str) -> Iterator[str]:
    """A folder and those above it. The root is the empty string."""
    while folder.strip("/"):
        yield folder
        folder = dirname(folder)
    yield ""
