"""Reads a body into JSON objects, whether it is one, an array or a stream of events."""

import base64
import json
import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from sayso.core.errors import UnavailableError
from sayso.core.wording import clipped
from sayso.llm.wire_formats.event_stream import frames_in, is_event_stream

Json = dict[str, Any]

STREAM_INTERRUPTED = "the stream broke off before the answer was finished"
_MAX_MESSAGE_LENGTH = 400
_FIELD = re.compile(r"(data|event|id|retry|error|)(?:: ?(.*)|$)", re.DOTALL)


class Body(Struct, frozen=True):
    events: list[Json]
    streamed: bool
    done: bool = False
    """It has OpenAI's closing `[DONE]`."""


def parse_json(data: bytes | str) -> Any:
    # Not msgspec, which refuses the -Infinity and the half surrogate pairs that servers send.
    return json.loads(data, strict=False)


def read_body(data: bytes) -> Body:
    """Parse a body. Raises UnavailableError if it is truncated or carries an error."""
    text = data.decode("utf-8-sig", "replace")
    if not text.strip():
        raise UnavailableError("the reply is empty")
    if is_event_stream(data):
        body = Body([_bedrock_event(*each) for each in frames_in(data)], True)
    elif text.lstrip()[0] in "{[":
        whole = _parsed(text)
        body = Body(whole, True) if isinstance(whole, list) else Body([whole], False)
    else:
        payloads = [each.strip() for each in _payloads(text)]
        events = [_parsed(each) for each in payloads if each not in ("", "[DONE]")]
        body = Body(events, True, "[DONE]" in payloads)
    for event in body.events:
        if event.get("error") or "error" in (event.get("type"), event.get("object")):
            raise provider_error(event)
    return body


def as_list(value: Any) -> list[Any]:
    """Wrap a single item in a list, where a provider accepts either."""
    return value if isinstance(value, list) else [value]


def provider_error(error: Any) -> UnavailableError:
    return UnavailableError(f"the provider reported an error: {one_line(_message(error))}")


def error_message(data: bytes) -> str:
    """Return the message in an error body, or nothing if it is a web page."""
    text = data.decode("utf-8-sig", "replace").strip()
    try:
        return _message(parse_json(text))
    except (ValueError, RecursionError):
        return "" if text.startswith("<") else text


def one_line(message: str) -> str:
    """Return a server's message as one printable line."""
    line = " ".join("".join(each if each.isprintable() else " " for each in message).split())
    return clipped(line, _MAX_MESSAGE_LENGTH)


def fix_surrogates(text: str) -> str:
    """Join surrogate pairs that were split between events, and replace unpaired ones."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _message(error: Any) -> str:
    match error:
        case str():
            return error
        case {"error": part} | {"message": part} | {"detail": part} | [{"error": part}] if part:
            return _message(part)
    return json.dumps(error)


def _parsed(text: str) -> Any:
    try:
        return parse_json(text)
    except ValueError as error:
        cause = "is cut short or damaged" if text.lstrip()[0] in "{[" else "is not JSON"
        raise UnavailableError(f"the reply {cause}") from error


def _bedrock_event(headers: dict[str, str], payload: bytes) -> Any:
    """Return a Bedrock event under its name, or the model's own event that a chunk wraps."""
    if headers.get(":message-type") != "event":
        raise provider_error(headers.get(":error-message") or error_message(payload))
    name, event = headers[":event-type"], parse_json(payload)
    return parse_json(base64.b64decode(event["bytes"])) if name == "chunk" else {name: event}


def _payloads(stream: str) -> Iterator[str]:
    """Yield the data of each server-sent event. Gemini sends a late error as bare JSON."""
    data: list[str] = []
    bare: list[str] = []
    is_error = False
    # Not splitlines(), which also splits at characters that JSON leaves unescaped.
    for line in [*re.split(r"\r\n|\r|\n", stream), ""]:
        field = _FIELD.match(line)
        if not line:
            if is_error:
                raise provider_error(error_message("\n".join(data).encode()))
            yield "\n".join(data)
            data = []
        elif field is None:
            bare += [line] if bare or not re.match(r"[\w-]+:", line) else []
        else:
            is_error = is_error or "error" in (field[1], field[1] == "event" and field[2])
            data += [field[2] or ""] if field[1] in ("data", "error") else []
    yield "\n".join(bare)
