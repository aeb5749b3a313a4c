"""Writes a repaired text back atomically, in the encoding that the file had."""

import os
from pathlib import Path

from sayso.core.errors import InputError, cannot
from sayso.core.files import write_atomically
from sayso.core.text import detect_encoding, read_bytes


def save(path: Path, before: str, after: str) -> None:
    """Replace the text `before` with `after`, keeping the bytes of all that is unchanged."""
    path = path.resolve()
    data = _encode_like_original(path, before, after)
    try:
        if not os.access(path, os.W_OK):
            raise PermissionError(13, "Permission denied")
        write_atomically(path, data)
    except OSError as error:
        raise cannot("write", path, error) from error


def _encode_like_original(path: Path, before: str, after: str) -> bytes:
    original = read_bytes(path)
    # Python's codecs would add a byte-order mark of their own, in this machine's byte order.
    encoding = detect_encoding(original, str(path)).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if original[0] == 0xFF else "-be"
    mark = "\ufeff" if original.decode(encoding, "replace").startswith("\ufeff") else ""
    if (mark + before).encode(encoding, "replace") != original:
        raise InputError(
            f"{path} changed meanwhile or cannot be saved exactly, so it was left as is"
        )
    try:
        return (mark + after).encode(encoding)
    except UnicodeEncodeError as error:
        problem = f"the repair needs letters that {encoding} lacks"
        raise InputError(f"{path}: {problem}; save it as UTF-8 first") from error
