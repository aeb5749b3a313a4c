"""Where each name is declared, what it is given, and which module it comes from."""

from collections import defaultdict
from collections.abc import Iterator

from ast_grep_py import SgNode
from msgspec import Struct

from sayso.code.analyses.taint.engine import Position, VariableWrite, reaching_definitions
from sayso.code.languages.javascript.analyses import nodes

_END = (1 << 30, 0)
_NAMES = ("identifier", "shorthand_property_identifier_pattern")
_BLOCKS = ("statement_block", "for_statement", "for_in_statement", "switch_body", "program")
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression")
_LONGEST_ALIAS = 12


class Declared(Struct, frozen=True):
    """A name that gets `source`, or the member of it at `path`. `*` is each of its items."""

    source: SgNode | None
    path: tuple[str, ...] = ()
    position: int | None = None
    """For a parameter, its number. `source` is then the function."""


class Origin(Struct, frozen=True):
    module: str
    """Empty for a global."""
    path: str
    """Such as `promises.readFile`. `()` stands for a call, and `{}` for `new`."""


class _Variable(Struct):
    scope: SgNode
    bindings: list[VariableWrite[SgNode]] = []


class Variables:
    def __init__(self, root: SgNode) -> None:
        self.declared: dict[SgNode, Declared] = {}
        """By the node at which a name is declared or assigned."""
        self._root = root
        self._variables: dict[str, dict[SgNode, _Variable]] = defaultdict(dict)
        kinds = ("variable_declarator", "for_in_statement", "import_statement", "catch_clause")
        for node in nodes.all_of(root, *kinds, *nodes.FUNCTIONS):
            self._declare(node)
        for node in nodes.all_of(root, *_ASSIGNMENTS):
            self._assign(node)

    def values(self, use: SgNode) -> list[SgNode] | None:
        """The keys of `declared` and the `+=` that may have set it. None if it is not declared."""
        if not (variable := self._variable(use)):
            return None
        home = variable.scope if variable.scope.kind() in nodes.FUNCTIONS else None
        is_captured = nodes.function_around(use) != (home or nodes.function_around(variable.scope))
        at_use = reaching_definitions(variable.bindings, nodes.start(use))
        return (at_use or [each.value for each in variable.bindings]) if is_captured else at_use

    def add_to(self, use: SgNode, items: SgNode) -> None:
        """Note that an array has grown by a list of arguments."""
        if variable := self._variable(use):
            variable.bindings.append(VariableWrite(items, nodes.end(items)))

    def only_declaration(self, use: SgNode) -> Declared | None:
        variable = self._variable(use)
        bindings = variable.bindings if variable else []
        return self.declared.get(bindings[0].value) if len(bindings) == 1 else None

    def origin(self, node: SgNode, steps: int = _LONGEST_ALIAS) -> Origin | None:
        """The module or global that an expression comes from. None for the script's own things."""
        node = nodes.unwrapped(node)
        match node.kind() if steps else "":
            case "identifier" if not self._variable(node):
                return Origin("", node.text())
            case "identifier":
                declared = self.only_declaration(node)
                if declared and declared.source and declared.position is None:
                    return _member(self.origin(declared.source, steps - 1), *declared.path)
            case "import_statement":
                return _module(node.field("source"))
            case "member_expression" if owner := node.field("object"):
                return _member(self.origin(owner, steps - 1), nodes.last_name(node))
            case "call_expression" | "new_expression" as kind:
                callee, given = nodes.callee(node), nodes.arguments(node)
                if given and callee.text() in ("require", "import"):
                    return _module(given[0])
                if given and nodes.last_name(callee) == "promisify":
                    return self.origin(given[0], steps - 1)
                if made := self.origin(callee, steps - 1):
                    return Origin(made.module, made.path + ("{}" if "new" in kind else "()"))
        return None

    def _variable(self, use: SgNode) -> _Variable | None:
        by_scope = self._variables.get(use.text())
        scopes = use.ancestors() if by_scope else ()
        return next((by_scope[each] for each in scopes if by_scope and each in by_scope), None)

    def _declare(self, node: SgNode) -> None:
        match node.kind():
            case "variable_declarator":
                is_var = (holder := node.parent()) and holder.kind() == "variable_declaration"
                scope = (nodes.function_around(node) or self._root) if is_var else self._block(node)
                self._bind(
                    node.field("name"), scope, Declared(node.field("value")), nodes.end(node)
                )
            case "for_in_statement":
                self._bind(node.field("left"), node, Declared(node.field("right"), ("*",)))
            case "catch_clause":
                self._bind(node.field("parameter"), node, Declared(None))
            case "import_statement":
                for name in nodes.all_of(node, "identifier"):
                    item = name.parent()
                    is_named = item and item.kind() == "import_specifier"
                    path = (nodes.text_of(item, "name"),) if is_named else ()
                    if not item or item.field("alias") in (None, name):
                        self._bind(name, self._root, Declared(node, path))
            case kind:
                if kind.endswith("declaration"):
                    self._bind(node.field("name"), self._block(node), Declared(node))
                for position, parameter in enumerate(nodes.parameters(node)):
                    self._bind(parameter, node, Declared(node, (), position))

    def _bind(
        self, pattern: SgNode | None, scope: SgNode, declared: Declared, at: Position = (0, 0)
    ) -> None:
        for name, path in _names_in(pattern):
            variable = self._variables[name.text()].setdefault(scope, _Variable(scope))
            self.declared[name] = Declared(declared.source, declared.path + path, declared.position)
            variable.bindings.append(VariableWrite(name, at, _END))

    def _assign(self, node: SgNode) -> None:
        name = node.field("left")
        if not name or name.kind() != "identifier" or not (variable := self._variable(name)):
            return
        if node.kind() == "assignment_expression":
            self.declared[name] = Declared(node.field("right"))
        value = name if name in self.declared else node
        statement = node.parent()
        block = statement.parent() if statement else None
        is_sure = block and block.kind() in _BLOCKS
        holds_to = nodes.end(block if block and is_sure else node)
        variable.bindings.append(VariableWrite(value, nodes.end(node), holds_to))

    def _block(self, node: SgNode) -> SgNode:
        return next((each for each in node.ancestors() if each.kind() in _BLOCKS), self._root)


def _names_in(pattern: SgNode | None) -> Iterator[tuple[SgNode, tuple[str, ...]]]:
    """Each name that a pattern binds, with the keys that lead to it."""
    pending: list[tuple[SgNode | None, tuple[str, ...]]] = [(pattern, ())]
    for node, path in pending:
        match node.kind() if node else "":
            case kind if node and kind in _NAMES:
                yield node, path if kind == "identifier" else (*path, node.text())
            case "pair_pattern" if node:
                pending.append((node.field("value"), (*path, nodes.text_of(node, "key"))))
            case "array_pattern" if node:
                for at, each in enumerate(node.children()):
                    if each.is_named():
                        commas = sum(other.kind() == "," for other in node.children()[:at])
                        pending.append((each, (*path, str(commas))))
            case "object_pattern" | "rest_pattern":
                pending += [(each, path) for each in nodes.parts(node)]
            case _ if node:
                pending.append((node.field("pattern") or node.field("left"), path))


def _module(specifier: SgNode | None) -> Origin | None:
    if not specifier or specifier.kind() != "string":
        return None
    return Origin(specifier.text()[1:-1].removeprefix("node:"), "")


def _member(owner: Origin | None, *names: str) -> Origin | None:
    if not owner:
        return None
    return Origin(owner.module, ".".join(filter(None, (owner.path, *names))))
