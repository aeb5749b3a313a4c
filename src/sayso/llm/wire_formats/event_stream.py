"""Amazon's binary event stream, in which Bedrock streams a reply."""

import struct
import zlib
from collections.abc import Iterator

from sayso.core.errors import UnavailableError

_PRELUDE = struct.Struct(">III")
"""The frame's length, that of its headers, and a checksum of the two."""
_CHECKSUM = 4
_FIXED_SIZES = {0: 0, 1: 0, 2: 1, 3: 2, 4: 4, 5: 8, 8: 8, 9: 16}
"""The size of a header's value by its type. Bytes and strings give their own."""


def is_event_stream(data: bytes) -> bool:
    return len(data) >= _PRELUDE.size and _ends_in_its_checksum(data[: _PRELUDE.size])


def frames_in(data: bytes) -> Iterator[tuple[dict[str, str], bytes]]:
    """Yield the headers and the payload of each frame."""
    at = 0
    while at < len(data):
        prelude = data[at : at + _PRELUDE.size]
        size, head, _ = _PRELUDE.unpack(prelude) if is_event_stream(prelude) else (0, 0, 0)
        frame, start = data[at : at + size], _PRELUDE.size + head
        if not (start + _CHECKSUM <= size == len(frame) and _ends_in_its_checksum(frame)):
            raise UnavailableError("the reply is cut short or damaged")
        yield dict(_headers(frame[_PRELUDE.size : start])), frame[start:-_CHECKSUM]
        at += size


def _ends_in_its_checksum(data: bytes) -> bool:
    return zlib.crc32(data[:-_CHECKSUM]) == int.from_bytes(data[-_CHECKSUM:])


def _headers(data: bytes) -> Iterator[tuple[str, str]]:
    at = 0
    while at < len(data):
        end = at + 1 + data[at]
        name, size, at = data[at + 1 : end], _FIXED_SIZES.get(data[end]), end + 1
        if size is None:
            size, at = int.from_bytes(data[at : at + 2]), at + 2
            yield name.decode(), data[at : at + size].decode(errors="replace")
        at += size
