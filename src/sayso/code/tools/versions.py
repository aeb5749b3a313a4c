"""The versions of ty and ruff that sayso can read. They match the pins in pyproject.toml."""

from sayso.core.errors import UnavailableError

SUPPORTED = {"ty": "1.5.0", "ruff": "0.17"}
"""Other versions name their rules differently, so sayso would take their silence for a pass."""


def require_supported(tool: str, version: str) -> None:
    """Raise UnavailableError unless the version is the supported one, or in its series."""
    found = next(iter(version.removeprefix(f"{tool} ").split()), "of an unknown version")
    if not f"{found}.".startswith(f"{SUPPORTED[tool]}."):
        raise UnavailableError(
            f"{tool} {found} is installed, but sayso needs {SUPPORTED[tool]}; reinstall sayso in an"
            " environment of its own, with `uv tool install` or pipx"
        )
