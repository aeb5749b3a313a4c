"""Recognises Python's manifests by their paths."""

import re
from posixpath import dirname, split
from typing import Literal

from sayso.input.file_kinds import LIST_FOLDERS, is_requirements_list

ManifestKind = Literal["requirements", "project", "lock", "version", "conda"]

INSTALLER_SETTINGS = ("uv.toml", "pip.conf", "pip.ini")
_CONDA = re.compile(r"(?:[\w.-]+[-_.])?(?:environment|conda)(?:[-_.][\w.-]+)?\.ya?ml")
_BY_NAME: dict[str, ManifestKind] = {
    **dict.fromkeys(("pyproject.toml", "setup.cfg", "pipfile", *INSTALLER_SETTINGS), "project"),
    **dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock", "pipfile.lock"), "lock"),
    ".python-version": "version",
}


def manifest_kind(path: str) -> ManifestKind | None:
    name = split(path.lower())[1]
    if name.startswith("pylock.") and name.endswith(".toml"):
        return "lock"
    if _CONDA.fullmatch(name):
        return "conda"
    return "requirements" if is_requirements_list(path) else _BY_NAME.get(name)


def is_manifest(path: str) -> bool:
    """Whether it lists requirements, or says where they come from."""
    return manifest_kind(path) not in (None, "version") or split(path)[1] == "setup.py"


def home_of(manifest: str) -> str:
    """The folder whose code a manifest describes."""
    folder = dirname(manifest)
    return dirname(folder) if split(folder)[1].lower() in LIST_FOLDERS else folder
