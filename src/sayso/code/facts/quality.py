"""Facts about security, error handling and unfinished work, in any language."""

from typing import Literal

from msgspec import Struct

from sayso.core.report import Location, Severity

Interpreter = Literal["code", "shell", "sql", "html", "objects"]
"""What a sink makes of the text that it is given."""

Channel = Literal[
    "request", "address", "stdin", "arguments", "options", "reply", "parameter", "unknown"
]
"""Where a value comes from. `address` is a page's own, `stdin` is whatever the program's user
types, `options` are arguments that a parser declares, and a `reply`
is from a server that the program chose."""

OUTSIDE: tuple[Channel, ...] = ("request", "address", "stdin", "arguments", "options", "reply")

Operation = Literal["parsing", "reading a file", "a request"]


class Injection(Struct, frozen=True, kw_only=True):
    """A value that is not a constant reaches a call that interprets it."""

    interpreter: Interpreter
    sink: str
    location: Location
    channel: Channel
    source: str
    source_line: int
    before: str | None
    """The fixed text in front of the value; None when the value is passed whole."""
    in_test: bool
    is_seen_to_run: bool = True
    has_namespace: bool = False
    """The call names the variables that the code may see, as a console does."""


class Secret(Struct, frozen=True):
    what: str
    location: Location
    by_format: bool
    """It has the shape that its issuer gives it, and is not judged by its variable's name."""


class DisabledTls(Struct, frozen=True):
    location: Location


class LintResult(Struct, frozen=True, kw_only=True):
    """A result of one of ruff's rules, or of one of our own patterns."""

    topic: Literal["weakness", "bug", "unused"]
    message: str
    location: Location
    by: str


class Unhandled(Struct, frozen=True):
    operation: Operation
    call: str
    location: Location


class Swallowed(Struct, frozen=True):
    location: Location


class Stub(Struct, frozen=True):
    name: str
    location: Location
    admission: str | None
    """The comment or error message which says that the work is yet to be done."""
    is_example: bool = False
    """An answer invites its reader to fill it in, and the prompt did not ask for it."""


class Elision(Struct, frozen=True, kw_only=True):
    """A comment that stands in for code."""

    location: Location
    in_answer: bool
    asked_for_all: bool


class Truncation(Struct, frozen=True):
    location: Location
    signs: tuple[str, ...]
    certain: bool


class Repetition(Struct, frozen=True, kw_only=True):
    location: Location
    unit: str
    """What is repeated: `a line`, `3 lines` or `a phrase`."""
    times: int
    to_the_end: bool


class AssertionlessTest(Struct, frozen=True):
    name: str
    location: Location
    does: Literal["nothing", "tautology", "discards", "calls"]


class ToolResult(Struct, frozen=True, kw_only=True):
    tool: str
    check: str
    message: str
    location: Location
    level: Literal["error", "warning", "note"]
    about_security: bool
    severity: Severity | None
    """What the user's settings make of this level."""
    help_url: str | None
