"""Finds an installed program, and never one of the checked project's own files."""

import os
from collections.abc import Iterable
from pathlib import Path

_SUFFIXES = (".exe", ".cmd") if os.name == "nt" else ("",)


def find_program(name: str, folders: Iterable[str] | None = None) -> Path | None:
    """Return the program's path in `folders`, or else on PATH.

    `shutil.which` and `subprocess` also look in the working folder: always on Windows, and
    elsewhere when PATH has an empty or relative entry.
    """
    searched = map(Path, os.get_exec_path() if folders is None else folders)
    files = (at / f"{name}{end}" for at in searched if at.is_absolute() for end in _SUFFIXES)
    return next((file for file in files if os.access(file, os.X_OK) and file.is_file()), None)
