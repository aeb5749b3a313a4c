"""What the installers of every language share."""

import re
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from sayso.core.cache import Cache
from sayso.core.errors import UnavailableError

_SECTION = "environments"
_INSTALL_SECONDS = 900


class NotInstallableError(UnavailableError):
    """The index answered, and has nothing that can be installed without running it."""


class RunEnvironment(Struct, frozen=True, kw_only=True):
    """An interpreter with its dependencies, to be mounted read-only."""

    executable: Path
    version: str
    folder: Path
    readable: tuple[Path, ...]
    variables: Mapping[str, str]
    packages: Mapping[str, str]
    """The version of each installed package."""


class EnvironmentCache:
    """Environments in the cache. Threads that want the same one wait for a single install."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._locks: dict[str, threading.Lock] = {}

    def folder(self, key: str, fill: Callable[[Path], None]) -> Path:
        def fill_readably(folder: Path) -> None:
            fill(folder)
            folder.chmod(0o755)  # Root's runs are another user's.

        with self._locks.setdefault(key, threading.Lock()):
            return self._cache.folder(_SECTION, key, fill_readably)


def run_tool(
    command: Sequence[str | Path], folder: Path, environment: Mapping[str, str] | None = None
) -> str | None:
    """Run one of the user's own tools. Return its error message, on one line, if it fails."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_INSTALL_SECONDS,
            umask=0o022,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return f"it took more than {_INSTALL_SECONDS} s"
    if not done.returncode:
        return None
    message = re.sub(r"[\s×╰─▶│├]+", " ", (done.stderr or done.stdout).decode(errors="replace"))
    return re.sub(r"(?<=://)[^/@\s]+@", "", message).strip()[:500] or "it failed"
