"""The scopes and bindings of a program, and the definitions that reach each use of a name.

Names resolve as in Python: a function does not see the class body around it, a comprehension has
its own variables, and `global`, `nonlocal` and `:=` bind in an outer scope.
"""

import ast
from functools import cached_property
from typing import NamedTuple

from .ast_index import AstIndex
from .expressions import blocks_of

_Position = tuple[int, int]

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_SCOPES = frozenset({ast.ClassDef, *_FUNCTIONS, *_COMPREHENSIONS})
_NAME_FIELDS: dict[type, str] = {
    ast.arg: "arg",
    ast.MatchMapping: "rest",
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef), "name"),
    **dict.fromkeys((ast.ExceptHandler, ast.MatchAs, ast.MatchStar), "name"),
}
_START, _END = (0, 0), (1 << 30, 0)
_MAX_BINDINGS = 50


class Scope:
    """The namespace of a module, class body, function, lambda or comprehension."""

    def __init__(self, node: ast.AST, parent: "Scope | None") -> None:
        self.node = node
        self.parent = parent
        self.frame: Scope = parent.frame if parent and not isinstance(node, _FUNCTIONS) else self
        """The function or module that runs it. Class bodies and comprehensions run in line."""
        self.bindings: dict[str, list[Binding]] = {}
        self.declared: dict[str, ast.Global | ast.Nonlocal] = {}


class Binding(NamedTuple):
    """One place that gives a variable a value, declares it or deletes it."""

    node: ast.AST
    """The name as a target, or the parameter, alias, definition, handler or pattern."""
    site: ast.AST
    """What a target belongs to, such as its `Assign`, `For` or `withitem`. Otherwise the node."""
    scope: Scope
    """The scope that owns the variable."""
    frame: Scope
    """The function or module that makes the binding."""


class Scopes:
    """The symbol table of one program."""

    def __init__(self, index: AstIndex) -> None:
        self._index = index
        self.module = Scope(index.nodes[0], None)
        self._scopes: dict[ast.AST, Scope] = {self.module.node: self.module}
        self.bindings: dict[str, list[Binding]] = {}
        """Every binding of each name, whatever its scope."""
        self.occurrences: dict[str, list[ast.Name]] = {}
        """Every read and write of each name, whatever its scope."""
        self.shared_names: set[str] = set()
        """The names that some function declares `global` or `nonlocal`."""
        binders: list[tuple[str, ast.AST]] = []
        for node in index.nodes:
            if type(node) is ast.Name:
                self.occurrences.setdefault(node.id, []).append(node)
                if type(node.ctx) is not ast.Load:
                    binders.append((node.id, node))
            elif type(node) is ast.alias:
                binders.append((name_bound_by(node), node))
            elif (field := _NAME_FIELDS.get(type(node))) and (name := getattr(node, field)):
                binders.append((name, node))
            elif type(node) is ast.Global or type(node) is ast.Nonlocal:
                self.scope_of(node).declared |= dict.fromkeys(node.names, node)
                self.shared_names.update(node.names)
            if type(node) in _SCOPES:
                self._scopes[node] = Scope(node, self.scope_of(node))
        # A `nonlocal` name needs the variables of the functions around it to be known.
        shared = self.shared_names
        binders.sort(key=lambda x: x[0] in shared and x[0] in self.scope_of(x[1]).declared)
        for name, node in binders:
            self._bind(name, node)

    def scope_of(self, node: ast.AST) -> Scope:
        """Return the scope in which a node is evaluated.

        Decorators, defaults, annotations, base classes and a comprehension's first iterable
        belong to the scope outside.
        """
        below = None
        for parent, child in self._index.ancestry(node):
            if parent in self._scopes:
                if isinstance(parent, _COMPREHENSIONS):
                    is_inside = below is not parent.generators[0].iter
                else:
                    is_body = isinstance(child, ast.stmt) or child is getattr(parent, "body", None)
                    is_inside = is_body or isinstance(node, ast.arg)
                if is_inside:
                    return self._scopes[parent]
            below = child
        return self.module

    def lookup(self, use: ast.Name) -> list[Binding]:
        """Return every binding of the variable that a name refers to; none for a built-in."""
        if use.id not in self.bindings:
            return []
        scope = self.scope_of(use)
        own = scope.bindings.get(use.id, [])
        # A class body reads the outer variable until it has bound its own.
        if isinstance(scope.node, ast.ClassDef) and any(_time(x) <= _start(use) for x in own):
            return own
        return self._owner(scope, use.id).bindings.get(use.id, [])

    def reaching(self, use: ast.Name, *, straight_line: bool = False) -> list[Binding]:
        """Return the reaching definitions: the bindings that may have given a use its value.

        That is all of them, if another function binds the variable. `straight_line` keeps to the
        plain path instead, on which no loop repeats, nothing raises and no call rebinds a name.
        """
        bindings, frame, at = self.lookup(use), self.scope_of(use).frame, _start(use)
        local = [each for each in bindings if each.frame is frame]
        if not straight_line and len(local) < len(bindings):
            return bindings
        if not local:
            local, at = [each for each in bindings if each.frame is each.scope.frame], _END
        earlier = sorted((each for each in local if _time(each) <= at), key=_time, reverse=True)
        killers = (each for each in earlier if at <= self._kills_until(each, straight_line))
        first = next(map(_time, killers), _START)
        last = at if straight_line else self._end_of_repeat(use, first)
        return [each for each in local if first <= _time(each) <= last]

    def values(self, use: ast.Name) -> list[ast.expr]:
        """Return what a variable may hold; empty unless only plain assignments can have set it."""
        bindings = self.lookup(use)
        if len(bindings) > 1:
            bindings = self.reaching(use) if len(bindings) <= _MAX_BINDINGS else []
        plain = [
            x.site for x in bindings if type(x.site) is ast.Assign and x.node in x.site.targets
        ]
        # In a snippet, a variable that is used before any assignment is the asker's own.
        is_set = any(each.lineno <= use.lineno for each in plain)
        return [each.value for each in plain] if is_set and len(plain) == len(bindings) else []

    def only_value(self, use: ast.Name) -> ast.expr | None:
        """Return a variable's value, if one assignment here is all that can bind the name."""
        if len(self.bindings.get(use.id, ())) != 1 or "*" in self.bindings:
            return None
        match self.lookup(use):
            case [
                Binding(node, ast.Assign([target], value) | ast.AnnAssign(target, _, value)) as x
            ]:
                return value if target is node and x.frame is self.scope_of(use).frame else None
        return None

    def qualified_name(self, node: ast.AST) -> str:
        """Return `os.system`, however it was imported. Empty for what the program defines."""
        if isinstance(node, ast.Attribute):
            return (owner := self.qualified_name(node.value)) and f"{owner}.{node.attr}"
        if isinstance(node, ast.Name) and all(type(x.node) is ast.alias for x in self.lookup(node)):
            return self.imports.get(node.id, node.id)
        return ""

    @cached_property
    def imports(self) -> dict[str, str]:
        """The dotted name that each imported name stands for, by its last import."""
        names = {}
        for statement in self._index.import_statements:
            for alias in statement.names:
                name = name_bound_by(alias)
                if isinstance(statement, ast.ImportFrom):
                    names[name] = f"{'.' * statement.level}{statement.module or ''}.{alias.name}"
                else:
                    names[name] = alias.name if alias.asname else name
        return names

    def _bind(self, name: str, node: ast.AST) -> None:
        site = node
        while isinstance(site, ast.Name | ast.Tuple | ast.List | ast.Starred):
            site = self._index.parent(site) or self.module.node
        scope = written_in = self.scope_of(node)
        while isinstance(site, ast.NamedExpr) and isinstance(scope.node, _COMPREHENSIONS):
            scope = scope.parent or self.module
        if name in scope.declared:
            scope = self._owner(scope, name)
        binding = Binding(node, site, scope, written_in.frame)
        scope.bindings.setdefault(name, []).append(binding)
        self.bindings.setdefault(name, []).append(binding)

    def _owner(self, start: Scope, name: str) -> Scope:
        """Return the innermost function or comprehension that has the variable, or the module."""
        scope = start
        while scope.parent:
            is_class = isinstance(scope.node, ast.ClassDef)
            is_global = isinstance(scope.declared.get(name), ast.Global)
            if is_global and (scope is start or not is_class):
                break
            if name in scope.bindings and not is_class:
                return scope
            scope = scope.parent
        return self.module

    def _kills_until(self, binding: Binding, straight_line: bool) -> _Position:
        """Return the end of the code that cannot run unless the binding has."""
        site = binding.site
        if isinstance(site, ast.For | ast.AsyncFor | ast.ExceptHandler):
            return _end(site.body[-1])
        if isinstance(site, ast.arg | ast.comprehension):
            return _END
        may_be_skipped = isinstance(site, ast.NamedExpr) and not straight_line
        if may_be_skipped or isinstance(site, ast.pattern) or getattr(site, "value", 0) is None:
            return _START
        for parent, child in self._index.ancestry(site):
            is_inline = straight_line and isinstance(parent, ast.With | ast.AsyncWith | ast.Try)
            if isinstance(child, ast.stmt) and not is_inline and parent is not self.module.node:
                return _end(next(each for each in blocks_of(parent) if child in each)[-1])
        return _END

    def _end_of_repeat(self, use: ast.Name, since: _Position) -> _Position:
        """Return the last position from which control may come to the use."""
        last, frame = None, self.scope_of(use).frame.node
        for parent, _ in self._index.ancestry(use):
            if parent is frame:
                break
            if isinstance(parent, ast.For | ast.AsyncFor | ast.While) and since <= _start(parent):
                last = _end(parent)
            elif isinstance(parent, ast.stmt) and not last:
                # A statement's parts do not always run from left to right.
                line, column = _end(parent)
                last = line, column - 1
        return last or _start(use)


def name_bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _time(binding: Binding) -> _Position:
    """Return the position from which the binding holds: for `x = f(x)`, the end of the call."""
    site = binding.site
    if isinstance(site, ast.arg | ast.comprehension):
        return _START
    if isinstance(site, ast.For | ast.AsyncFor):
        return _end(site.iter)
    if isinstance(site, ast.withitem):
        return _end(site.context_expr)
    return _start(site.body[0]) if isinstance(site, ast.ExceptHandler) else _end(site)


def _start(node: ast.expr | ast.stmt) -> _Position:
    return node.lineno, node.col_offset


def _end(node: ast.AST) -> _Position:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)
