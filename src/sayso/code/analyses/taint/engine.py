"""Follows a value back to where it came from. Each language says how its expressions work."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from sayso.code.facts.quality import OUTSIDE, Channel

Node = TypeVar("Node", bound=Hashable)
Position = tuple[int, int]

_DEEPEST = 60
_MAX_PARTS = 24
_MAX_CALLERS_UP = 4
_TEXT_KEPT = 2000


class Part(Struct, frozen=True):
    """A piece of a value that the program's text does not fix."""

    channel: Channel
    source: str = ""
    line: int = 0
    before: str | None = None
    """The fixed text in front of it; None when it is the whole value."""
    parameter: Hashable = None
    """The node that declares it, if it is a parameter."""
    slots: tuple[int | None, ...] = ()
    """Its index in each sequence that holds it, outermost first. None is any index."""


class Value(Struct, frozen=True):
    text: str = ""
    """All of it that is fixed."""
    parts: tuple[Part, ...] = ()


HARMLESS = Value()
UNKNOWN = Value(parts=(Part("unknown"),))


def coming_from(channel: Channel, source: str, line: int, parameter: Hashable = None) -> Value:
    return Value(parts=(Part(channel, source, line, None, parameter),))


def joined(values: Iterable[Value]) -> Value:
    """The values written one after another."""
    pieces = list(values)
    if not any(piece.text for piece in pieces):
        return either(pieces)
    text = ""
    parts: list[Part] = []
    for piece in pieces:
        parts += [_behind(text, part) for part in piece.parts]
        text = (text + (piece.text or "?" * bool(piece.parts)))[:_TEXT_KEPT]
    return Value(text, _fewest(parts))


def either(values: Iterable[Value]) -> Value:
    options = list(values)
    text = max((option.text for option in options), key=len, default="")
    return Value(text, _fewest(part for option in options for part in option.parts))


def sequence(items: Iterable[Value], *, in_order: bool = True) -> Value:
    return either(
        Value(
            item.text,
            tuple(
                replace(part, slots=(at if in_order else None, *part.slots[:3]))
                for part in item.parts
            ),
        )
        for at, item in enumerate(items)
    )


def item_of(value: Value, index: int | None = None) -> Value:
    """One item of a sequence, so that `sql, values = build()` keeps the two apart."""
    kept = (
        part for part in value.parts if index is None or part.slots[:1] in ((), (None,), (index,))
    )
    return Value(value.text, tuple(replace(part, slots=part.slots[1:]) for part in kept))


def with_arguments(value: Value, argument: Callable[[Part], Value | None]) -> Value:
    """The value, with each parameter replaced by what `argument` gives for it."""
    parts: list[Part] = []
    text = value.text
    for part in value.parts:
        given = argument(part) if part.parameter is not None else None
        if given is None:
            parts.append(part)
        elif part.before is None:
            parts += [replace(inner, slots=part.slots + inner.slots) for inner in given.parts]
            text = max(text, given.text, key=len)
        else:
            parts += [
                replace(_behind(part.before, inner), slots=part.slots) for inner in given.parts
            ]
    return Value(text, _fewest(parts))


def _behind(text: str, part: Part) -> Part:
    before = (text + (part.before or ""))[-_TEXT_KEPT:]
    return Part(part.channel, part.source, part.line, before, part.parameter)


def _fewest(parts: Iterable[Part]) -> tuple[Part, ...]:
    distinct = sorted(dict.fromkeys(parts), key=lambda part: part.channel not in OUTSIDE)
    return tuple(distinct[:_MAX_PARTS])


class Binding(Struct, Generic[Node], frozen=True):
    """One place that gives a variable a value."""

    value: Node
    at: Position
    holds_to: Position | None = None
    """The end of the block through which it hides earlier values. None if it only adds to them."""


def reaching(bindings: Sequence[Binding[Node]], use: Position) -> list[Node]:
    """The values that a variable may have at a place."""
    earlier = [each for each in bindings if each.at <= use]
    hiding = [each.at for each in earlier if each.holds_to and use <= each.holds_to]
    first = max(hiding, default=(0, 0))
    return [each.value for each in earlier if each.at >= first]


class Tracer(ABC, Generic[Node]):
    """Where it cannot tell, the answer is `unknown`: outside input is only ever proved."""

    def __init__(self) -> None:
        self._values: dict[Node, Value] = {}
        self._depth = 0

    def value(self, node: Node) -> Value:
        """In terms of the parameters of the function that holds the node."""
        if node not in self._values:
            if self._depth >= _DEEPEST:
                return UNKNOWN
            self._values[node] = HARMLESS  # What a cycle sees of itself.
            self._depth += 1
            self._values[node] = self._evaluate(node)
            self._depth -= 1
        return self._values[node]

    def value_with_callers(self, node: Node) -> Value:
        """Also with the outside input that the file's own calls pass for those parameters."""
        found = latest = self.value(node)
        for _ in range(_MAX_CALLERS_UP):
            if all(part.parameter is None for part in latest.parts):
                break
            latest = with_arguments(latest, self._passed)
            telling = (part for part in latest.parts if _tells_more(part, found))
            found = either([found, Value(latest.text, tuple(telling))])
        return found

    def _passed(self, part: Part) -> Value:
        return either(map(self.value, self._arguments_for(part.parameter)))

    @abstractmethod
    def _evaluate(self, node: Node) -> Value: ...

    @abstractmethod
    def _arguments_for(self, parameter: Hashable) -> Iterable[Node]: ...


def _tells_more(part: Part, known: Value) -> bool:
    """A helper that runs whatever it is given is only as safe as the strings built for it."""
    is_built = part.before is not None and all(each.before is None for each in known.parts)
    return part.channel in OUTSIDE or is_built
