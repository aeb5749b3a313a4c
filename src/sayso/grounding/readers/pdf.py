"""The text layer of a PDF."""

import io
import logging
import re
import unicodedata
from typing import TYPE_CHECKING, Any

from sayso.core.errors import InputError
from sayso.grounding.readers.pdf_lines import page_text

if TYPE_CHECKING:
    from pypdf import PageObject

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_BROKEN_WORD = re.compile(r"(?<=[a-z])[-\u00ad\u2010]\n(?=[a-z])")
_UNSEEN = [f"\ufeff{mark}".encode("utf-16-be") for mark in "\u00ad\u200b\u2060"]
"""A soft hyphen, a zero-width space and a word joiner, as a page spells them."""


def pdf_pages(data: bytes, name: str) -> list[str]:
    """The text of each page: empty for one that is only a picture, a space for a blank one."""
    import pypdf

    # It logs every flaw that it works around, which is nothing a user can act on.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    locked = InputError(f"{name} is an encrypted PDF; save a copy without a password")
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise locked
        pages = [_text_of(page) for page in reader.pages]
        pages = [
            text or ("" if page.images else " ")
            for text, page in zip(pages, reader.pages, strict=True)
        ]
    except InputError:
        raise
    except pypdf.errors.DependencyError as error:
        raise InputError(
            f"{name} is an encrypted PDF; pip install cryptography to open it"
        ) from error
    except Exception as error:  # On a damaged file it raises nearly every built-in error.
        raise InputError(f"{name} is a damaged PDF: {error}") from error
    if not "".join(pages).strip():
        raise InputError(f"{name} has no text; if it is a scan, run it through OCR first")
    return pages


def _text_of(page: "PageObject") -> str:
    hidden: list[bool] = []

    def drop_unseen(operator: bytes, operands: list[Any], *_: object) -> None:
        """Browsers draw a soft hyphen as a space of no width, and say what it is in a mark."""
        if operator in (b"BDC", b"BMC"):
            marks = operands[-1] if operands and isinstance(operands[-1], dict) else {}
            hidden.append(marks.get("/ActualText") in _UNSEEN)
        elif operator == b"EMC":
            del hidden[-1:]
        elif operator in (b"Tj", b"TJ") and any(hidden):
            operands[:] = [b"" if operator == b"Tj" else []]

    def laid_out() -> str:
        try:
            return _tidied(page.extract_text(extraction_mode="layout"))
        except Exception:  # The page was read, and only the names of its columns are lost.
            return ""

    return page_text(_tidied(page.extract_text(visitor_operand_before=drop_unseen)), laid_out)


def _tidied(text: str) -> str:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = text.encode(errors="replace").decode().replace("\0", "")
    return _BROKEN_WORD.sub("", text).strip()
