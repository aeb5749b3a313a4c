"""What a task may touch."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import Struct

from sayso.core.errors import InputError
from sayso.guard.errors import Refused

_OPERATIONS = ("read", "write", "run", "call")


class Scope(Struct, frozen=True):
    """The files, operations and time that a task is given. All else is refused.

    `paths` are folders or files, and relative paths start at the first. `operations` are any of
    read, write, run and call. `depth` is how many folders down a path may lie.
    """

    paths: Sequence[str | os.PathLike[str]]
    operations: Collection[str] = ("read",)
    depth: int | None = None
    seconds: float | None = None

    def __post_init__(self) -> None:
        if isinstance(self.paths, str | os.PathLike) or isinstance(self.operations, str):
            raise InputError("a scope's paths and operations are lists")
        if unknown := sorted(set(self.operations) - set(_OPERATIONS)):
            raise InputError(f"there is no operation `{unknown[0]}`; use {', '.join(_OPERATIONS)}")
        if (self.depth or 0) < 0 or (self.seconds is not None and self.seconds <= 0):
            raise InputError("a scope's depth cannot be negative, and its time must be positive")


class ResolvedScope:
    """Enforces a scope as it was when its task began, whatever changes in its lists or links."""

    def __init__(self, scope: Scope, ledger: Path) -> None:
        self.roots = [Path(os.path.realpath(path)) for path in scope.paths]
        self.operations = frozenset(scope.operations)
        self._depth = scope.depth
        self._ledger = ledger
        first = self.roots[0] if self.roots else Path.cwd()
        self.folder = first if first.is_dir() else first.parent

    def check_path(self, given: str | os.PathLike[str]) -> Path:
        """Resolve links and `..`, and raise Refused if the path is out of scope."""
        if "\0" in os.fspath(given):
            raise Refused("a path cannot hold a null character")
        path = Path(os.path.realpath(self.folder / given))
        depths = [len(path.relative_to(r).parts) - 1 for r in self.roots if path.is_relative_to(r)]
        if not depths:
            raise Refused(f"{given} is outside the task's paths")
        if self._depth is not None and min(depths) > self._depth:
            raise Refused(f"{given} lies deeper than the task's depth of {self._depth}")
        if os.path.exists(path) and path.samefile(self._ledger):  # noqa: PTH110
            raise Refused(f"{given} is the ledger, which no task may touch")
        return path

    def check_arguments(self, arguments: Sequence[str]) -> None:
        """Check the arguments that look like paths. What a program opens itself is not seen."""
        for argument in arguments:
            value = argument.partition("=")[2] if argument.startswith("-") else argument
            looks_like_path = value.startswith("/") or ".." in value.split("/")
            if value and (looks_like_path or os.path.lexists(self.folder / value)):
                self.check_path(value)

    def shown(self, path: Path) -> str:
        inside = path.is_relative_to(self.folder)
        return (path.relative_to(self.folder) if inside else path).as_posix()
