"""A request to a model, independent of its wire format."""

import base64
import mimetypes
import re
from functools import cache
from urllib.parse import unquote_to_bytes

from msgspec import Struct

from sayso.core.errors import InputError
from sayso.core.text import decode
from sayso.llm.wire_formats.body import fix_surrogates

_TEXT_TYPE = re.compile(r"text/|application/(.*\+)?(json|xml|(x-)?yaml|toml|(x-)?javascript)\b")


class AttachedDocument(Struct, frozen=True, kw_only=True):
    text: str
    title: str | None = None


class Pdf(Struct, frozen=True, kw_only=True):
    data: bytes
    title: str


class ParsedRequest(Struct, frozen=True, kw_only=True):
    model: str | None = None
    stream: bool = False
    prompt: str | None = None
    """The last user message that has text."""
    system: str | None = None
    documents: tuple[AttachedDocument, ...] = ()
    """What the request marks as sources, in the provider's own way."""
    pdfs: tuple[Pdf, ...] = ()
    unread: tuple[str, ...] = ()
    """The names of marked sources whose text is not in the request, such as uploads and URLs."""
    is_continued: bool = False
    """Earlier turns are kept by the provider, and are not in the request."""
    texts: tuple[str, ...] = ()
    """All system, user and tool text, in order."""
    results: tuple[str, ...] = ()
    """The texts that are tool results."""


class RequestBuilder:
    """Collects the parts of a request as a wire format parses them."""

    def __init__(self) -> None:
        self._messages: list[tuple[str, str]] = []
        self._documents: list[AttachedDocument] = []
        self._pdfs: list[Pdf] = []
        self._unread: list[str] = []
        self.is_continued = False

    def add_message(self, role: str, parts: list[str]) -> None:
        text = fix_surrogates("\n".join(parts))
        if text.strip() and role not in ("assistant", "model"):
            self._messages.append(("system" if role == "developer" else role, text))

    def add_document(self, text: str | None, title: str | None) -> None:
        title = fix_surrogates(title) if title else None
        if text is None:
            self._unread.append(title or "an attached file")
        elif text.strip():
            self._documents.append(AttachedDocument(text=fix_surrogates(text), title=title))

    def add_file(self, data: str | None, title: str | None, media_type: str | None = None) -> None:
        """Add a file given as base64 or a `data:` URL. Images, audio and video are skipped."""
        is_base64 = True
        if data and data.startswith("data:"):
            media_type, _, data = data.removeprefix("data:").partition(",")
            is_base64 = media_type.endswith(";base64")
        media_type = media_type or _media_types().guess_type(title or "")[0] or "text/plain"
        if media_type.startswith(("image/", "audio/", "video/")):
            return
        raw = _decoded_data(data, is_base64) if data else None
        if raw and raw.startswith(b"%PDF-"):
            self._pdfs.append(Pdf(data=raw, title=fix_surrogates(title or "an attached PDF")))
        else:
            self.add_document(_text(raw) if raw and _TEXT_TYPE.match(media_type) else None, title)

    def build(self, model: str | None, stream: bool) -> ParsedRequest:
        prompts = [text for role, text in self._messages if role == "user"]
        return ParsedRequest(
            model=model and fix_surrogates(model),
            stream=stream,
            prompt=prompts[-1] if prompts else None,
            system="\n\n".join(text for role, text in self._messages if role == "system") or None,
            documents=tuple(dict.fromkeys(self._documents)),
            pdfs=tuple(dict.fromkeys(self._pdfs)),
            unread=tuple(self._unread),
            is_continued=self.is_continued,
            results=tuple(text for role, text in self._messages if role in ("tool", "function")),
            texts=tuple(text for _, text in self._messages),
        )


def _decoded_data(data: str, is_base64: bool) -> bytes | None:
    try:
        if not is_base64:
            return unquote_to_bytes(data)
        packed = "".join(data.split()).rstrip("=")
        # Google's client uses the URL-safe alphabet.
        return base64.b64decode(packed + "=" * (-len(packed) % 4), b"-_", validate=True)
    except ValueError:
        return None


@cache
def _media_types() -> mimetypes.MimeTypes:
    """Return Python's own table. On Windows, the system's may call `.csv` a spreadsheet."""
    return mimetypes.MimeTypes()


def _text(raw: bytes) -> str | None:
    try:
        return decode(raw, "the file")
    except InputError:
        return None
