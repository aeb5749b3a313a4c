"""The providers' wire formats, one a module. Nothing here does I/O."""

from urllib.parse import unquote

from sayso.llm.dialects.anthropic import AnthropicMessages
from sayso.llm.dialects.asked import Asked, Document, Pdf
from sayso.llm.dialects.bedrock import BedrockConverse
from sayso.llm.dialects.gemini import Gemini
from sayso.llm.dialects.gemini_interactions import GeminiInteractions
from sayso.llm.dialects.interface import ClientDialect, Dialect
from sayso.llm.dialects.ollama import Ollama
from sayso.llm.dialects.openai_chat import OpenAiChat
from sayso.llm.dialects.openai_responses import OpenAiResponses

__all__ = ["DIALECTS", "Asked", "Dialect", "Document", "Pdf", "dialect_for"]

DIALECTS: dict[str, ClientDialect] = {
    each.name: each for each in (OpenAiChat(), OpenAiResponses(), AnthropicMessages(), Gemini())
}
_READ = (*DIALECTS.values(), GeminiInteractions(), Ollama(), BedrockConverse())


def dialect_for(path: str) -> Dialect | None:
    """The format of a POST to this path, or None when it asks no model for an answer."""
    bare = "/" + unquote(path.partition("?")[0]).strip("/")
    return next((each for each in _READ if each.paths.search(bare)), None)
