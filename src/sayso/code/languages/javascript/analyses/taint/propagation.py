"""Taint propagation: how values pass through expressions, variables and calls."""

import re
from collections.abc import Hashable, Iterator

from tree_sitter import Node

from sayso.code.analyses.taint.engine import (
    UNKNOWN,
    UNTAINTED,
    AbstractValue,
    Taint,
    TaintAnalysis,
    concatenated,
    from_source,
    item_of,
    sequence,
    union,
    with_arguments,
)
from sayso.code.facts.quality import Channel
from ...parse.deadline import check_deadline
from ...parse.functions import call_taking, enclosing_function
from ...parse.syntax import (
    FUNCTIONS,
    TRANSPARENT,
    arguments_of,
    callee_of,
    field,
    last_name,
    parts,
    text,
)
from ..qualified_names import qualified_name
from ..script import Script
from ..variables import Assigned
from . import sources
from .sanitizers import Sanitizers

_PROPAGATES_RECEIVER = frozenset(
    "trim trimStart trimEnd toLowerCase toUpperCase toString slice substring substr split join "
    "at get getAll json text pop shift".split()
)
_PROPAGATES_ARGUMENT = frozenset(
    "String decodeURI decodeURIComponent unescape atob from parse URL URLSearchParams basename "
    "resolve normalize keys values entries".split()
)
_FORWARDING = TRANSPARENT | {"template_substitution", "subscript_expression", "spread_element"}
_PLAIN_PARSERS = ("JSON", "url", "qs", "querystring")
_PASSES_ITEMS_TO_CALLBACK = ("map", "forEach", "flatMap", "then")
_SANITIZER = re.compile(
    r"(?i)^(?:number|boolean|parseInt|parseFloat|toFixed|floor|round|now|encode\w*|esc)$"
    r"|(?<!un)(?:quote|escape)|saniti[sz]e|purify"
)
_HAND_WRITTEN_SANITIZER = re.compile(r"['\"<;&|]|\[\^|\\[DW]")
_CAN_BE_TESTED = ("identifier", "member_expression", "subscript_expression")
_LITERALS = ("number", "true", "false", "null", "undefined", "regex", "update_expression")
_MAX_PATH_LENGTH = 80


class ScriptTaintAnalysis(TaintAnalysis[Node]):
    def __init__(self, script: Script) -> None:
        super().__init__()
        self._script = script
        self._variables = script.variables
        self._sanitizers = Sanitizers(script)

    def _evaluate(self, node: Node) -> AbstractValue:
        check_deadline()
        if assigned := self._variables.assigned.get(node):
            return self._assigned(node, assigned)
        value = self._propagate(node)
        return AbstractValue(value.text) if value.taints and self._is_sanitized(node) else value

    def _propagate(self, node: Node) -> AbstractValue:
        inner = parts(node)
        match node.type:
            case "string":
                return AbstractValue(text(node)[1:-1])
            case "string_fragment" | "escape_sequence":
                return AbstractValue(text(node))
            case "template_string":
                return concatenated(map(self.value, inner))
            case "identifier" | "shorthand_property_identifier":
                if (values := self._variables.reaching(node)) is not None:
                    return union(map(self.value, values))
                return UNTAINTED if text(node).isupper() or text(node)[:2] == "__" else UNKNOWN
            case "member_expression":
                return self._member(node)
            case "binary_expression" | "augmented_assignment_expression" if len(inner) == 2:
                operator = text(field(node, "operator")).removesuffix("=")
                if operator in ("||", "??", "&&"):
                    return union(map(self.value, inner[operator == "&&" :]))
                return concatenated(map(self.value, inner)) if operator == "+" else UNTAINTED
            case "ternary_expression":
                return union(map(self.value, inner[1:]))
            case "array" | "arguments":
                return sequence(map(self.value, inner), in_order=node.type == "array")
            case "subscript_expression" if len(inner) > 1 and text(inner[-1]).isdecimal():
                return item_of(self.value(inner[0]), int(text(inner[-1])[:9]))
            case "object":
                # Which entry is taken is not followed, so only a table of constants is known.
                entries = (field(each, "value") or each for each in inner)
                return UNKNOWN if any(self.value(each).taints for each in entries) else UNTAINTED
            case "call_expression" | "new_expression":
                return self._result(node)
            case other if other in _LITERALS or other == "unary_expression":
                return UNTAINTED
            case other if other in _FORWARDING and inner:
                return self.value(inner[0])
        return UNKNOWN

    def _member(self, node: Node) -> AbstractValue:
        name, owner = last_name(node), field(node, "object")
        if channel := self._channel(node):
            return self._source(channel, node)
        if name.isupper() or name in ("length", "size", "execPath", "pid"):
            return UNTAINTED
        return self.value(owner) if owner else UNKNOWN

    def _channel(self, node: Node) -> Channel | None:
        path = text(node)
        if len(path) <= _MAX_PATH_LENGTH and (channel := sources.member_channel(path)):
            return channel if channel != "request" or self._is_parameter(node) else None
        origin = qualified_name(self._script.module, node)
        return sources.global_channel(origin.path) if origin else None

    def _is_parameter(self, node: Node) -> bool:
        """Whether a `request` is a parameter. One that the module makes itself is outgoing."""
        while owner := field(node, "object"):
            node = owner
        declarations = map(self._variables.assigned.get, self._variables.reaching(node) or ())
        return all(each and each.position is not None for each in declarations)

    def _source(self, channel: Channel, node: Node, parameter: Hashable = None) -> AbstractValue:
        source = " ".join(text(node).split())[:_MAX_PATH_LENGTH]
        return from_source(channel, source, self._script.locate(node).line, parameter)

    def _assigned(self, name: Node, assigned: Assigned) -> AbstractValue:
        source = assigned.value
        if source is None:
            return UNTAINTED
        if assigned.position is not None:
            return self._parameter(name, source, assigned)
        first = assigned.path and f"{text(source)[:40]}.{assigned.path[0]}"
        if first and (channel := sources.member_channel(first)):
            return self._source(channel, name) if self._is_parameter(source) else UNKNOWN
        value = self.value(source)
        for step in assigned.path:
            value = item_of(value, int(step) if step.isdecimal() else None)
        return value

    def _parameter(self, name: Node, function: Node, assigned: Assigned) -> AbstractValue:
        if re.fullmatch(r": ?(?:number|boolean|bigint)", text(field(name.parent, "type"))):
            return UNTAINTED
        if re.match(r"@(?:Query|Param|Body)\([^,]*\)", text(name.parent)):  # NestJS.
            return self._source("request", name)
        if not (call := call_taking(function)):
            return self._source("parameter", name, name)
        if assigned.position:
            return UNKNOWN
        callee = callee_of(call)
        if last_name(callee) in _PASSES_ITEMS_TO_CALLBACK and (items := field(callee, "object")):
            return item_of(self.value(items))
        is_route = text(arguments_of(call)[0])[1:2] == "/" and assigned.path
        channel = sources.member_channel(f"req.{assigned.path[0]}") if is_route else None
        channel = channel or sources.callback_channel(call)
        return self._source(channel, name) if channel else UNKNOWN

    def _result(self, call: Node) -> AbstractValue:
        callee, given = callee_of(call), arguments_of(call)
        name, receiver = last_name(callee), field(callee, "object")
        if _SANITIZER.search(name):
            return UNTAINTED
        if function := self._script.function_called(call):
            return with_arguments(self._returned(function), lambda taint: self._given(taint, call))
        if channel := self._channel(callee):
            return self._source(channel, callee)
        if name in _PASSES_ITEMS_TO_CALLBACK and given and given[0].type in FUNCTIONS:
            return self._returned(given[0])
        if receiver and name in ("replace", "replaceAll") and len(given) == 2:
            if _HAND_WRITTEN_SANITIZER.search(text(given[0])[1:-1]):
                return AbstractValue(self.value(receiver).text)
            return union([self.value(receiver), self.value(given[1])])
        if name in ("join", "concat") and receiver and (text(receiver) == "path" or name != "join"):
            return union(map(self.value, given))
        if receiver and name in _PROPAGATES_RECEIVER:
            return self.value(receiver)
        # A schema's `parse` validates its input.
        is_schema = name == "parse" and text(receiver) not in _PLAIN_PARSERS
        propagates = given and name in _PROPAGATES_ARGUMENT and not is_schema
        return self.value(given[0]) if propagates else UNKNOWN

    def _returned(self, function: Node) -> AbstractValue:
        body = field(function, "body")
        if body and body.type != "statement_block":
            return self.value(body)
        returns = self._script.find("return_statement", within=function)
        own = (each for each in returns if enclosing_function(each) == function)
        return union(self.value(value) for each in own for value in parts(each))

    def _given(self, taint: Taint, call: Node) -> AbstractValue | None:
        assert isinstance(taint.parameter, Node)
        assigned = self._variables.assigned[taint.parameter]
        if assigned.value != self._script.function_called(call):
            return None
        return union(map(self.value, arguments_of(call)[assigned.position :][:1]))

    def _arguments_for(self, parameter: Hashable) -> Iterator[Node]:
        assert isinstance(parameter, Node)
        assigned = self._variables.assigned[parameter]
        for call in self._script.calls_to(assigned.value) if assigned.value else ():
            yield from arguments_of(call)[assigned.position :][:1]

    def _is_sanitized(self, use: Node) -> bool:
        return use.type in _CAN_BE_TESTED and self._sanitizers.applies_to(use)
