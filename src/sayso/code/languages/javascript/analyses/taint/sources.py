"""Taint sources: the expressions and parameters through which outside input enters."""

import re

from tree_sitter import Node

from sayso.code.facts.quality import Channel
from ...parse.syntax import arguments_of, callee_of, field, last_name, text

# As Express, Fastify, Koa, Hono, Next.js, Lambda and the browser spell them.
_MEMBERS: dict[Channel, re.Pattern[str]] = {
    "request": re.compile(
        r"(?:(?:req|request|ctx\.request|c\.req)\.(?:query|params?|body|payload|headers?|cookies|url"
        r"|originalUrl|path|json|formData|text|nextUrl)|req\.(?:get|file\.originalname)"
        r"|ctx\.(?:query|params|headers)|event\.(?:body|queryStringParameters|pathParameters))"
    ),
    "address": re.compile(
        r"(?:window\.|document\.)?location\.(?:hash|search|href)|document\.(?:URL|referrer)"
    ),
    "arguments": re.compile(r"process\.argv"),
    "stdin": re.compile(r"process\.stdin|(?:rl|readline\w*)\.question|window\.prompt"),
    "reply": re.compile(r"axios\.(?:get|post)"),
}
_GLOBALS: dict[str, Channel] = {"fetch": "reply", "prompt": "stdin", "useSearchParams": "address"}
_SOCKET = re.compile(r"(?i)(?:socket|sock|ws|conn|connection|req|request)$")
_NOT_DATA = ("error", "close", "end", "connect", "connection", "disconnect", "open", "response")
_FORM_FIELD = re.compile(r"document\.(?:getElementById|querySelector)\(\)\.value")


def member_channel(path: str) -> Channel | None:
    """Return the channel of a dotted path, such as `req.query`, if it is a source."""
    path = path.replace("?.", ".")
    return next((channel for channel, known in _MEMBERS.items() if known.fullmatch(path)), None)


def global_channel(path: str) -> Channel | None:
    return "stdin" if _FORM_FIELD.fullmatch(path) else _GLOBALS.get(path)


def callback_channel(call: Node) -> Channel | None:
    """Return the channel of the first parameter of this call's callback, if it is a source."""
    callee, given = callee_of(call), arguments_of(call)
    receiver = last_name(field(callee, "object"))
    event = text(given[0]).strip("'\"`") if given else ""
    match last_name(callee):
        case "question":
            return "stdin"
        case "on" if (receiver, event) in (("rl", "line"), ("stdin", "data")):
            return "stdin"
        case "on" if _SOCKET.search(receiver) and event not in _NOT_DATA:
            is_request = receiver.lower().startswith("req")
            return "request" if event == "data" or not is_request else None
    return None
