"""Virtual environments, filled by uv from wheels alone. No installed code runs out here."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from sayso.core.cache import Cache
from sayso.core.errors import OfflineError, UnavailableError
from sayso.sandbox.environments.installing import (
    EnvironmentCache,
    NotInstallableError,
    RunEnvironment,
    run_tool,
)
from sayso.sandbox.environments.interpreters import Interpreter, on_path

_VARIABLES = {
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    # Each BLAS thread reserves a large buffer.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}
_KEPT_UV_VARIABLES = ("UV_CACHE_DIR", "UV_HTTP_TIMEOUT", "UV_HTTP_RETRIES", "UV_INSECURE_HOST")


class Indexes(Struct, frozen=True):
    main: str | None = None
    extra: tuple[str, ...] = ()
    certificates: str | None = None


class InstallSpec(Struct, frozen=True):
    """Requirements in PEP 508 form, none with an address."""

    requirements: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    withheld: tuple[str, ...] = ()
    """Names that are not installed, even if another package depends on them."""


def find_uv() -> Path:
    try:
        from uv import find_uv_bin

        return Path(find_uv_bin())
    except (ImportError, FileNotFoundError):
        if found := next(on_path("uv"), None):
            return found
    raise UnavailableError("installing dependencies needs uv; `pip install uv` installs it")


class PythonEnvironments:
    def __init__(self, cache: Cache, indexes: Indexes, offline: bool) -> None:
        self._cache = EnvironmentCache(cache)
        self._indexes = indexes
        self._offline = offline

    def get(self, python: Interpreter, spec: InstallSpec) -> RunEnvironment:
        if not spec.requirements:
            spec = InstallSpec()
        site = f"lib/python{python.series}/site-packages"

        def fill(folder: Path) -> None:
            _create_venv(folder, python, site)
            if spec.requirements:
                self._install(folder, python, site, spec)

        sources = (self._indexes.main, self._indexes.extra) if spec.requirements else ()
        # The start of a key shows in the folder's name, and an address may hold a password.
        label = f"python-{python.version}".ljust(48)
        folder = self._cache.folder(f"{label}{python.executable} {spec} {sources}", fill)
        installed = (path.stem.rpartition("-") for path in (folder / site).glob("*.dist-info"))
        return RunEnvironment(
            executable=folder / "bin/python",
            version=python.version,
            folder=folder,
            readable=(folder, python.executable, *python.libraries),
            variables=_VARIABLES | {"PATH": f"{folder}/bin:/usr/local/bin:/usr/bin:/bin"},
            packages={re.sub(r"[-_.]+", "-", name).lower(): at for name, _, at in installed},
        )

    def _install(self, folder: Path, python: Interpreter, site: str, spec: InstallSpec) -> None:
        # With --target, uv never starts the new environment, whose .pth files would then run.
        command: list[str | Path] = [find_uv(), "pip", "install", "--no-config", "--quiet"]
        command += ["--python", python.executable, "--target", site, "--only-binary", ":all:"]
        # As pip does, and as the static check did, take the indexes as one.
        command += ["--index-strategy", "unsafe-best-match", *["--offline"] * self._offline]
        never = [f"{name}; sys_platform == 'never'" for name in spec.withheld]
        lists: dict[str, Sequence[str]] = {
            "requirements": spec.requirements,
            "constraints": spec.constraints,
            "overrides": never,
        }
        for name, lines in lists.items():
            if lines:
                (folder / f"{name}.txt").write_text("\n".join(lines), "utf-8")
                command += [f"--{name}", f"{name}.txt"]
        if error := run_tool(command, folder, self._uv_variables()):
            if self._offline:
                raise OfflineError("its dependencies are not in the cache, and sayso is offline")
            kind = NotInstallableError if "No solution found" in error else UnavailableError
            raise kind(f"its dependencies could not be installed from wheels: {error}")
        # The folder is read-only in a run, so each run would otherwise compile what it imports.
        compile_all = ["-I", "-S", "-m", "compileall", "-qq", "-x", "/tests/", site]
        run_tool([python.executable, *compile_all], folder)

    def _uv_variables(self) -> dict[str, str]:
        variables = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("UV_", "PYTHON")) or name in _KEPT_UV_VARIABLES
        }
        chosen = {
            "UV_DEFAULT_INDEX": self._indexes.main,
            "UV_INDEX": " ".join(self._indexes.extra),
            "SSL_CERT_FILE": self._indexes.certificates,
            "UV_NATIVE_TLS": "1",
        }
        return variables | {name: value for name, value in chosen.items() if value}


def _create_venv(folder: Path, python: Interpreter, site: str) -> None:
    (folder / site).mkdir(parents=True)
    (folder / "bin").mkdir()
    (folder / "pyvenv.cfg").write_text(
        f"home = {python.executable.parent}\ninclude-system-site-packages = false\n", "utf-8"
    )
    for path in folder.rglob("*"):
        path.chmod(0o755)
    for name in ("python", "python3"):
        (folder / "bin" / name).symlink_to(python.executable)
