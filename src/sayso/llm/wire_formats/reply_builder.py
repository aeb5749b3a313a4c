"""Builds a reply from its streamed pieces."""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from sayso.llm.interface import Finish, Reply, TokenLogprob, ToolCall
from sayso.llm.wire_formats.body import Json, fix_surrogates

_UNKNOWN_LOGPROB = -9999.0
"""OpenAI's placeholder for an unknown log-probability."""
_REASONING = re.compile(r"\s*<(think|thinking)>.*?(?:(</\1>)\s*|\Z)", re.DOTALL)


@dataclass
class ToolCallBuilder:
    id: str | None = None
    name: str = ""
    arguments: list[str] = field(default_factory=list)

    def add(self, arguments: Any) -> None:
        if isinstance(arguments, str):
            self.arguments.append(arguments)
        elif arguments is not None:
            self.arguments.append(json.dumps(arguments, ensure_ascii=False))


@dataclass
class ReplyBuilder:
    text: list[str] = field(default_factory=list)
    calls: list[ToolCallBuilder] = field(default_factory=list)
    tokens: list[TokenLogprob] = field(default_factory=list)
    finish: Finish | None = None
    reasoned: bool = False

    def new_paragraph(self) -> None:
        """Start a paragraph, so that text after a tool call does not join an earlier fence."""
        if any(self.text) and not self.text[-1].endswith("\n\n"):
            self.text.append("\n\n")

    def call(self, id_: str | None, name: str, arguments: Any) -> ToolCallBuilder:
        self.calls.append(ToolCallBuilder(id_, name))
        self.calls[-1].add(arguments)
        return self.calls[-1]

    def add_tokens(self, entries: Iterable[Json] | None, value: str = "logprob") -> None:
        for entry in entries or ():
            logprob, encoded = entry.get(value), entry.get("bytes")
            if logprob is None or not math.isfinite(logprob):
                logprob = _UNKNOWN_LOGPROB
            token = fix_surrogates(entry.get("token") or "")
            data = tuple(bytes(list(encoded))) if encoded else None
            self.tokens.append(TokenLogprob(token, logprob, data))

    def reply(self, model: str | None, tokens_in: int | None, tokens_out: int | None) -> Reply:
        text, finish = fix_surrogates("".join(self.text)), self.finish or "other"
        reasoning = _REASONING.match(text)
        # An unclosed reasoning block was either cut off, or is the whole answer.
        if reasoning and (reasoning[2] or finish == "length"):
            text = text[reasoning.end() :]
        reasoned = self.reasoned or reasoning is not None
        calls = tuple(
            ToolCall(
                id=each.id and fix_surrogates(each.id),
                name=fix_surrogates(each.name),
                arguments=fix_surrogates("".join(each.arguments)),
            )
            for each in self.calls
        )
        tokens = tuple(self.tokens) or None
        return Reply(
            text=text,
            model=model and fix_surrogates(model),
            finish="tool_call" if calls and finish == "stop" else finish,
            tool_calls=calls,
            input_tokens=tokens_in,
            output_tokens=tokens_out,
            logprobs=tokens_of(text, tokens) if reasoned else tokens,
            reasoned=reasoned,
        )


def tokens_of(
    answer: str, tokens: tuple[TokenLogprob, ...] | None
) -> tuple[TokenLogprob, ...] | None:
    """Return the tokens of the answer, without those of the reasoning before it."""
    if not answer or not tokens:
        return None
    encoded = [bytes(each.bytes) if each.bytes else each.token.encode() for each in tokens]
    to_skip = b"".join(encoded).rfind(answer.encode())
    for at, data in enumerate(encoded if to_skip >= 0 else ()):
        if to_skip < len(data):
            rest = data[to_skip:]
            first = TokenLogprob(rest.decode(errors="replace"), tokens[at].logprob, tuple(rest))
            return (first if to_skip else tokens[at], *tokens[at + 1 :])
        to_skip -= len(data)
    return None
