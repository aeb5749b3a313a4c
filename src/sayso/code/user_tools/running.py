"""Runs one tool on copies of the code, away from the project that they came from."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from posixpath import basename, splitext
from subprocess import DEVNULL

import psutil

from sayso.code.facts.quality import ToolResult
from sayso.code.user_tools.copies import Copy
from sayso.code.user_tools.sarif import results_in
from sayso.core.errors import UnavailableError
from sayso.core.settings import Tool


def run_tool(name: str, tool: Tool, copies: Sequence[Copy]) -> list[tuple[Copy, ToolResult]]:
    """Return a tool's results. Raises UnavailableError if it is missing, hangs or fails."""
    by_name = {_harmless_name(number, copy): copy for number, copy in enumerate(copies)}
    try:
        with tempfile.TemporaryDirectory(prefix="sayso-", ignore_cleanup_errors=True) as scratch:
            folder, output = Path(scratch, "code"), Path(scratch, "results.sarif")
            folder.mkdir()
            for file, copy in by_name.items():
                (folder / file).write_bytes(copy.text.encode())
            status, stdout, stderr = _run(name, tool, folder, output)
            written = output.read_bytes() if output.exists() else stdout
    except OSError as error:
        raise UnavailableError(f"{name} could not be run: {error.strerror}") from error
    results = results_in(written, name, tool, by_name)
    if results is None:
        last = stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
        detail = f": {last}" if last else ""
        raise UnavailableError(f"{name} wrote no SARIF, and ended with status {status}{detail}")
    return results


def _harmless_name(number: int, copy: Copy) -> str:
    """Name a copy so that no tool runs it, as it would `eslint.config.js` or `conftest.py`."""
    stem = re.sub(r"[^A-Za-z0-9]", "_", splitext(basename(copy.file or "answer"))[0])[:60]
    return f"checked{number}_{stem}{copy.suffix}"


def _run(name: str, tool: Tool, folder: Path, output: Path) -> tuple[int, bytes, bytes]:
    program = os.path.expanduser(tool.command[0])  # noqa: PTH111 (it keeps an unknown `~name`)
    # A relative path, in the command or in PATH, would be a file of the checked project.
    paths = os.pathsep.join(each for each in os.get_exec_path() if Path(each).is_absolute())
    found = shutil.which(program, path=paths)
    if not found or not Path(found).is_absolute():
        raise UnavailableError(f"`{program}` is neither on PATH nor an absolute path to a program")
    words = [
        word.replace("{folder}", str(folder)).replace("{output}", str(output))
        for word in tool.command[1:]
    ]
    if not any("{folder}" in word for word in tool.command):
        words.append(str(folder))
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        process = subprocess.Popen(
            [found, *words], cwd=folder.parent, stdin=DEVNULL, stdout=stdout, stderr=stderr
        )
        try:
            status = process.wait(tool.timeout)
        except subprocess.TimeoutExpired as error:
            raise UnavailableError(f"{name} did not finish in {tool.timeout:g} s") from error
        finally:
            _stop(process)
        stdout.seek(0)
        stderr.seek(0)
        return status, stdout.read(), stderr.read()


def _stop(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        with suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
        process.kill()
        process.wait()
