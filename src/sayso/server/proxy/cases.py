"""Turns a proxied call into an entry to check."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sayso.core.case import Case, Options, Source
from sayso.core.errors import UnavailableError, internal_error
from sayso.core.report import Unchecked
from sayso.history.entry import HistoryEntry, entry_for
from sayso.llm.interface import Reply
from sayso.llm.wire_formats import ParsedRequest, WireFormat
from sayso.llm.wire_formats.body import parse_json
from sayso.server import unknowns
from sayso.server.conversation.context import conversation_imports, own_modules
from sayso.server.conversation.tool_code import as_markdown, snippets_of
from sayso.server.proxy.headers import decompress
from sayso.server.proxy.marked_sources import sources_of

NOTHING_TO_CHECK = "the answer holds no text and no code"
_NO_SOURCES = unknowns.UNMARKED_SOURCES.entry(
    "its statements", reason="the prompt marks no source with <source>...</source>"
)


class Exchange(Struct, kw_only=True):
    """A request and its reply, as they crossed the wire."""

    id: str
    wire_format: WireFormat
    provider: str
    task: str | None
    path: str
    keys: set[str]
    request: bytes
    request_encoding: str
    is_gated: bool = False
    reply: bytes = b""
    reply_encoding: str = ""
    failure: str | None = None
    """Why there is no reply to read."""


def entry_of(exchange: Exchange) -> HistoryEntry:
    """Return the entry for an exchange. It never raises: an error gives a failed entry."""
    case = Case(provider=exchange.provider, task=exchange.task)
    try:
        entry = _without_keys(_read(exchange, case), exchange.keys)
    except Exception as error:
        failed = entry_for(case, "proxy").with_failure(internal_error(error))
        entry = _without_keys(failed, exchange.keys)
    return replace(entry, id=exchange.id)


def _read(exchange: Exchange, case: Case) -> HistoryEntry:
    request, all_texts, unread = ParsedRequest(), [], None
    try:
        body = decompress(exchange.request, exchange.request_encoding)
        request = exchange.wire_format.read_request(exchange.path, body)
        all_texts = list(_strings_in(parse_json(body) | {"tools": None}))
    except UnavailableError as error:
        unread = unknowns.UNSEEN_SOURCE.entry("the request's sources", reason=str(error))
    case = replace(case, model=request.model, prompt=request.prompt)
    if exchange.failure:
        return entry_for(case, "proxy").with_failure(exchange.failure)
    try:
        body = decompress(exchange.reply, exchange.reply_encoding)
        replies = exchange.wire_format.read_replies(body)
    except UnavailableError as error:
        return entry_for(case, "proxy").with_failure(str(error))
    return _entry_with_answer(case, request, all_texts, replies, unread, exchange.is_gated)


def _entry_with_answer(
    case: Case,
    request: ParsedRequest,
    all_texts: list[str],
    replies: list[Reply],
    unread: Unchecked | None,
    wait_for_pdfs: bool,
) -> HistoryEntry:
    parts, snippets = [], []
    for number, reply in enumerate(replies, 1):
        own = [(snippet, call.name) for call in reply.tool_calls for snippet in snippets_of(call)]
        snippets += [snippet for snippet, _ in own]
        parts += [f"## Choice {number}"] * (len(replies) > 1)
        parts += [reply.text, *(as_markdown(snippet, tool) for snippet, tool in own)]
    # With a NUL in it, the whole answer would be refused as binary.
    response = "\n\n".join(part for part in parts if part.strip()).replace("\0", "\ufffd")
    case = replace(case, model=case.model or replies[0].model)
    if not response:
        return entry_for(case, "proxy").with_failure(NOTHING_TO_CHECK)
    extents = {snippet.extent for snippet in snippets}
    partial = next((kind for kind in ("edit", "cell") if kind in extents), None)
    uses_tools = any(reply.tool_calls for reply in replies)
    found = unread or sources_of(request, response, uses_tools, wait_for_pdfs)
    sources, left_out = _sources_or_reason(found, is_prose=not snippets and "```" not in response)
    is_plain = len(replies) == 1 and not snippets
    case = replace(
        case,
        response=response,
        sources=sources,
        installed=own_modules(response, snippets, all_texts),
        logprobs=msgspec.to_builtins(replies[0].logprobs) if is_plain else None,
        options=Options(profile=partial and f"proxy:{partial}"),
    )
    shown = conversation_imports(response, snippets, request.texts, all_texts)
    return replace(entry_for(case, "proxy"), left_out=left_out, shown=shown)


def _sources_or_reason(
    found: list[Source] | Unchecked, is_prose: bool
) -> tuple[list[Source] | None, tuple[Unchecked, ...]]:
    """Return the case's sources, and why it has none. An empty list makes claims unknown."""
    if isinstance(found, Unchecked):
        return [], (found,)
    return found or None, (_NO_SOURCES,) if is_prose and not found else ()


def _strings_in(request: object) -> Iterator[str]:
    """Yield every string in the request, including the model's own turns and tool calls."""
    stack = [request]
    while stack:
        match stack.pop():
            case str(text):
                yield text
            case dict(fields):
                stack += fields.values()
            case list(items):
                stack += items


def _without_keys(entry: HistoryEntry, keys: set[str]) -> HistoryEntry:
    """Mask the caller's keys, which a provider's error or a prompt may quote."""
    whole = kept = msgspec.json.encode(entry)
    for key in keys:
        kept = kept.replace(msgspec.json.encode(key)[1:-1], b"*" * len(key))
    return entry if kept == whole else msgspec.json.decode(kept, type=HistoryEntry)
