"""Names an expression by the module or global that it comes from."""

from msgspec import Struct
from tree_sitter import Node

from ..parse.module import Module
from ..parse.origins import AWAIT, CALL, ITEM, NEW, origin_of
from ..parse.syntax import TRANSPARENT, arguments_of, callee_name, text, unwrapped

_SUFFIXES = {CALL: "()", NEW: "{}", AWAIT: ""}
_MAX_DETOURS = 12


class QualifiedName(Struct, frozen=True):
    module: str
    """Empty for a global."""
    path: str
    """Such as `promises.readFile`. `()` stands for a call, and `{}` for `new`."""

    def __str__(self) -> str:
        return ".".join(filter(None, (self.module, self.path)))


def qualified_name(module: Module, expression: Node) -> QualifiedName | None:
    """Return None for the module's own values. It sees through type casts and `promisify`."""
    steps: tuple[str, ...] = ()
    for _ in range(_MAX_DETOURS):
        origin = origin_of(module, expression)
        call = origin.last_call
        if call and callee_name(call) == "promisify" and (arguments := arguments_of(call)):
            expression = arguments[0]
            continue
        steps = (*origin.steps, *steps)
        if origin.start.type in TRANSPARENT:
            expression = unwrapped(origin.start, TRANSPARENT)
        elif ITEM in steps:
            break
        elif origin.root == "global":
            return QualifiedName("", text(origin.start) + _spelled(steps))
        elif imported := origin.imported:
            is_default = imported.style == "import" and steps[:1] == ("default",)
            path = _spelled(steps[is_default:]).removeprefix(".")
            return QualifiedName(imported.specifier.removeprefix("node:"), path)
        else:
            break
    return None


def _spelled(steps: tuple[str, ...]) -> str:
    return "".join(_SUFFIXES.get(step, f".{step}") for step in steps)
