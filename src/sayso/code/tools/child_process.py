"""Runs one of sayso's own analysers to its end, within a time."""

import subprocess
from collections.abc import Mapping

from sayso.core.errors import UnavailableError


def output_of(
    name: str, command: list[str], timeout: float, env: Mapping[str, str], folder: str | None = None
) -> bytes:
    """Raises UnavailableError if it does not start, hangs or dies."""
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
            check=True,
        ).stdout
    except subprocess.TimeoutExpired as error:
        raise UnavailableError(f"{name} did not finish in {timeout:g} s") from error
    except subprocess.CalledProcessError as error:
        raise UnavailableError(f"{name} failed with status {error.returncode}") from error
    except OSError as error:
        raise UnavailableError(f"{name} could not be run: {error}") from error
