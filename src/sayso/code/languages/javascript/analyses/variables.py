"""The writes to each variable of a module, and which of them reach a use."""

from msgspec import Struct
from tree_sitter import Node

from sayso.code.analyses.taint.engine import Position, VariableWrite, reaching_definitions
from ..parse.functions import enclosing_function, parameters_of
from ..parse.scopes import PATTERN_FIELDS, Scopes
from ..parse.syntax import FUNCTIONS, ancestors, callee_of, field, kind, last_name, text

_START, _END = (0, 0), (1 << 30, 0)
_BLOCKS = ("statement_block", "for_statement", "for_in_statement", "switch_body", "program")


class Assigned(Struct, frozen=True):
    """What a name is given: `value`, or the member of it at `path`. `*` is each of its items."""

    value: Node | None
    path: tuple[str, ...] = ()
    position: int | None = None
    """For a parameter, its number. `value` is then the function."""


class Variables:
    def __init__(self, scopes: Scopes) -> None:
        self.assigned: dict[Node, Assigned] = {}
        """By the name that is declared or assigned to. It holds the variables seen so far."""
        self._scopes = scopes
        self._writes: dict[Node, list[VariableWrite[Node]]] = {}

    def reaching(self, use: Node) -> list[Node] | None:
        """Return the writes that may reach a use, or None if the name is not declared.

        Each is a key of `assigned`, a `+=`, or the arguments of a `push`.
        """
        if not (binding := self._scopes.declaration(use) or _undeclared_loop_variable(use)):
            return None
        writes = self._writes_to(binding)
        found = reaching_definitions(writes, use.start_point)
        if not found and enclosing_function(use) != enclosing_function(binding):
            return [each.value for each in writes]  # A closure may run after any of them.
        return found

    def function_named(self, name: Node) -> Node | None:
        """Return the function that a variable holds, if it is never given anything else."""
        binding = self._scopes.declaration(name)
        assigned = self.assigned.get(binding) if binding and self._write(binding) else None
        if not binding or not assigned or assigned.path or assigned.position is not None:
            return None
        is_function = kind(assigned.value) in FUNCTIONS
        return assigned.value if is_function and len(self._writes_to(binding)) == 1 else None

    def _writes_to(self, binding: Node) -> list[VariableWrite[Node]]:
        if binding not in self._writes:
            # An import or a class is not written by any of the forms that `_write` knows.
            first = self._write(binding) or self._define(binding, Assigned(binding.parent))
            others = filter(None, map(self._write, self._scopes.references(binding)))
            self._writes[binding] = [first, *sorted(others, key=lambda each: not each.kills_until)]
        return self._writes[binding]

    def _write(self, name: Node) -> VariableWrite[Node] | None:
        """Return the write that this occurrence of a variable makes, if any."""
        target, path = _whole_pattern(name)
        if not (holder := target.parent):
            return None
        match holder.type:
            case "variable_declarator" if target == field(holder, "name"):
                return self._define(name, Assigned(field(holder, "value"), path), holder.end_point)
            case "for_in_statement" if target == field(holder, "left"):
                item = Assigned(field(holder, "right"), ("*", *path))
                return self._define(name, item, target.end_point, holder.end_point)
            case "catch_clause":
                return self._define(name, Assigned(None))
            case "formal_parameters" if (function := holder.parent) and function.type in FUNCTIONS:
                parameters = parameters_of(function)
                position = parameters.index(target) if target in parameters else 0
                return self._define(name, Assigned(function, path, position))
            case "arrow_function" if target == field(holder, "parameter"):
                return self._define(name, Assigned(holder, path, 0))
            case function_kind if function_kind in FUNCTIONS and target == field(holder, "name"):
                return self._define(name, Assigned(holder))
            case "assignment_expression" if name == field(holder, "left"):
                assigned = Assigned(field(holder, "right"))
                return self._define(name, assigned, holder.end_point, _kills_until(holder))
            case "augmented_assignment_expression" if name == field(holder, "left"):
                return VariableWrite(holder, holder.end_point, _kills_until(holder))
            case "member_expression" if last_name(holder) == "push" and (call := holder.parent):
                if callee_of(call) == holder and (items := field(call, "arguments")):
                    return VariableWrite(items, items.end_point)
        return None

    def _define(
        self, name: Node, assigned: Assigned, at: Position = _START, kills_until: Position = _END
    ) -> VariableWrite[Node]:
        self.assigned[name] = assigned
        return VariableWrite(name, at, kills_until)


def _whole_pattern(name: Node) -> tuple[Node, tuple[str, ...]]:
    """Return the outermost pattern that binds a name, and the keys that lead to the name."""
    node, keys = name, [text(name)] if name.type.endswith("_pattern") else []
    for above in ancestors(name):
        if above.type == "array_pattern":
            before = above.children[: above.children.index(node)]
            keys.append(str(sum(each.type == "," for each in before)))
        elif above.type in PATTERN_FIELDS and node == field(above, PATTERN_FIELDS[above.type]):
            keys += [text(key)] if (key := field(above, "key")) else []
        elif above.type not in ("object_pattern", "rest_pattern"):
            break
        node = above
    return node, tuple(reversed(keys))


def _kills_until(assignment: Node) -> Position:
    """Return the point up to which an assignment is sure to have replaced earlier values."""
    block = assignment.parent.parent if assignment.parent else None
    return (block if block and block.type in _BLOCKS else assignment).end_point


def _undeclared_loop_variable(use: Node) -> Node | None:
    """Return the `key` of an enclosing `for (key in ...)`, which makes a global of that name."""
    names = (field(each, "left") for each in ancestors(use) if each.type == "for_in_statement")
    return next((name for name in names if name and name.text == use.text), None)
