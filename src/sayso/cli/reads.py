"""Records the files that a command reads, so that its output cannot overwrite them.

Python's audit events name every such file, whichever reader or library opens it.
"""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

_opened: set[str | bytes | os.PathLike[str]] = set()


def record_reads() -> None:
    _opened.clear()
    _add_hook()


def was_read(path: Path, also: Iterable[Path] = ()) -> bool:
    """Whether the file was read, under any of its names, or is standard input."""
    target = path.stat()
    for each in (0, *also, *tuple(_opened)):
        with suppress(OSError, ValueError):
            if os.path.samestat(os.stat(each), target):  # noqa: PTH116 (it takes a descriptor)
                return True
    return False


@cache
def _add_hook() -> None:
    sys.addaudithook(_on_audit_event)


def _on_audit_event(event: str, arguments: tuple[Any, ...]) -> None:
    is_read = event == "sqlite3.connect" or (event == "open" and not arguments[2] & os.O_WRONLY)
    if is_read and isinstance(arguments[0], str | bytes | os.PathLike):
        _opened.add(arguments[0])
