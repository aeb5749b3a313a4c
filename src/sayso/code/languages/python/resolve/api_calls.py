"""Lists the library functions and classes that a program calls."""

import ast

from sayso.code.result import ApiCall
from ..inference.semantic_model import SemanticModel
from ..symbols.entities import ClassRef, Entity, FunctionRef, ModuleRef
from ..symbols.model import Imported
from . import suggestions


def apis_called(model: SemanticModel) -> list[ApiCall]:
    uses = []
    for call in model.usage.calls:
        callee = model.entities(call.func)[0]
        if name := api_name(model, call.func, callee):
            place = model.usage.locate_name(call.func)
            uses.append(ApiCall(name, suggestions.describe(name, callee), place))
    return uses


def api_name(model: SemanticModel, written: ast.expr, callee: Entity) -> str | None:
    """Return a callee's public dotted name; None for the program's own and for built-ins."""
    if not isinstance(callee, ClassRef | FunctionRef):
        return None
    if callee.module.root.role == "project" or callee.module.name in {"builtins", "typing"}:
        return None
    # Documentation names it by the module that programs import it from.
    if isinstance(written, ast.Attribute):
        owner = model.entities(written.value)[0]
        if isinstance(owner, ModuleRef):
            return f"{owner.name}.{written.attr}"
    elif isinstance(written, ast.Name):
        match model.module.summary.members.get(written.id):
            case [Imported(module, str(name))]:
                return f"{module}.{name}"
    cls = callee.receiving_class if isinstance(callee, FunctionRef) else None
    cls = cls if cls and cls.module.root.role != "project" else getattr(callee, "owner", None)
    top = (cls or callee).module.name.partition(".")[0]
    return f"{top}.{cls.name}.{callee.name}" if cls else f"{top}.{callee.name}"
