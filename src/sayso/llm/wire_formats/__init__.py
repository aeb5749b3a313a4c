"""The providers' wire formats, one a module. Nothing here does I/O."""

from urllib.parse import unquote

from sayso.llm.wire_formats.anthropic import AnthropicMessages
from sayso.llm.wire_formats.bedrock import BedrockConverse
from sayso.llm.wire_formats.gemini import Gemini
from sayso.llm.wire_formats.gemini_interactions import GeminiInteractions
from sayso.llm.wire_formats.interface import ClientWireFormat, WireFormat
from sayso.llm.wire_formats.ollama import Ollama
from sayso.llm.wire_formats.openai_chat import OpenAiChat
from sayso.llm.wire_formats.openai_responses import OpenAiResponses
from sayso.llm.wire_formats.parsed_request import ParsedRequest, Pdf

__all__ = ["CLIENT_FORMATS", "ParsedRequest", "Pdf", "WireFormat", "wire_format_for"]

CLIENT_FORMATS: dict[str, ClientWireFormat] = {
    each.name: each for each in (OpenAiChat(), OpenAiResponses(), AnthropicMessages(), Gemini())
}
_ALL_FORMATS = (*CLIENT_FORMATS.values(), GeminiInteractions(), Ollama(), BedrockConverse())


def wire_format_for(path: str) -> WireFormat | None:
    """Return the format of a POST to this path, or None if it is not a completion request."""
    bare = "/" + unquote(path.partition("?")[0]).strip("/")
    return next((each for each in _ALL_FORMATS if each.paths.search(bare)), None)
