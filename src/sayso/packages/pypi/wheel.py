"""Reads a wheel's table of contents and chosen files, in few requests."""

import io
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping

from sayso.core.errors import UnavailableError
from sayso.core.limits import MEGABYTE
from sayso.packages import limits
from sayso.packages.parallel import attempt_all
from sayso.packages.pypi.archive import Archive
from sayso.packages.pypi.layout import lay_out
from sayso.packages.pypi.listing import Listing, Metadata, ZipMember
from sayso.packages.pypi.metadata import read_metadata
from sayso.packages.pypi.project import File

_TAIL = 256 * 1024
# Unwanted bytes are fetched when that is quicker than another request.
_GAP = 256 * 1024
_REQUEST = 4 * MEGABYTE
_LOCAL_HEADER = struct.Struct("<4s22xHH")
_LONGEST_HEADER = _LOCAL_HEADER.size + 2 * 0xFFFF

CORRUPTION_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    NotImplementedError,
    ValueError,
    OSError,
)
"""What reading a damaged or vanished archive raises."""


class _View(io.RawIOBase):
    """An archive as the file that `zipfile` expects, with its end kept at hand."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._size = archive.size()
        self._tail_start = max(0, self._size - _TAIL)
        self._tail = archive.read(self._tail_start, self._size)
        self._position = 0

    def seek(self, offset: int, whence: int = 0, /) -> int:
        position = (0, self._position, self._size)[whence] + offset
        if position < 0:
            raise OSError("seek before the start")
        self._position = position
        return position

    def read(self, size: int = -1, /) -> bytes:
        start = self._position
        self._position = self._size if size < 0 else min(self._size, start + size)
        return self.between(start, self._position)

    def between(self, start: int, end: int) -> bytes:
        split = self._tail_start
        head = self._archive.read(start, min(end, split)) if start < min(end, split) else b""
        return head + self._tail[max(0, start - split) : max(0, end - split)]


def read_listing(archive: Archive, key: str, name: str, version: str, file: File) -> Listing:
    view = _View(archive)
    members = _table_of_contents(view, file.filename)
    metadata = Metadata()
    for path, member in members.items():
        if re.fullmatch(r"[^/]+\.dist-info/METADATA", path):
            limits.check_limit(file.filename, member.size, limits.FILE_BYTES, "a file's size")
            metadata = read_metadata(_inflate(member, view.between(member.start, member.end)))
            break
    layout = lay_out(name, members)
    sizes = [member.size for member in layout.members.values()]
    limits.check_limit(file.filename, max(sizes, default=0), limits.FILE_BYTES, "a file's size")
    limits.check_limit(file.filename, sum(sizes), limits.UNPACKED_BYTES, "its unpacked size")
    return Listing(
        key=key,
        name=name,
        version=version,
        file=file,
        metadata=metadata,
        layout=layout,
        unpacked_bytes=sum(m.size for path, m in members.items() if ".dist-info/" not in path),
    )


def extract(
    archive: Archive, members: Mapping[str, ZipMember], take: Callable[[str, bytes], None]
) -> None:
    """Hand each file to `take`, from several threads."""
    failures: list[UnavailableError] = []

    def fetch(paths: tuple[str, ...]) -> None:
        if failures:
            return
        start = members[paths[0]].start
        try:
            data = memoryview(archive.read(start, members[paths[-1]].end))
        except UnavailableError as error:
            failures.append(error)
            return
        for path in paths:
            member = members[path]
            take(path, _inflate(member, data[member.start - start : member.end - start]))

    attempt_all(fetch, _adjacent_groups(members), workers=4)
    if failures:
        raise failures[0]


def _table_of_contents(view: _View, filename: str) -> dict[str, ZipMember]:
    with zipfile.ZipFile(view) as wheel:
        entries = sorted(wheel.infolist(), key=lambda entry: entry.header_offset)
        ends = [*(entry.header_offset for entry in entries[1:]), wheel.start_dir]
    limits.check_limit(filename, len(entries), limits.MEMBERS, "its number of files")
    members = {}
    for entry, end in zip(entries, ends, strict=False):
        limits.check_path(filename, entry.filename)
        if stat.S_ISLNK(entry.external_attr >> 16) and entry.filename.endswith((".py", ".pyi")):
            raise limits.refused(filename, "it holds a link in place of a module")
        if not entry.is_dir():
            members[entry.filename.replace("\\", "/")] = ZipMember(
                start=entry.header_offset,
                end=min(end, entry.header_offset + _LONGEST_HEADER + entry.compress_size),
                packed=entry.compress_size,
                size=entry.file_size,
                deflated=entry.compress_type != zipfile.ZIP_STORED,
                crc=entry.CRC,
            )
    return members


def _adjacent_groups(members: Mapping[str, ZipMember]) -> Iterator[tuple[str, ...]]:
    run: list[str] = []
    for path in sorted(members, key=lambda path: members[path].start):
        member = members[path]
        is_far = run and member.start - members[run[-1]].end > _GAP
        if is_far or (run and member.end - members[run[0]].start > _REQUEST):
            yield tuple(run)
            run = []
        run.append(path)
    if run:
        yield tuple(run)


def _inflate(member: ZipMember, record: bytes | memoryview) -> bytes:
    signature, name_length, extra_length = _LOCAL_HEADER.unpack_from(record)
    start = _LOCAL_HEADER.size + name_length + extra_length
    packed = record[start : start + member.packed]
    # The declared size bounds the output, so an archive gains nothing by understating it.
    inflate = zlib.decompressobj(-zlib.MAX_WBITS).decompress
    content = inflate(packed, member.size + 1) if member.deflated else bytes(packed)
    if (signature, len(content), zlib.crc32(content)) != (b"PK\3\4", member.size, member.crc):
        raise zipfile.BadZipFile("a file does not match its checksum")
    return content
