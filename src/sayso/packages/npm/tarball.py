"""Downloads a release, checks its hash and unpacks it. Nothing in it is run."""

import base64
import hashlib
import re
import tarfile
import tempfile
import zlib
from pathlib import Path
from typing import IO

from sayso.core.errors import UnavailableError
from sayso.core.http import Http, host_of
from sayso.packages import limits
from sayso.packages.npm.registry import Tarball

_STRONGEST_FIRST = ("sha512", "sha384", "sha256", "sha1")
_NOT_ON_WINDOWS = re.compile(r'[\x00-\x1f\\:<>"|?*]')
"""No name with one of these is unpacked anywhere, so that every system sees the same files."""


def unpack(
    http: Http, label: str, tarball: Tarball, folder: Path, keep: tuple[str, ...] = ("",)
) -> list[str]:
    """Write the files whose names end as in `keep`, or else all. Return every path."""
    with tempfile.TemporaryFile(dir=folder) as stream:
        as_stored = {"Accept-Encoding": "identity"}
        reply = http.get(tarball.url, as_stored, limit=limits.DOWNLOAD_BYTES, into=stream)
        if reply.status != 200:
            raise UnavailableError(f"{host_of(reply.url)} answered {reply.status} for {label}")
        _verify(label, stream, tarball.integrity)
        stream.seek(0)
        try:
            with tarfile.open(fileobj=stream, mode="r:*") as archive:
                return _extract(label, archive, folder, keep)
        except (tarfile.TarError, EOFError, zlib.error, ValueError):
            raise limits.refused(label, "it is not a readable archive") from None


def _verify(label: str, stream: IO[bytes], integrity: str) -> None:
    hashes = [each.partition("?")[0].partition("-")[::2] for each in integrity.split()]
    algorithm = next((name for name in _STRONGEST_FIRST if name in dict(hashes)), None)
    stream.seek(0)
    digest = hashlib.file_digest(stream, algorithm or "sha1").digest()  # type: ignore[call-overload]
    if not integrity:
        raise limits.refused(label, "the registry gives no hash to check it by")
    matches = (algorithm, base64.b64encode(digest).decode()) in hashes
    if not matches and (algorithm or digest.hex() != integrity.lower()):
        raise limits.refused(label, "it does not match its integrity hash")


def _extract(label: str, tar: tarfile.TarFile, folder: Path, keep: tuple[str, ...]) -> list[str]:
    paths: list[str] = []
    made: set[Path] = set()
    size = 0
    for count, member in enumerate(tar):
        size += member.size
        limits.check_limit(label, count, limits.MEMBERS, "its number of files")
        limits.check_limit(label, size, limits.UNPACKED_BYTES, "its unpacked size")
        limits.check_path(label, member.name)
        # The top folder is usually `package`, but may have any name. npm drops links too.
        parts = [part for part in member.name.split("/") if part not in ("", ".")][1:]
        if not member.isfile() or not parts or _NOT_ON_WINDOWS.search(member.name):
            continue
        paths.append(path := "/".join(parts))
        if path.endswith(keep) and (content := tar.extractfile(member)):
            limits.check_limit(label, member.size, limits.FILE_BYTES, "a file's size")
            if (target := folder / path).parent not in made:
                target.parent.mkdir(parents=True, exist_ok=True)
                made.add(target.parent)
            target.write_bytes(content.read())
    return paths
