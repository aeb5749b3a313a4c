import base64
import json

import pytest

from sayso.core.errors import UnavailableError
from sayso.llm.wire_formats import wire_format_for
from sayso.llm.wire_formats.parsed_request import AttachedDocument

NOTE = "Café >>> opens at 7???"
PACKED = base64.b64encode(NOTE.encode()).decode()
PDF = base64.b64encode(b"%PDF-1.7 ...").decode()
VERTEX = "/v1/projects/p/locations/l/publishers"


def read(path, **request):
    return wire_format_for(path).read_request(path, json.dumps(request).encode())


def text(words, kind="text"):
    return {"type": kind, "text": words}


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/v1/chat/completions", "openai"),
        ("chat/completions/", "openai"),
        ("/v1/completions", "openai"),
        ("/openai/deployments/d/chat/completions?api-version=1", "openai"),
        ("/v1beta/openai/chat/completions", "openai"),
        (f"{VERTEX}/mistralai/models/m:rawPredict", "openai"),
        ("/openai/v1/responses", "openai-responses"),
        ("/v1/messages?beta=true", "anthropic"),
        (f"{VERTEX}/anthropic/models/claude@1:streamRawPredict", "anthropic"),
        ("/model/us.anthropic.claude-v1%3A0/invoke", "anthropic"),
        ("/v1beta/models/g%3AstreamGenerateContent?alt=sse", "gemini"),
        (f"{VERTEX}/google/models/g:generateContent", "gemini"),
        ("/v1/models", None),
        ("/v1/embeddings", None),
        ("/v1/messages/count_tokens", None),
        ("/v1/messages/batches", None),
        ("/v1/responses/input_tokens", None),
        ("/v1/threads/t/messages", None),
        ("/v1/chat/completions/c/messages", None),
        ("/v1beta/models/g:countTokens", None),
        ("/v1beta/models/g:batchGenerateContent", None),
        (f"{VERTEX}/anthropic/models/count-tokens:rawPredict", None),
        ("/v1/files?next=/messages", None),
    ],
)
def test_the_path_selects_the_format(path, name):
    assert getattr(wire_format_for(path), "name", None) == name


def test_chat():
    files = [
        {"filename": "a.txt", "file_data": f"data:text/plain;base64,{PACKED}"},
        {"filename": "b.pdf", "file_data": f"data:application/pdf;base64,{PDF}"},
        {"file_id": "file-1"},
    ]
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AA"}}
    attached = [{"type": "file", "file": each} for each in files]
    asked = read(
        "/openai/deployments/mine/chat/completions",
        messages=[
            {"role": "developer", "content": "Rules."},
            {"role": "user", "content": "First."},
            {"role": "assistant", "content": "Mine."},
            {"role": "user", "content": [text("Second."), picture, *attached]},
            {"role": "assistant", "content": None, "tool_calls": []},
            {"role": "tool", "content": "Result."},
        ],
    )
    assert (asked.model, asked.system, asked.prompt) == ("mine", "Rules.", "Second.")
    assert asked.texts == ("Rules.", "First.", "Second.", "Result.")
    assert asked.documents == (AttachedDocument(text=NOTE, title="a.txt"),)
    assert ([pdf.title for pdf in asked.pdfs], asked.unread) == (["b.pdf"], ("file-1",))


def test_responses():
    file = {"type": "input_file", "filename": "a.md", "file_data": PACKED}
    asked = read(
        "/responses",
        instructions="Rules.",
        input=[
            {"role": "user", "content": [text("Ask.", "input_text"), file]},
            {"type": "reasoning", "summary": []},
            {"type": "function_call", "name": "f", "arguments": "{}"},
            {"type": "function_call_output", "output": "Result."},
        ],
    )
    assert (asked.prompt, asked.texts) == ("Ask.", ("Rules.", "Ask.", "Result."))
    assert asked.documents == (AttachedDocument(text=NOTE, title="a.md"),)


def test_anthropic():
    hit = {"type": "search_result", "source": "u", "title": "Hit", "content": [text("Found.")]}
    sources = [
        {"type": "text", "media_type": "text/plain", "data": NOTE},
        {"type": "content", "content": [text("One."), text("Two.")]},
        {"type": "base64", "media_type": "application/pdf", "data": PDF},
        {"type": "url", "url": "https://example.org/a"},
    ]
    documents = [{"type": "document", "title": s["type"], "source": s} for s in sources]
    asked = read(
        "/v1/messages",
        system=[text("Rules.")],
        messages=[
            {"role": "user", "content": [*documents, text("Ask.")]},
            {"role": "assistant", "content": [text("Mine.")]},
            {"role": "user", "content": [{"type": "tool_result", "content": [text("Got."), hit]}]},
        ],
    )
    assert (asked.prompt, asked.texts) == ("Ask.", ("Rules.", "Ask.", "Got."))
    found = {each.title: each.text for each in asked.documents}
    assert found == {"text": NOTE, "content": "One.\nTwo.", "Hit": "Found."}
    assert ([pdf.title for pdf in asked.pdfs], asked.unread) == (["base64"], ("url",))


def test_gemini():
    packed = base64.urlsafe_b64encode(NOTE.encode()).decode()
    parts = [
        {"inline_data": {"mime_type": "text/plain", "data": packed}},
        {"inlineData": {"mimeType": "image/png", "data": "AA"}},
        {"fileData": {"mimeType": "text/plain", "fileUri": "files/1", "displayName": "Upload"}},
        {"text": "Ask."},
    ]
    result = {"functionResponse": {"name": "f", "response": {"hits": [{"body": "Got."}, 3]}}}
    asked = read(
        "/v1beta/models/g-1.5:streamGenerateContent",
        system_instruction={"parts": {"text": "Rules."}},
        contents=[
            {"parts": parts},
            {"role": "model", "parts": [{"text": "Mine."}]},
            {"role": "user", "parts": [result]},
        ],
    )
    assert (asked.model, asked.stream, asked.prompt) == ("g-1.5", True, "Ask.")
    assert asked.texts == ("Rules.", "Ask.", "Got.")
    assert (asked.documents, asked.unread) == ((AttachedDocument(text=NOTE),), ("Upload",))


@pytest.mark.parametrize("path", ["/completions", "/responses", "/messages", "/m:generateContent"])
@pytest.mark.parametrize(
    "body", [b"", b"[1]", b"\xff", b"[" * 9999, b'{"messages": [1], "input": [1], "contents": 1}']
)
def test_a_request_in_no_format_is_refused(path, body):
    with pytest.raises(UnavailableError, match="not in the provider's format"):
        wire_format_for(path).read_request(path, body)
