"""Events for sayso, one JSON object a line. `execution/events.py` reads them."""

from __future__ import annotations

import errno
import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

DESCRIPTOR = int(os.environ.pop("SAYSO_CHANNEL", "-1"))
WORK = os.getcwd() + os.sep

_PID = os.getpid()
_MAX_CAUSES = 8


def begin() -> None:
    """Say that the libraries are loaded, and wait until sayso has measured them."""
    os.write(DESCRIPTOR, b"\n")
    os.read(DESCRIPTOR, 1)


def emit(event: str, **fields: Any) -> None:
    if os.getpid() != _PID:  # A forked worker's errors come back through its parent.
        return
    data = json.dumps({"event": event, **fields}).encode() + b"\n"
    try:
        while data:
            data = data[os.write(DESCRIPTOR, data) :]
    except OSError:
        return


def described(error: BaseException) -> dict[str, Any]:
    causes: list[dict[str, Any]] = []
    cause: BaseException | None = error
    while cause is not None and len(causes) < _MAX_CAUSES:
        causes.append(outline(cause))
        cause = cause.__cause__ or cause.__context__
    frames, raised_in = _frames(error.__traceback__)
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(WORK):
        frames.append([str(error.filename)[len(WORK) :], error.lineno or 1])
    return {**causes[0], "causes": causes[1:], "frames": frames[-20:], "raised_in": raised_in}


def outline(error: BaseException) -> dict[str, Any]:
    try:
        message = str(error)[:2000]
    except Exception:
        message = ""
    number = error.errno if isinstance(error, OSError) else None
    return {
        "kinds": [kind.__name__ for kind in type(error).__mro__],
        "message": message.encode(errors="replace").decode(),
        "code": errno.errorcode.get(number, "") if isinstance(number, int) else "",
        "module": str(error.name or "") if isinstance(error, ImportError) else "",
    }


def _frames(traceback: TracebackType | None) -> tuple[list[list[Any]], str]:
    """The program's own frames, outermost first, and the file of the very last one."""
    frames, file = [], ""
    while traceback:
        file = traceback.tb_frame.f_code.co_filename
        if file.startswith(WORK):
            file = file[len(WORK) :]
            frames.append([file, traceback.tb_lineno or 1])
        traceback = traceback.tb_next
    return frames, file
