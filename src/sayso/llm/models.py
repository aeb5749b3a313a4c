"""The HTTP client for a model."""

import hashlib
import json
import re
import threading
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import asdict, replace

from sayso.core.cache import Cache
from sayso.core.errors import InputError, OfflineError, SaysoError, UnavailableError
from sayso.core.http import Http, Response, host_of
from sayso.core.settings import Settings
from sayso.llm.capabilities import (
    REASONING_TOKENS,
    Capabilities,
    after_rejection,
    call_for,
    guess_capabilities,
)
from sayso.llm.interface import Model, ModelRequest, Reply
from sayso.llm.providers import ProviderConfig, resolve
from sayso.llm.wire_formats import CLIENT_FORMATS
from sayso.llm.wire_formats.body import error_message, fix_surrogates, one_line
from sayso.llm.wire_formats.interface import WireRequest
from sayso.llm.wire_formats.reply_builder import tokens_of

_SECTION = "replies"
_ATTEMPTS = 4
_ADJUSTMENTS = 8
_MIN_CONTEXT = 1000
_END_OF_REASONING = re.compile(r"^</think>\s*", re.MULTILINE)
# Gemini answers a bad key with 400, and Anthropic an empty account.
_BAD_KEY = re.compile(rb"API_KEY_INVALID|API key (not valid|expired)")
_NO_CREDIT = re.compile(rb"insufficient_quota|credit balance is too low")


def open_model(name: str, settings: Settings, cache: Cache) -> Model:
    """Return a client without sending anything. Raises InputError for a bad name or key."""
    provider, model = resolve(name, settings.llm)
    if provider.key() is None and provider.needs_key and not settings.offline:
        raise InputError(f"the model {name} needs a key: set {' or '.join(provider.key_variables)}")
    return _HttpModel(provider, model, settings, cache if settings.llm.cache else None)


def open_judge(user: str, settings: Settings, cache: Cache) -> Model:
    """Return the model that is configured as the judge. `user` names the feature that needs it."""
    if not settings.llm.judge:
        raise InputError(
            f"{user} needs a model: set `judge` under [llm] in your own sayso.toml, "
            "or SAYSO_LLM=judge=NAME"
        )
    return open_model(settings.llm.judge, settings, cache)


class _HttpModel:
    def __init__(
        self, provider: ProviderConfig, model: str, settings: Settings, cache: Cache | None
    ) -> None:
        self.name = model
        self.provider = provider.name
        self._server = provider
        self._key = provider.key()
        self._wire_format = CLIENT_FORMATS[provider.api]
        self._http = Http(settings.llm.timeout, settings.offline)
        self._url = urlsplit(self._http.extract_credentials(provider.url))
        self._cache = cache
        self._slots = threading.BoundedSemaphore(settings.llm.concurrency)
        self._capabilities = guess_capabilities(model)

    @property
    def takes_temperature(self) -> bool:
        return self._capabilities.temperature

    def ask(self, request: ModelRequest) -> Reply:
        key = self._cache_key(request)
        if self._cache and (cached := self._cache.get(_SECTION, key, tuple[Reply, bool])):
            reply, was_temperature_refused = cached
            if was_temperature_refused:
                self._capabilities = replace(self._capabilities, temperature=False)
            return replace(reply, cached=True)
        if self._http.offline:
            raise OfflineError(
                f"the reply of {self.name} is not in the cache, and sayso is offline"
            )
        try:
            with self._slots:
                reply = _validated(self._negotiate(request), request)
        except SaysoError as error:
            raise type(error)(f"{self.provider}:{self.name}: {self._masked(str(error))}") from None
        if self._cache and (reply.text.strip() or reply.tool_calls):
            self._cache.put(_SECTION, key, (reply, not self.takes_temperature))
        return reply

    def forget(self, request: ModelRequest) -> None:
        if self._cache:
            self._cache.discard(_SECTION, self._cache_key(request))

    def close(self) -> None:
        self._http.close()

    def _cache_key(self, request: ModelRequest) -> str:
        place = self._url.netloc, self._url.path.rstrip("/"), self._wire_format.name, self.name
        temperature = None if request.temperature is None else float(request.temperature)
        encoded = _encoded((place, replace(request, temperature=temperature)))
        return hashlib.sha256(encoded).hexdigest()

    def _negotiate(self, request: ModelRequest) -> Reply:
        """Send the request, and retry without each parameter that the server rejects."""
        capabilities = self._capabilities
        for _ in range(_ADJUSTMENTS):
            call = call_for(self.name, request, capabilities)
            response = self._post(call)
            adjusted: Capabilities | None
            if response.status == 200:
                reply = self._read(response, call)
                ran_out = reply.reasoned and reply.finish == "length"
                if not ran_out or capabilities.reasoning_tokens is not None:
                    self._remember(capabilities)
                    return reply
                adjusted = replace(capabilities, reasoning_tokens=REASONING_TOKENS)
            else:
                message = self._masked(error_message(response.body))
                is_refusal = response.status in (400, 403, 422)
                adjusted = after_rejection(capabilities, call, message) if is_refusal else None
            if adjusted is None:
                break
            capabilities = adjusted
        raise self._error_for(response)

    def _read(self, response: Response, call: WireRequest) -> Reply:
        reply = self._wire_format.read_replies(response.body)[0]
        # In this format, llama.cpp calls an answer complete even when the limit cut it off.
        is_cut = self._server.api == "openai-responses" and reply.output_tokens == call.max_tokens
        return replace(reply, finish="length") if is_cut and reply.finish == "stop" else reply

    def _remember(self, learnt: Capabilities) -> None:
        """Merge what this call learnt, without undoing what a concurrent call has learnt."""
        first = asdict(guess_capabilities(self.name))
        changed = {name: value for name, value in asdict(learnt).items() if value != first[name]}
        self._capabilities = replace(self._capabilities, **changed)

    def _post(self, call: WireRequest) -> Response:
        path, body = self._wire_format.write_request(call)
        base = self._url.path.rstrip("/")
        if base.endswith(version := "/" + path.split("/")[1]):  # The user gave /v1 too.
            base = base.removesuffix(version)
        url = self._url._replace(path=base + path).geturl()
        headers = {"Content-Type": "application/json", **self._wire_format.headers(self._key)}
        return self._http.post(url, _encoded(body), headers, attempts=_ATTEMPTS)

    def _error_for(self, response: Response) -> SaysoError:
        message = one_line(self._masked(error_message(response.body)))
        summary = f"{host_of(response.url)} answered {response.status}{message and ': '}{message}"
        if response.status == 401 or _BAD_KEY.search(response.body):
            variables = " or ".join(self._server.key_variables)
            advice = f"check {variables}" if variables else "give the provider a `key_variable`"
            return InputError(f"{summary} ({advice})")
        is_permanent = response.status in (402, 404, 405) or _NO_CREDIT.search(response.body)
        return InputError(summary) if is_permanent else UnavailableError(summary)

    def _masked(self, message: str) -> str:
        """Mask the key, which servers quote in errors. A very short key is only a placeholder."""
        is_secret = self._key is not None and len(self._key) >= 8
        return message.replace(str(self._key), "[key]") if is_secret else message


def _encoded(value: object) -> bytes:
    return fix_surrogates(json.dumps(msgspec.to_builtins(value), ensure_ascii=False)).encode()


def _validated(reply: Reply, request: ModelRequest) -> Reply:
    # Some chat templates add `<think>` themselves, so the reply has only the closing tag.
    end = _END_OF_REASONING.search(reply.text)
    if end and not re.search("```|<think>", reply.text[: end.start()]):
        text = reply.text[end.end() :]
        reply = replace(reply, text=text, logprobs=tokens_of(text, reply.logprobs), reasoned=True)
    if reply.text.lstrip().startswith("<think>"):
        raise UnavailableError("it stopped in the middle of its reasoning")
    if reply.finish == "length" and not reply.text.strip():
        raise UnavailableError("it reached the limit of tokens before it answered")
    # Ollama drops what does not fit its context, and only the count of tokens shows it.
    words = sum(word.isalpha() for each in request.messages for word in each.text.split())
    if _MIN_CONTEXT <= (reply.input_tokens or 0) < words:
        raise UnavailableError(
            f"it read only {reply.input_tokens:,} tokens of a prompt of over {words:,} words; "
            "give the server a longer context"
        )
    return reply
