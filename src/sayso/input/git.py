"""Asks git about a repository that is not trusted.

A repository's own config can name commands: filters, diff drivers, a file monitor, a way to fetch
missing objects. So git only lists names and prints stored objects, with the monitor and every
transport turned off. Files on disk are read and compared by sayso.
"""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from sayso.core.errors import InputError
from sayso.core.programs import find_program

_SECONDS = 120
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",  # Otherwise `fatal:` is translated.
}


class Git:
    """Paths are from the top of the work tree."""

    def __init__(self, top: Path) -> None:
        self.top = top

    def commit(self, ref: str) -> str:
        name = f"{ref}^{{commit}}"
        found = self._run(
            "rev-parse", "--verify", "--quiet", "--end-of-options", name, may_fail=True
        )
        if not found:
            raise InputError(f"git knows no commit `{ref}`; in a shallow clone, fetch it first")
        return found.decode().strip()

    def fork_point(self, commit: str) -> str:
        """Where HEAD left that commit's history; the commit itself if a shallow clone hides it."""
        found = self._run("merge-base", commit, "HEAD", may_fail=True)
        return found.decode().strip() or commit

    def files(self, commit: str) -> dict[str, str]:
        """Each regular file's object name."""
        rows = (row.partition("\t") for row in self._rows("ls-tree", "-rz", "--full-tree", commit))
        return {path: entry.split()[2] for entry, _, path in rows if entry.startswith("100")}

    def submodules(self) -> list[str]:
        rows = (row.partition("\t") for row in self._rows("ls-files", "-z", "--stage"))
        return [path for entry, _, path in rows if entry.startswith("160000")]

    def tracked(self) -> list[str]:
        return self._rows("ls-files", "-z", "--cached")

    def contents(self, objects: Iterable[str]) -> dict[str, bytes]:
        names = list(dict.fromkeys(objects))
        output = self._run("cat-file", "--batch", given="\n".join([*names, ""])) if names else b""
        contents, at = {}, 0
        for name in names:
            start = output.find(b"\n", at) + 1
            size = output[at:start].rpartition(b" ")[2].strip()
            if not size.isdigit():
                raise InputError("this clone lacks files of the base commit; fetch it in full")
            contents[name], at = output[start : start + int(size)], start + int(size) + 1
        return contents

    def _rows(self, *arguments: str) -> list[str]:
        return [os.fsdecode(row) for row in self._run(*arguments).split(b"\0") if row]

    def _run(self, *arguments: str, given: str = "", may_fail: bool = False) -> bytes:
        options = ("--no-pager", "-C", str(self.top), "-c", "core.fsmonitor=")
        if (program := find_program("git")) is None:
            raise InputError("--diff needs git, which is not on PATH")
        try:
            done = subprocess.run(
                [program, *options, *arguments],
                input=given.encode(),
                capture_output=True,
                env=os.environ | _ENVIRONMENT,
                timeout=_SECONDS,
                check=False,
            )
        except OSError as error:
            raise InputError(f"--diff needs git, which did not start: {error.strerror}") from error
        except subprocess.TimeoutExpired:
            raise InputError(f"git {arguments[0]} did not answer in {_SECONDS} seconds") from None
        if done.returncode and not (may_fail and done.returncode == 1):
            lines = done.stderr.decode(errors="replace").splitlines()
            cause = next((line for line in lines if line.startswith("fatal: ")), "it gave no cause")
            raise InputError(f"git {arguments[0]} failed: {cause.removeprefix('fatal: ')}")
        return done.stdout
