"""The providers' wire formats, one a module. Nothing here does I/O."""

from urllib.parse import unquote

from sayso.llm.wire_formats.anthropic import AnthropicMessages
from sayso.llm.wire_formats.bedrock import BedrockConverse
from sayso.llm.wire_formats.gemini import Gemini
from sayso.llm.wire_formats.gemini_interactions import GeminiInteractions
from sayso.llm.wire_formats.interface import ClientDialect, Dialect
from sayso.llm.wire_formats.ollama import Ollama
from sayso.llm.wire_formats.openai_chat import OpenAiChat
from sayso.llm.wire_formats.openai_responses import OpenAiResponses
from sayso.llm.wire_formats.parsed_request import Asked, Document, Pdf

__all__ = ["DIALECTS", "Asked", "Dialect", "Document", "Pdf", "dialect_for"]

DIALECTS: dict[str, ClientDialect] = {
    each.name: each for each in (OpenAiChat(), OpenAiResponses(), AnthropicMessages(), Gemini())
}
_ALL_FORMATS = (*DIALECTS.values(), GeminiInteractions(), Ollama(), BedrockConverse())


def dialect_for(path: str) -> Dialect | None:
    """Return the format of a POST to this path, or None if it is not a completion request."""
    bare = "/" + unquote(path.partition("?")[0]).strip("/")
    return next((each for each in _ALL_FORMATS if each.paths.search(bare)), None)
