"""The sources that a request marks, by attaching them or with tags."""

import html
import re
import threading
from collections.abc import Iterable, Iterator

from sayso.core.case import Source
from sayso.core.errors import InputError
from sayso.core.report import Unchecked
from sayso.input.formats.pdf import pdf_pages
from sayso.llm.wire_formats import ParsedRequest, Pdf
from sayso.server.proxy.retrieved_context import retrieved_sources
from sayso.server.unknowns import CALLS_A_TOOL, UNSEEN_SOURCE

_TAG = re.compile(r"<(/?)(source|document)((?:\s[^<>]{0,500})?)>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_FIELDS = frozenset(Source.__struct_fields__) - {"text", "read_error"}
_MIN_SOURCE_LENGTH = 12
"""Characters. Maven's `<source>17</source>` marks no source."""
_NO_PROSE = re.compile(r"[!-~]+")
"""Nor does a path, an address or a variable."""
_TRANSLATION = re.compile(r"\s*<(?:seg-source|target)\b")
_RETRIEVED = re.compile(r"\s*(?:<\w+>\s*)?<(?:source|document)\b", re.IGNORECASE)
_WHAT = "the answer against its sources"
_PDF_SLOTS = threading.BoundedSemaphore(4)
"""A long PDF takes seconds, and other calls need the threads."""


def sources_of(
    request: ParsedRequest, answer: str, uses_tools: bool, wait: bool = False
) -> list[Source] | Unchecked:
    """Return all the request's sources, or why they cannot be used.

    A partial set is never returned, since a claim may rest on the missing one. With `wait`, a PDF
    waits for a free slot and is never skipped.
    """
    # A tool may have read any file, such as a pom.xml, whose tags were not written for us.
    others = dict.fromkeys(text for text in request.results if not _RETRIEVED.match(text))
    sources = [Source(text=each.text, title=each.title) for each in request.documents]
    sources += tagged_sources(text for text in request.texts if text not in others)
    if not uses_tools:
        results = set(request.results)
        unmarked = (text for text in request.texts if text not in results)
        sources += retrieved_sources([t for t in unmarked if not any(_sources_in(t))], answer)
    if not (sources or request.pdfs or request.unread):
        return []
    if request.unread:
        reason = f"the text of {request.unread[0]} is not in the request"
        return UNSEEN_SOURCE.entry(_WHAT, reason=reason)
    if request.is_continued:
        return UNSEEN_SOURCE.entry(_WHAT, reason="earlier turns are not in the request")
    if uses_tools:
        return CALLS_A_TOOL.entry(_WHAT)
    try:
        sources += (_read_pdf(pdf, wait) for pdf in request.pdfs)
    except InputError as error:
        return UNSEEN_SOURCE.entry(_WHAT, reason=str(error))
    return [*sources, *(Source(text=text, title="A tool's result") for text in others)]


def _read_pdf(pdf: Pdf, wait: bool) -> Source:
    if not _PDF_SLOTS.acquire(blocking=wait):
        raise InputError(f"{pdf.title} was not read, as too many PDFs came at once")
    try:
        pages = pdf_pages(pdf.data, pdf.title)
    finally:
        _PDF_SLOTS.release()
    if "" in pages:
        number = pages.index("") + 1
        raise InputError(f"page {number} of {pdf.title} is only a picture, or is damaged")
    return Source(text="\n\n".join(pages), title=pdf.title)


def tagged_sources(texts: Iterable[str]) -> list[Source]:
    return list(dict.fromkeys(source for text in texts for source in _sources_in(text)))


def _sources_in(text: str) -> Iterator[Source]:
    """Yield the tagged sources. The later opening tag counts: "use the <source> below"."""
    openings: dict[str, re.Match[str]] = {}
    found: list[tuple[int, Source | None]] = []
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        if not tag[1]:
            openings[name] = tag
        elif (opening := openings.pop(name, None)) and not _TRANSLATION.match(text, tag.end()):
            while found and found[-1][0] > opening.start():
                found.pop()  # It lies within this one.
            found.append((opening.start(), _source(text[opening.end() : tag.start()], opening[3])))
    return (source for _, source in found if source)


def _source(body: str, attributes: str) -> Source | None:
    given = {name.lower(): html.unescape(a or b) for name, a, b in _ATTRIBUTE.findall(attributes)}
    given.setdefault("id", given.get("index", ""))
    # The form that Anthropic recommends has the name and the text in tags of their own.
    head, has_content, rest = body.partition("<document_content>")
    if has_content:
        body = rest.partition("</document_content>")[0]
        given.setdefault("title", head.partition("<source>")[2].partition("</source>")[0].strip())
    fields = {name: value for name, value in given.items() if name in _FIELDS and value}
    text = body.strip()
    is_prose = len(text) >= _MIN_SOURCE_LENGTH and not _NO_PROSE.fullmatch(text)
    return Source(text=text, **fields) if is_prose else None
