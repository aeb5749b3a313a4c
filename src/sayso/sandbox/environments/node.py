"""Folders of npm packages, installed by the user's own npm with every script turned off."""

import json
import re
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path

from sayso.core.cache import Cache
from sayso.core.errors import OfflineError, UnavailableError
from sayso.sandbox.environments.installing import (
    EnvironmentCache,
    NotInstallableError,
    RunEnvironment,
    run_tool,
)
from sayso.sandbox.environments.interpreters import find_node, on_path

_NAME = re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_RANGE = re.compile(r"(?!\.)(?!.*\.(?:tgz|tar|gz)$)[\w .^~<>=|*+-]*", re.ASCII | re.IGNORECASE)
_NOT_INSTALLABLE = re.compile(r"code (?:ETARGET|ERESOLVE|E404|EBADPLATFORM|ENOGIT)\b|git dep")


def is_from_registry(name: str, versions: object) -> bool:
    """Whether the dependency is a registry range, and not a path, URL, repository or alias."""
    return bool(_NAME.fullmatch(name) and isinstance(versions, str) and _RANGE.fullmatch(versions))


class NodeEnvironments:
    def __init__(self, cache: Cache, offline: bool) -> None:
        self._cache = EnvironmentCache(cache)
        self._offline = offline

    def get(self, wanted: Mapping[str, str], withheld: Collection[str] = ()) -> RunEnvironment:
        """Return an environment with the `wanted` version ranges, installing it if needed."""
        node = find_node()
        packages = {
            name: versions
            for name, versions in sorted(wanted.items())
            if is_from_registry(name, versions) and name not in withheld
        }

        def fill(folder: Path) -> None:
            if packages:
                self._install(folder, packages)
            for name in filter(_NAME.fullmatch, withheld):  # Another package may depend on it.
                for found in list(folder.glob(f"**/node_modules/{name}")):
                    shutil.rmtree(found, ignore_errors=True)
            (folder / "node_modules").mkdir(exist_ok=True)
            (folder / "bin").mkdir()
            (folder / "bin/node").symlink_to(node.executable)

        key = f"node-{node.version} {packages} {sorted(withheld)} {node}"
        folder = self._cache.folder(key, fill)
        path = f"{folder}/bin:{folder}/node_modules/.bin:/usr/local/bin:/usr/bin:/bin"
        return RunEnvironment(
            executable=node.executable,
            version=node.version,
            folder=folder,
            readable=(folder, node.executable, *node.libraries),
            variables={"PATH": path, "NO_COLOR": "1", "CI": "true"},
            packages={name: at for name in packages if (at := _version(folder, name))},
        )

    def _install(self, folder: Path, packages: Mapping[str, str]) -> None:
        npm = next(on_path("npm"), None)
        if not npm:
            raise UnavailableError("installing dependencies needs npm, which is not on PATH")
        (folder / "package.json").write_text(json.dumps({"dependencies": packages}), "utf-8")
        command: list[str | Path] = [npm, "install", "--prefix", folder, "--ignore-scripts"]
        # npm builds a dependency that comes from git, even with --ignore-scripts.
        command += [f"--git={folder / 'no-git'}", "--no-audit", "--no-fund", "--no-package-lock"]
        command += ["--loglevel=error", *["--offline"] * self._offline]
        if error := run_tool(command, folder):
            if self._offline:
                raise OfflineError("its dependencies are not in the cache, and sayso is offline")
            kind = NotInstallableError if _NOT_INSTALLABLE.search(error) else UnavailableError
            raise kind(f"its dependencies could not be installed: {error}")


def _version(folder: Path, name: str) -> str | None:
    try:
        manifest = json.loads((folder / "node_modules" / name / "package.json").read_bytes())
        return str(manifest["version"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
