"""The reading, writing, running and calling that a task does once it is allowed to."""

import inspect
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from sayso.agents.loose_json import field, text_of
from sayso.core import limits
from sayso.core.errors import InputError
from sayso.core.files import write_atomically
from sayso.core.text import read_bytes


def read_file(path: Path) -> bytes:
    if path.exists() and not path.is_file() and not path.is_dir():
        raise InputError(f"{path} is not a regular file")  # A pipe would block for ever.
    return read_bytes(path)


def write_file(path: Path, data: bytes) -> None:
    """Write atomically. Replacing the file also leaves any hard link to it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, data)


def run_program(words: Sequence[str], folder: Path, seconds: float | None) -> tuple[int, bytes]:
    """Return the exit status and output. On a timeout, kill the program and its children."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            words,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            with suppress(subprocess.TimeoutExpired):
                process.wait(seconds)
        finally:
            if process.poll() is None:
                _kill(process)
        # The end of a long output is where a runner sums up.
        output.seek(max(0, output.seek(0, os.SEEK_END) - limits.TEXT_BYTES))
        return process.wait(), output.read()


def call_function(
    function: Callable[..., object], arguments: Mapping[str, object]
) -> tuple[str, bool]:
    """Its result as text, and whether that is an MCP error."""
    returned = function(**arguments)
    if inspect.iscoroutine(returned):
        returned.close()
        raise InputError("the function is asynchronous; pass one that waits for its result")
    if dump := getattr(returned, "model_dump", None):  # The MCP SDK returns pydantic models.
        returned = dump(mode="json", by_alias=True, exclude_none=True)
    if not isinstance(returned, str):
        text = json.dumps(returned, default=str, ensure_ascii=False)
        return text_of(text), field(returned, "isError") is True
    return text_of(returned), False


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
