"""The interface of a wire format."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

import msgspec
from msgspec import Struct

from sayso.core.errors import UnavailableError
from sayso.llm.interface import Message, Reply
from sayso.llm.wire_formats.body import Body, Json, parse_json, read_body
from sayso.llm.wire_formats.parsed_request import ParsedRequest, RequestBuilder

_MODEL_IN_PATH = re.compile(r"/(?:deployments|models?|tunedModels)/(?:arn:[^/]+/)?([^/:]+)")
"""Azure, Bedrock, Gemini and Vertex name the model there."""
_SHAPE_ERRORS = (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError)


class WireRequest(Struct, frozen=True, kw_only=True):
    """A request, reduced to what its model supports."""

    model: str
    messages: tuple[Message, ...]
    max_tokens: int
    limit_name: str
    """Chat completions have two names for the limit, and few servers take both."""
    temperature: float | None
    logprobs: bool


class WireFormat(ABC):
    """A format that the proxy reads."""

    name: str
    paths: re.Pattern[str]
    """Matches the end of the URL paths that use this format."""

    def read_request(self, path: str, body: bytes) -> ParsedRequest:
        """Parse a request. Raises UnavailableError if the body is not in this format."""
        with _shape_errors("request"):
            request, conversation = parse_json(body), RequestBuilder()
            self._parse_request(request, conversation)
            bare = unquote(path.partition("?")[0])
            named = _MODEL_IN_PATH.search("/" + bare)
            model = request.get("model") or (named and named[1])
            stream = request.get("stream") is True or ":stream" in bare
            return conversation.build(model if isinstance(model, str) else None, stream)

    def read_replies(self, body: bytes) -> list[Reply]:
        """Return a reply for each choice in a complete body, streamed or not.

        Raises UnavailableError when the body holds no finished answer.
        """
        with _shape_errors("reply"):
            replies = self._parse_replies(self._read(body))
            if not replies:
                raise UnavailableError("the reply holds no answer")
            return msgspec.convert(msgspec.to_builtins(replies), list[Reply])

    def error_body(self, status: int, code: str, message: str) -> bytes:
        """Return an error in the provider's own format."""
        return msgspec.json.encode(self._error(status, code, message))

    def _read(self, data: bytes) -> Body:
        return read_body(data)

    @abstractmethod
    def _parse_request(self, request: Json, into: RequestBuilder) -> None: ...

    @abstractmethod
    def _parse_replies(self, body: Body) -> list[Reply]: ...

    def _error(self, status: int, code: str, message: str) -> Json:
        """Return an error's body. The default is OpenAI's."""
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": code}}


class ClientWireFormat(WireFormat):
    """A format in which sayso can also send requests."""

    def headers(self, key: str | None) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    @abstractmethod
    def write_request(self, call: WireRequest) -> tuple[str, Json]:
        """Return the path under the provider's address, and the body."""


def without_nulls(**fields: Any) -> Json:
    """Return the fields that are not None. Servers reject nulls for unknown parameters."""
    return {name: value for name, value in fields.items() if value is not None}


def system_text(call: WireRequest) -> str | None:
    return "\n\n".join(each.text for each in call.messages if each.role == "system") or None


@contextmanager
def _shape_errors(what: str) -> Iterator[None]:
    """Turn the errors from JSON of an unexpected shape into UnavailableError."""
    try:
        yield
    except (*_SHAPE_ERRORS, msgspec.ValidationError) as error:
        raise UnavailableError(f"the {what} is not in the provider's format") from error
