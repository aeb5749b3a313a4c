"""OpenTelemetry GenAI spans, as an SDK dumps them or as OTLP's JSON carries them."""

from collections.abc import Iterable, Iterator

from sayso.agents.formats.builder import TranscriptBuilder
from sayso.agents.loose_json import Row, decoded, field, objects

NAME = "otel-genai"

_NO_TOOL = (
    *("chat", "text_completion", "generate_content", "embeddings", "call_llm", "retrieval"),
    *("create_agent", "invoke_agent", "invoke_workflow"),
)
_FAILED = ("error", "ERROR", "STATUS_CODE_ERROR", 2)


def recognises(row: Row) -> bool:
    is_span = field(row, "attributes", "gen_ai.operation.name") is not None
    return is_span or "resourceSpans" in row or isinstance(row.get("spans"), list)


def read(rows: Iterable[Row], builder: TranscriptBuilder) -> None:
    every = list(rows)
    asked, answer = False, None
    # Spans are written as they end, so a parent comes after its children.
    for span in sorted((span for row in every for span in _spans(row)), key=_start):
        attributes = _attributes(span)
        if attributes.get("gen_ai.operation.name") == "execute_tool":
            _call(span, attributes, builder)
            answer = None
            continue
        operation = attributes.get("gen_ai.operation.name")
        names_a_tool = any(name.endswith(("tool.name", "tool_name")) for name in attributes)
        if names_a_tool or (operation and operation not in _NO_TOOL):
            builder.unread(f"spans of the operation `{operation}`", operation)
        if not asked and (prompts := _texts(attributes.get("gen_ai.input.messages"), "user")):
            builder.prompt(prompts)
            asked = True
        answer = _texts(attributes.get("gen_ai.output.messages"), "assistant") or answer
    builder.say(every[-1].get("final_output") or answer)


def _call(span: Row, attributes: Row, builder: TranscriptBuilder) -> None:
    arguments = attributes.get("gen_ai.tool.call.arguments") or attributes.get("gen_ai.tool.args")
    output = attributes.get("gen_ai.tool.call.result") or attributes.get("gen_ai.output")
    status = field(span, "status", "status_code") or field(span, "status", "code")
    builder.call("last", attributes.get("gen_ai.tool.name"), arguments)
    builder.result("last", output, error=status in _FAILED)


def _spans(row: Row) -> Iterator[Row]:
    yield from [row] if "attributes" in row else objects(row.get("spans"))
    for resource in objects(row.get("resourceSpans")):
        for scope in objects(resource.get("scopeSpans")):
            yield from objects(scope.get("spans"))


def _start(span: Row) -> str:
    """A sort key for the start time, which is in nanoseconds or an ISO date."""
    return str(span.get("start_time") or span.get("startTimeUnixNano") or "").rjust(32, "0")


def _attributes(span: Row) -> Row:
    given = span.get("attributes")
    if isinstance(given, dict):
        return given
    return {str(pair.get("key")): field(pair, "value", "stringValue") for pair in objects(given)}


def _texts(messages: object, role: str) -> list[object]:
    return [
        message.get("content")
        or [part.get("content") for part in objects(message.get("parts")) if "content" in part]
        for message in objects(decoded(messages))
        if message.get("role") == role
    ]
