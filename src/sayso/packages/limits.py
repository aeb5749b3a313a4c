"""Bounds on what is taken from an archive. docs/limits.md lists them."""

from sayso.core.errors import UnavailableError
from sayso.core.limits import MEGABYTE

DOWNLOAD_BYTES = 1024 * MEGABYTE
"""An archive that has to be fetched whole."""

MEMBERS = 200_000

FILE_BYTES = 64 * MEGABYTE
"""One unpacked file, or an archive's table of contents."""

UNPACKED_BYTES = 1024 * MEGABYTE
"""All that is kept of one release."""

SCANNED_BYTES = 4096 * MEGABYTE
"""All the contents of a source archive, which can only be read from end to end."""


def refused(filename: str, why: str) -> UnavailableError:
    return UnavailableError(f"{filename} was refused: {why}")


def check_path(filename: str, path: str) -> None:
    parts = path.replace("\\", "/").split("/")
    if not parts[0] or ".." in parts or parts[0][1:2] == ":":
        raise refused(filename, "it holds a path that leads out of its folder")


def check_limit(filename: str, size: int, limit: int, what: str) -> None:
    if size > limit:
        raise refused(filename, f"{what} is over the limit of {limit:,}")
