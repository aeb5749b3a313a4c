"""What every wire format does."""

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
from sayso.llm.wire_formats.parsed_request import Asked, Conversation

_MODEL_IN_PATH = re.compile(r"/(?:deployments|models?|tunedModels)/(?:arn:[^/]+/)?([^/:]+)")
"""Azure, Bedrock, Gemini and Vertex name the model there."""


class Call(Struct, frozen=True, kw_only=True):
    """A request, cut down to what its model takes."""

    model: str
    messages: tuple[Message, ...]
    max_tokens: int
    limit_name: str
    """Chat completions have two names for the limit, and few servers take both."""
    temperature: float | None
    logprobs: bool


class Dialect(ABC):
    """A format that the proxy reads."""

    name: str
    paths: re.Pattern[str]
    """Matches the end of the paths at which it is spoken."""

    def read_request(self, path: str, body: bytes) -> Asked:
        """Raises UnavailableError for a body that is not in this format."""
        with _understood("request"):
            request, conversation = parse_json(body), Conversation()
            self._gather(request, conversation)
            bare = unquote(path.partition("?")[0])
            named = _MODEL_IN_PATH.search("/" + bare)
            model = request.get("model") or (named and named[1])
            stream = request.get("stream") is True or ":stream" in bare
            return conversation.asked(model if isinstance(model, str) else None, stream)

    def read_replies(self, body: bytes) -> list[Reply]:
        """One reply for each choice in a whole body, streamed or not.

        Raises UnavailableError when the body holds no finished answer.
        """
        with _understood("reply"):
            replies = self._assemble(self._read(body))
            if not replies:
                raise UnavailableError("the reply holds no answer")
            return msgspec.convert(msgspec.to_builtins(replies), list[Reply])

    def error_body(self, status: int, code: str, message: str) -> bytes:
        """An error in the provider's own shape."""
        return msgspec.json.encode(self._error(status, code, message))

    def _read(self, data: bytes) -> Body:
        return read_body(data)

    @abstractmethod
    def _gather(self, request: Json, into: Conversation) -> None: ...

    @abstractmethod
    def _assemble(self, body: Body) -> list[Reply]: ...

    @abstractmethod
    def _error(self, status: int, code: str, message: str) -> Json: ...


class ClientDialect(Dialect):
    """A format in which sayso also asks models itself."""

    def headers(self, key: str | None) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    @abstractmethod
    def write_request(self, call: Call) -> tuple[str, Json]:
        """The path under the provider's address, and the body."""


def given(**fields: Any) -> Json:
    """The fields that have a value. Servers refuse nulls for parameters that they lack."""
    return {name: value for name, value in fields.items() if value is not None}


def system_text(call: Call) -> str | None:
    return "\n\n".join(each.text for each in call.messages if each.role == "system") or None


@contextmanager
def _understood(what: str) -> Iterator[None]:
    """The readers take JSON to have its documented shape, and any other ends here."""
    try:
        yield
    except (
        AttributeError,
        LookupError,
        OverflowError,
        RecursionError,
        TypeError,
        ValueError,
        msgspec.ValidationError,
    ) as error:
        raise UnavailableError(f"the {what} is not in the provider's format") from error
