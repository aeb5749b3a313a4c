"""The taint analysis that the languages share: abstract values and their propagation.

A language supplies its sources, sinks, sanitizers and the propagation through its expressions.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from sayso.code.facts.quality import OUTSIDE, Channel

Node = TypeVar("Node", bound=Hashable)
Position = tuple[int, int]

_MAX_DEPTH = 60
_MAX_TAINTS = 24
_MAX_CALLER_DEPTH = 4
_MAX_TEXT = 2000


class Taint(Struct, frozen=True):
    """A piece of a value that is not a constant, with the source that it came from."""

    channel: Channel
    source: str = ""
    line: int = 0
    prefix: str | None = None
    """The constant text in front of it; None when it is the whole value."""
    parameter: Hashable = None
    """The node that declares it, if it is a parameter."""
    slots: tuple[int | None, ...] = ()
    """Its index in each sequence that holds it, outermost first. None is any index."""


class AbstractValue(Struct, frozen=True):
    """What is known of a value without running the program: its constant text and its taints."""

    text: str = ""
    taints: tuple[Taint, ...] = ()


UNTAINTED = AbstractValue()
UNKNOWN = AbstractValue(taints=(Taint("unknown"),))


def from_source(
    channel: Channel, source: str, line: int, parameter: Hashable = None
) -> AbstractValue:
    """Return a value that comes whole from one source."""
    return AbstractValue(taints=(Taint(channel, source, line, None, parameter),))


def concatenated(values: Iterable[AbstractValue]) -> AbstractValue:
    """Return the value of several strings written one after another."""
    pieces = list(values)
    if not any(piece.text for piece in pieces):
        return union(pieces)
    text = ""
    taints: list[Taint] = []
    for piece in pieces:
        taints += [_with_prefix(text, taint) for taint in piece.taints]
        text = (text + (piece.text or "?" * bool(piece.taints)))[:_MAX_TEXT]
    return AbstractValue(text, _capped(taints))


def union(values: Iterable[AbstractValue]) -> AbstractValue:
    """Return a value that may be any of these."""
    options = list(values)
    text = max((option.text for option in options), key=len, default="")
    return AbstractValue(text, _capped(taint for option in options for taint in option.taints))


def sequence(items: Iterable[AbstractValue], *, in_order: bool = True) -> AbstractValue:
    """Return the value of a list or tuple, with each taint's index."""
    values = []
    for at, item in enumerate(items):
        slot = at if in_order else None
        taints = tuple(replace(taint, slots=(slot, *taint.slots[:3])) for taint in item.taints)
        values.append(AbstractValue(item.text, taints))
    return union(values)


def item_of(value: AbstractValue, index: int | None = None) -> AbstractValue:
    """Return one item of a sequence, so that `sql, values = build()` keeps the two apart."""
    kept = (x for x in value.taints if index is None or x.slots[:1] in ((), (None,), (index,)))
    return AbstractValue(value.text, tuple(replace(taint, slots=taint.slots[1:]) for taint in kept))


def with_arguments(
    value: AbstractValue, argument: Callable[[Taint], AbstractValue | None]
) -> AbstractValue:
    """Replace each parameter's taint by the value that `argument` returns for it."""
    taints: list[Taint] = []
    text = value.text
    for taint in value.taints:
        given = argument(taint) if taint.parameter is not None else None
        if given is None:
            taints.append(taint)
        elif taint.prefix is None:
            taints += [replace(inner, slots=taint.slots + inner.slots) for inner in given.taints]
            text = max(text, given.text, key=len)
        else:
            built = (_with_prefix(taint.prefix, inner) for inner in given.taints)
            taints += [replace(each, slots=taint.slots) for each in built]
    return AbstractValue(text, _capped(taints))


def _with_prefix(text: str, taint: Taint) -> Taint:
    prefix = (text + (taint.prefix or ""))[-_MAX_TEXT:]
    return Taint(taint.channel, taint.source, taint.line, prefix, taint.parameter)


def _capped(taints: Iterable[Taint]) -> tuple[Taint, ...]:
    distinct = sorted(dict.fromkeys(taints), key=lambda taint: taint.channel not in OUTSIDE)
    return tuple(distinct[:_MAX_TAINTS])


class VariableWrite(Struct, Generic[Node], frozen=True):
    """One place that gives a variable a value."""

    value: Node
    at: Position
    kills_until: Position | None = None
    """The end of the block in which it replaces earlier values. None if it only adds to them."""


def reaching_definitions(bindings: Sequence[VariableWrite[Node]], use: Position) -> list[Node]:
    """Return the values that a variable may have at a position."""
    earlier = [each for each in bindings if each.at <= use]
    hiding = [each.at for each in earlier if each.kills_until and use <= each.kills_until]
    first = max(hiding, default=(0, 0))
    return [each.value for each in earlier if each.at >= first]


class TaintAnalysis(ABC, Generic[Node]):
    """Propagates taint backwards from a sink, on demand.

    What it cannot follow is `UNKNOWN`, so that outside input is reported only where it is proved.
    """

    def __init__(self) -> None:
        self._values: dict[Node, AbstractValue] = {}
        self._depth = 0

    def value(self, node: Node) -> AbstractValue:
        """Return the node's value, in terms of the parameters of the function that holds it."""
        if node not in self._values:
            if self._depth >= _MAX_DEPTH:
                return UNKNOWN
            self._values[node] = UNTAINTED  # What a cycle sees of itself.
            self._depth += 1
            self._values[node] = self._evaluate(node)
            self._depth -= 1
        return self._values[node]

    def value_with_callers(self, node: Node) -> AbstractValue:
        """Return the node's value, with the taints that the file's own calls pass in."""
        found = latest = self.value(node)
        for _ in range(_MAX_CALLER_DEPTH):
            if all(taint.parameter is None for taint in latest.taints):
                break
            latest = with_arguments(latest, self._passed)
            worse = (taint for taint in latest.taints if _is_worse(taint, found))
            found = union([found, AbstractValue(latest.text, tuple(worse))])
        return found

    def _passed(self, taint: Taint) -> AbstractValue:
        return union(map(self.value, self._arguments_for(taint.parameter)))

    @abstractmethod
    def _evaluate(self, node: Node) -> AbstractValue: ...

    @abstractmethod
    def _arguments_for(self, parameter: Hashable) -> Iterable[Node]: ...


def _is_worse(taint: Taint, known: AbstractValue) -> bool:
    """Whether a caller's taint adds a risk: it is outside input, or built into a string."""
    is_built = taint.prefix is not None and all(each.prefix is None for each in known.taints)
    return taint.channel in OUTSIDE or is_built
