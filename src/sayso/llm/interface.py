"""The interface of a language model, whichever provider serves it."""

from typing import Literal, Protocol

from msgspec import Struct

Finish = Literal["stop", "length", "refusal", "tool_call", "other"]


class Message(Struct, frozen=True):
    role: Literal["system", "user", "assistant"]
    text: str


class ModelRequest(Struct, frozen=True, kw_only=True):
    messages: tuple[Message, ...]
    max_tokens: int = 1024
    """For the answer. A reasoning model gets room for its reasoning on top."""
    temperature: float | None = None
    """Left out for a model that takes none."""
    logprobs: bool = False
    sample: int = 0
    """Distinguishes repeats of one request, so that each is sent and cached separately."""


class TokenLogprob(Struct, frozen=True):
    token: str
    logprob: float
    bytes: tuple[int, ...] | None = None


class ToolCall(Struct, frozen=True, kw_only=True):
    id: str | None
    name: str
    arguments: str
    """As the model wrote them: JSON, or free text for a tool that takes that."""


class Reply(Struct, frozen=True, kw_only=True):
    text: str
    """Without the model's reasoning."""
    model: str | None = None
    finish: Finish = "stop"
    tool_calls: tuple[ToolCall, ...] = ()
    input_tokens: int | None = None
    output_tokens: int | None = None
    logprobs: tuple[TokenLogprob, ...] | None = None
    """`Case.logprobs` takes them after `msgspec.to_builtins`."""
    reasoned: bool = False
    """The model thought before it answered."""
    cached: bool = False


class Model(Protocol):
    """A language model. It is thread-safe."""

    name: str
    """The provider's own name for it."""
    provider: str

    @property
    def takes_temperature(self) -> bool:
        """Whether the model accepts a temperature. It turns false once the server rejects one."""
        ...

    def ask(self, request: ModelRequest) -> Reply:
        """Send the request. Raises UnavailableError, or InputError if no call can work."""
        ...

    def forget(self, request: ModelRequest) -> None:
        """Drop a cached reply that proved useless, so that the next call asks again."""
        ...

    def close(self) -> None: ...
