"""Resolves a model's name to a server, a wire format and a key."""

import os
import re
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import replace

from sayso.core.errors import InputError
from sayso.core.llm import Api, LlmSettings
from sayso.core.spelling import did_you_mean


class ProviderConfig(Struct, frozen=True):
    name: str
    url: str
    api: Api = "openai"
    url_variable: str | None = None
    key_variables: tuple[str, ...] = ()
    needs_key: bool = False

    def key(self) -> str | None:
        """Read the key from the environment on each call, so that no object stores it."""
        for variable in self.key_variables:
            if key := os.environ.get(variable, "").strip():
                if not re.fullmatch(r"[!-~]+", key):
                    raise InputError(f"{variable} holds a space or a character that no key has")
                return key
        return None


def _built_in(
    name: str, url: str, url_variable: str, *keys: str, api: Api = "openai"
) -> ProviderConfig:
    return ProviderConfig(name, url, api, url_variable, keys, needs_key=url.startswith("https:"))


BUILT_IN = (
    _built_in("openai", "https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    _built_in(
        "anthropic",
        "https://api.anthropic.com",
        "ANTHROPIC_BASE_URL",
        "ANTHROPIC_API_KEY",
        api="anthropic",
    ),
    _built_in(
        "gemini",
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        "GOOGLE_API_KEY",  # In the order of Google's own client.
        "GEMINI_API_KEY",
        api="gemini",
    ),
    _built_in("mistral", "https://api.mistral.ai/v1", "MISTRAL_BASE_URL", "MISTRAL_API_KEY"),
    _built_in("ollama", "http://127.0.0.1:11434/v1", "OLLAMA_HOST", "OLLAMA_API_KEY"),
    _built_in("vllm", "http://127.0.0.1:8000/v1", "VLLM_BASE_URL", "VLLM_API_KEY"),
    _built_in("llamacpp", "http://127.0.0.1:8080/v1", "LLAMACPP_BASE_URL", "LLAMA_API_KEY"),
)

_FAMILIES = {
    # gpt-oss is open, and OpenAI does not serve it.
    "openai": r"gpt-(?!oss)[^:]+|chatgpt-[^:]+|o\d+(-[^:]+)?|ft:(gpt-|o\d).+",
    "anthropic": r"claude-[^:]+",
    "gemini": r"gemini-[^:]+",
    "mistral": r"(mistral|ministral|magistral|codestral|devstral|open-mi[sx]tral)-[^:]+",
}
_OLLAMA_PORT = 11434


def resolve(name: str, settings: LlmSettings) -> tuple[ProviderConfig, str]:
    """Return the provider, and its own name for the model."""
    name = name.strip()
    providers = _providers(settings)
    prefix, colon, model = name.partition(":")
    if colon and _normalised(prefix) in providers:
        if not model:
            raise InputError(f"`{name}` names no model; write it as {prefix}:MODEL")
        return _with_env_url(providers[_normalised(prefix)]), model
    for family, pattern in _FAMILIES.items():
        if re.fullmatch(pattern, name):
            return _with_env_url(providers[family]), name
    hint = did_you_mean(prefix, providers) if colon else ""
    raise InputError(
        f"cannot tell who serves the model `{name}`; write PROVIDER:MODEL, "
        f"with one of {', '.join(providers)}{hint}"
    )


def _normalised(name: str) -> str:
    """Normalise a provider's name. Config files turn dashes into underscores."""
    return name.lower().replace("_", "-")


def _providers(settings: LlmSettings) -> dict[str, ProviderConfig]:
    providers = {each.name: each for each in BUILT_IN}
    for name, own in settings.providers.items():
        known = providers.get(_normalised(name)) or ProviderConfig(_normalised(name), "")
        providers[known.name] = replace(
            known,
            url=own.url or known.url,
            api=own.api or known.api,
            key_variables=(own.key_variable,) if own.key_variable else known.key_variables,
            needs_key=bool(own.key_variable) or (known.needs_key and not own.url),
        )
    return providers


def _with_env_url(provider: ProviderConfig) -> ProviderConfig:
    """Apply and validate the address from the provider's variable. A custom one needs no key."""
    origin = f"`llm.providers.{provider.name}.url`"
    if override := os.environ.get(provider.url_variable or "", "").strip():
        origin = str(provider.url_variable)
        needs_key = provider.needs_key and override.rstrip("/") == provider.url
        provider = replace(provider, url=override, needs_key=needs_key)
    try:
        if origin == "OLLAMA_HOST":
            provider = replace(provider, url=_ollama_url(override))
        parts = urlsplit(provider.url)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:  # The value is not shown, as it may hold a password.
        raise InputError(f"{origin} must be an address that starts with http:// or https://")
    if provider.api.startswith("openai") and not parts.path.strip("/"):
        provider = replace(provider, url=parts._replace(path="/v1").geturl())
    return provider


def _ollama_url(host: str) -> str:
    """Turn OLLAMA_HOST into a URL. It may lack the scheme, host or port, or be a bind address."""
    if "://" not in host:
        parts = urlsplit(f"http://{host}")
        port = "" if parts.port else f":{_OLLAMA_PORT}"
        host = f"http://{'' if parts.hostname else '127.0.0.1'}{parts.netloc}{port}{parts.path}"
    host = host.replace("//0.0.0.0", "//127.0.0.1").replace("//[::]", "//[::1]")
    return host.rstrip("/").removesuffix("/v1") + "/v1"
