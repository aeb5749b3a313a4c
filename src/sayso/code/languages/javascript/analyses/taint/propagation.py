"""How values pass through the expressions of JavaScript and TypeScript."""

import re
from collections.abc import Hashable, Iterator

from ast_grep_py import SgNode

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
from sayso.code.languages.javascript.analyses import nodes
from sayso.code.languages.javascript.analyses.script import Script
from sayso.code.languages.javascript.analyses.taint import sources
from sayso.code.languages.javascript.analyses.taint.sanitizers import Checks
from sayso.code.languages.javascript.analyses.taint.variables import Declared

_KEEPS_RECEIVER = frozenset(
    "trim trimStart trimEnd toLowerCase toUpperCase toString slice substring substr split join "
    "at get getAll json text pop shift".split()
)
_KEEPS_ARGUMENT = frozenset(
    "String decodeURI decodeURIComponent unescape atob from parse URL URLSearchParams basename "
    "resolve normalize keys values entries".split()
)
_GIVES_ITS_ITEMS = ("map", "forEach", "flatMap", "then")
_HARMLESS_RESULT = re.compile(
    r"(?i)^(?:number|boolean|parseInt|parseFloat|toFixed|floor|round|now|encode\w*|esc)$"
    r"|(?<!un)(?:quote|escape)|saniti[sz]e|purify"
)
_CAN_BE_TESTED = ("identifier", "member_expression", "subscript_expression")
_LITERALS = ("number", "true", "false", "null", "undefined", "regex", "update_expression")
_LONGEST_PATH = 80


class ScriptTracer(TaintAnalysis[SgNode]):
    def __init__(self, script: Script) -> None:
        super().__init__()
        self._script = script
        self._variables = script.variables
        self._checks = Checks(script.root)
        for call in script.calls_named(["push"]):
            array, items = nodes.callee(call).field("object"), call.field("arguments")
            if array and items and array.kind() == "identifier":
                self._variables.add_to(array, items)

    def _evaluate(self, node: SgNode) -> AbstractValue:
        if declared := self._variables.declared.get(node):
            return self._declared(node, declared)
        value = self._unchecked(node)
        return AbstractValue(value.text) if value.taints and self._is_checked(node) else value

    def _unchecked(self, node: SgNode) -> AbstractValue:
        inner = nodes.parts(node)
        match node.kind():
            case "string":
                return AbstractValue(node.text()[1:-1])
            case "string_fragment" | "escape_sequence":
                return AbstractValue(node.text())
            case "template_string":
                return concatenated(map(self.value, inner))
            case "identifier" | "shorthand_property_identifier":
                if (values := self._variables.values(node)) is not None:
                    return union(map(self.value, values))
                return UNTAINTED if node.text().isupper() or node.text()[:2] == "__" else UNKNOWN
            case "member_expression":
                return self._member(node)
            case "binary_expression" | "augmented_assignment_expression" if len(inner) == 2:
                operator = nodes.text_of(node, "operator").removesuffix("=")
                if operator in ("||", "??", "&&"):
                    return union(map(self.value, inner[operator == "&&" :]))
                return concatenated(map(self.value, inner)) if operator == "+" else UNTAINTED
            case "ternary_expression":
                return union(map(self.value, inner[1:]))
            case "array" | "arguments" as kind:
                return sequence(map(self.value, inner), in_order=kind == "array")
            case "subscript_expression" if len(inner) > 1 and inner[-1].text().isdecimal():
                return item_of(self.value(inner[0]), int(inner[-1].text()[:9]))
            case "object":
                # Which entry is taken is not followed, so only a table of constants is known.
                entries = (each.field("value") or each for each in inner)
                return UNKNOWN if any(self.value(each).taints for each in entries) else UNTAINTED
            case "call_expression" | "new_expression":
                return self._result(node)
            case kind if kind in _LITERALS or kind == "unary_expression":
                return UNTAINTED
            case "template_substitution" | "subscript_expression" | "spread_element" if inner:
                return self.value(inner[0])
            case kind if kind in nodes.WRAPPERS and inner:
                return self.value(inner[0])
        return UNKNOWN

    def _member(self, node: SgNode) -> AbstractValue:
        name, owner = nodes.last_name(node), node.field("object")
        if channel := self._channel(node):
            return self._from(channel, node)
        if name.isupper() or name in ("length", "size", "execPath", "pid"):
            return UNTAINTED
        return self.value(owner) if owner else UNKNOWN

    def _channel(self, node: SgNode) -> Channel | None:
        if len(text := node.text()) <= _LONGEST_PATH and (channel := sources.member_channel(text)):
            return channel if channel != "request" or self._is_handed_in(node) else None
        origin = self._variables.origin(node)
        return sources.global_channel(origin.path) if origin else None

    def _is_handed_in(self, node: SgNode) -> bool:
        """A `request` that the script makes itself is one that it sends."""
        while owner := node.field("object"):
            node = owner
        declarations = map(self._variables.declared.get, self._variables.values(node) or ())
        return all(each and each.position is not None for each in declarations)

    def _from(self, channel: Channel, node: SgNode, parameter: Hashable = None) -> AbstractValue:
        source = " ".join(node.text().split())[:_LONGEST_PATH]
        return from_source(channel, source, self._script.locate(node).line, parameter)

    def _declared(self, name: SgNode, declared: Declared) -> AbstractValue:
        source = declared.source
        if source is None:
            return UNTAINTED
        if declared.position is not None:
            return self._parameter(name, source, declared)
        if declared.path and (
            channel := sources.member_channel(f"{source.text()[:40]}.{declared.path[0]}")
        ):
            return self._from(channel, name) if self._is_handed_in(source) else UNKNOWN
        value = self.value(source)
        for step in declared.path:
            value = item_of(value, int(step) if step.isdecimal() else None)
        return value

    def _parameter(self, name: SgNode, function: SgNode, declared: Declared) -> AbstractValue:
        if re.fullmatch(r": ?(?:number|boolean|bigint)", nodes.text_of(name.parent(), "type")):
            return UNTAINTED
        if re.match(r"@(?:Query|Param|Body)\([^,]*\)", nodes.text_of(name.parent())):  # NestJS.
            return self._from("request", name)
        if not (call := nodes.call_taking(function)):
            return self._from("parameter", name, name)
        if declared.position:
            return UNKNOWN
        callee = nodes.callee(call)
        if nodes.last_name(callee) in _GIVES_ITS_ITEMS and (items := callee.field("object")):
            return item_of(self.value(items))
        is_route = nodes.arguments(call)[0].text()[1:2] == "/" and declared.path
        channel = sources.member_channel(f"req.{declared.path[0]}") if is_route else None
        channel = channel or sources.callback_channel(call)
        return self._from(channel, name) if channel else UNKNOWN

    def _result(self, call: SgNode) -> AbstractValue:
        callee, given = nodes.callee(call), nodes.arguments(call)
        name, receiver = nodes.last_name(callee), callee.field("object")
        if _HARMLESS_RESULT.search(name):
            return UNTAINTED
        if function := self._script.function_called(call):
            return with_arguments(self._returned(function), lambda part: self._given(part, call))
        if channel := self._channel(callee):
            return self._from(channel, callee)
        if name in _GIVES_ITS_ITEMS and given and given[0].kind() in nodes.FUNCTIONS:
            return self._returned(given[0])
        if receiver and name in ("replace", "replaceAll") and len(given) == 2:
            if re.search(r"['\"<;&|]|\[\^|\\[DW]", given[0].text()[1:-1]):  # Escaping by hand.
                return AbstractValue(self.value(receiver).text)
            return union([self.value(receiver), self.value(given[1])])
        if (
            name in ("join", "concat")
            and receiver
            and (receiver.text() == "path" or name != "join")
        ):
            return union(map(self.value, given))
        if receiver and name in _KEEPS_RECEIVER:
            return self.value(receiver)
        # Only the language's own `parse` hands text on; a schema's checks it.
        is_foreign = name == "parse" and nodes.text_of(receiver) not in (
            "JSON",
            "url",
            "qs",
            "querystring",
        )
        return (
            self.value(given[0])
            if given and name in _KEEPS_ARGUMENT and not is_foreign
            else UNKNOWN
        )

    def _returned(self, function: SgNode) -> AbstractValue:
        body = function.field("body")
        if body and body.kind() != "statement_block":
            return self.value(body)
        returns = nodes.all_of(function, "return_statement")
        own = (each for each in returns if nodes.function_around(each) == function)
        return union(self.value(value) for each in own for value in nodes.parts(each))

    def _given(self, part: Taint, call: SgNode) -> AbstractValue | None:
        assert isinstance(part.parameter, SgNode)
        declared = self._variables.declared[part.parameter]
        if declared.source != self._script.function_called(call):
            return None
        return union(map(self.value, self._argument(call, declared)))

    def _arguments_for(self, parameter: Hashable) -> Iterator[SgNode]:
        assert isinstance(parameter, SgNode)
        declared = self._variables.declared[parameter]
        for call in self._script.calls_to(declared.source) if declared.source else ():
            yield from self._argument(call, declared)

    def _argument(self, call: SgNode, declared: Declared) -> list[SgNode]:
        return nodes.arguments(call)[declared.position :][:1]

    def _is_checked(self, use: SgNode) -> bool:
        return use.kind() in _CAN_BE_TESTED and self._checks.cover(use)
