"""Where paths on Windows differ from those elsewhere."""

import os
import re
from pathlib import PurePath, PureWindowsPath
from typing import TypeVar
from urllib.parse import unquote, urlsplit

P = TypeVar("P", bound=PurePath)

_VERBATIM = "\\\\?\\"


def path_of_uri(uri: str, windows: bool = os.name == "nt") -> str:
    """The path in a `file:` address, spelled as `Path.resolve().as_posix()` spells it."""
    parts = urlsplit(uri)
    path = unquote(parts.path)
    if not windows:
        return path
    if parts.netloc not in ("", "localhost"):
        return f"//{unquote(parts.netloc)}{path}"
    return re.sub(r"^/([A-Za-z]:)", lambda drive: drive[1].upper(), path)


def verbatim(path: P) -> P:
    """Return a resolved path in Windows's extended-length form. Other paths are unchanged.

    In any other form it refuses more than 259 characters, and reads `aux.py` as a device.
    """
    text = str(path)
    if not isinstance(path, PureWindowsPath) or text.startswith(_VERBATIM):
        return path
    return type(path)(_VERBATIM + (f"UNC{text[1:]}" if text.startswith("\\\\") else text))
