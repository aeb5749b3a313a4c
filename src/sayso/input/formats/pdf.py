"""The text layer of a PDF."""

import io
import logging
import re
import unicodedata
import zlib
from typing import TYPE_CHECKING, Any

from sayso.core.errors import InputError
from sayso.core.text import encodable
from sayso.input.formats.pdf_lines import page_text

if TYPE_CHECKING:
    from pypdf import PageObject

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_BROKEN_WORD = re.compile(r"(?<=[a-z])[-\u00ad\u2010]\n(?=[a-z])")
_INVISIBLE = [f"\ufeff{mark}".encode("utf-16-be") for mark in "\u00ad\u200b\u2060"]
"""A soft hyphen, a zero-width space and a word joiner, as a page spells them."""
_LONGEST_BLANK = 2000
"""Bytes of drawing. A page with more may have its letters drawn as shapes."""


def pdf_pages(data: bytes, name: str) -> list[str]:
    """The text of each page: empty for one that cannot be read, a space for a blank one."""
    import pypdf

    # It logs every flaw that it works around, which is nothing a user can act on.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    locked = InputError(f"{name} is an encrypted PDF; save a copy without a password")
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise locked
        pages = [_read_page(page) for page in reader.pages]
        tree: Any = reader.root_object["/Pages"]
        if isinstance(count := tree.get("/Count"), int) and count > len(pages):
            pages.append("")  # The library skips a page that it cannot find.
    except InputError:
        raise
    except pypdf.errors.DependencyError as error:
        raise InputError(
            f"{name} is an encrypted PDF; pip install cryptography to open it"
        ) from error
    except Exception as error:  # On a damaged file it raises nearly every built-in error.
        raise InputError(f"{name} is a damaged PDF: {error}") from error
    if not "".join(pages).strip():
        raise InputError(
            f"{name} has no text that can be read; if it is a scan, run it through OCR first"
        )
    return pages


def _read_page(page: "PageObject") -> str:
    from pypdf.errors import DependencyError

    try:
        text, streams = _text_of(page), _streams_of(page)
        if any(map(_is_damaged, streams)):
            return ""
        drawn = sum(len(stream.get_data()) for stream in streams)
        return text or ("" if drawn > _LONGEST_BLANK or page.images else " ")
    except DependencyError:
        raise
    except Exception:  # The other pages may be whole.
        return ""


def _streams_of(page: "PageObject") -> list[Any]:
    contents: Any = page["/Contents"] if "/Contents" in page else []  # noqa: SIM401
    return [each.get_object() for each in contents] if isinstance(contents, list) else [contents]


def _is_damaged(stream: Any) -> bool:
    """Whether a compressed stream is truncated or corrupt, which pypdf passes over in silence."""
    from pypdf.generic import StreamObject

    packed = StreamObject.get_data(stream)
    if not packed or stream.get("/Filter") not in ("/FlateDecode", ["/FlateDecode"]):
        return False
    # Some writers leave the checksum off, so the end is looked for without the wrapping.
    bare, size = zlib.decompressobj(-zlib.MAX_WBITS), len(stream.get_data()) + 1
    checksum = zlib.adler32(bare.decompress(packed[2:], size)).to_bytes(4)
    return not bare.eof or (len(bare.unused_data) >= 4 and bare.unused_data[:4] != checksum)


def _text_of(page: "PageObject") -> str:
    hidden: list[bool] = []

    def drop_invisible(operator: bytes, operands: list[Any], *_: object) -> None:
        """Browsers draw a soft hyphen as a space of no width, and say what it is in a mark."""
        if operator in (b"BDC", b"BMC"):
            marks = operands[-1] if operands and isinstance(operands[-1], dict) else {}
            hidden.append(any(hidden[-1:]) or marks.get("/ActualText") in _INVISIBLE)
        elif operator == b"EMC":
            del hidden[-1:]
        elif operator in (b"Tj", b"TJ") and any(hidden[-1:]):
            operands[:] = [b"" if operator == b"Tj" else []]

    def laid_out() -> str:
        try:
            return _tidied(page.extract_text(extraction_mode="layout"))
        except Exception:  # The page was read, and only the names of its columns are lost.
            return ""

    return page_text(_tidied(page.extract_text(visitor_operand_before=drop_invisible)), laid_out)


def _tidied(text: str) -> str:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _BROKEN_WORD.sub("", encodable(text).replace("\0", "")).strip()
