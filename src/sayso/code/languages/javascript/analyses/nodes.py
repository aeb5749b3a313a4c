"""Small readings of tree-sitter's JavaScript and TypeScript nodes."""

from ast_grep_py import SgNode

from sayso.code.analyses.taint.engine import Position

FUNCTIONS = (
    "function_declaration",
    "generator_function_declaration",
    "function_expression",
    "generator_function",
    "arrow_function",
    "method_definition",
)
WRAPPERS = (
    "parenthesized_expression",
    "await_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
)


def all_of(node: SgNode, *kinds: str) -> list[SgNode]:
    return node.find_all(any=[{"kind": kind} for kind in kinds])


def parts(node: SgNode | None) -> list[SgNode]:
    return [each for each in node.named_children() if each.kind() != "comment"] if node else []


def text_of(node: SgNode | None, field: str | None = None) -> str:
    node = node.field(field) if node and field else node
    return node.text() if node else ""


def unwrapped(node: SgNode) -> SgNode:
    while node.kind() in WRAPPERS and (inner := parts(node)):
        node = inner[0]
    return node


def callee(call: SgNode) -> SgNode:
    return unwrapped(call.field("function") or call.field("constructor") or call)


def last_name(node: SgNode | None) -> str:
    """`c` for `a.b.c` or `c`."""
    if node and node.kind() == "member_expression":
        return text_of(node, "property")
    return node.text() if node and node.kind() in ("identifier", "this") else ""


def arguments(call: SgNode) -> list[SgNode]:
    """A tagged template has none: its tag gets the values apart from the text."""
    listed = call.field("arguments")
    return parts(listed) if listed and listed.kind() == "arguments" else []


def parameters(function: SgNode) -> list[SgNode]:
    only = function.field("parameter")
    return [only] if only else parts(function.field("parameters"))


def function_around(node: SgNode) -> SgNode | None:
    return next((each for each in node.ancestors() if each.kind() in FUNCTIONS), None)


def name_of(function: SgNode) -> SgNode | None:
    """Its own name, or that of the variable or property which it is given to."""
    holder = function.parent()
    if name := function.field("name"):
        return name
    if holder and holder.kind() in ("variable_declarator", "pair", "assignment_expression"):
        return holder.field("name") or holder.field("key") or holder.field("left")
    return None


def call_taking(function: SgNode) -> SgNode | None:
    """The call to which the function is a callback."""
    holder = function.parent()
    return holder.parent() if holder and holder.kind() == "arguments" else None


def start(node: SgNode) -> Position:
    place = node.range().start
    return place.line, place.column


def end(node: SgNode) -> Position:
    place = node.range().end
    return place.line, place.column
