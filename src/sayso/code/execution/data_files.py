"""The files of a named folder that no check reads, but that its programs and tests may."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from sayso.core.case import Case
from sayso.core.errors import InputError
from sayso.core.limits import MEGABYTE
from sayso.core.text import read_bytes
from sayso.input.file_kinds import NOT_READ
from sayso.input.walk import project_root, walk

_FILE_BYTES = 5 * MEGABYTE
_TOTAL_BYTES = 50 * MEGABYTE


def with_data(case: Case, paths: Sequence[Path], exclude: Sequence[str]) -> Case:
    """Add the named folders' text files to the case, less the hidden and git-ignored ones."""
    places = [path.resolve() for path in paths if str(path) != "-"]
    roots = {project_root(place if os.path.isdir(place) else place.parent) for place in places}  # noqa: PTH112
    if len(roots) != 1:
        return case
    root, room = roots.pop(), _TOTAL_BYTES
    files, context = dict(case.files), dict(case.context)
    for folder in filter(os.path.isdir, places):
        for path in walk(folder, root, exclude):
            name = path.relative_to(root).as_posix()
            texts = files if name in files else context
            is_plain = name.isprintable() and not set(name) & set(":\\")
            # A file that no check reads may be listed with a placeholder for its text.
            if is_plain and texts.get(name, "") in ("", NOT_READ):
                with suppress(InputError, UnicodeError):
                    if "\0" not in (text := read_bytes(path, min(_FILE_BYTES, room)).decode()):
                        texts[name] = text
                        room -= len(text)
    return replace(case, files=files, context=context)
