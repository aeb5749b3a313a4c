"""Lists the exports that code takes from a module, by import, destructuring or member access."""

from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from sayso.core.claims import Kind
from .. import exemptions
from ..parse import usage
from ..parse.imports import Import, Named, destructured
from ..parse.module import Module
from ..parse.syntax import field, kind, text, wrapped
from .semantic_model import SemanticModel

NO_SUCH_EXPORT = frozenset({1192, 2305, 2339, 2459, 2460, 2551, 2613, 2614, 2694, 2724})
UNTYPED = frozenset({2306, 2307, 2882, 6263, 7016})
OWN_DEFAULT = "a CommonJS module is its own default"


class RequestedExport(Struct, frozen=True):
    name: str
    node: Node
    place: Node
    """Where it fails: a `require` gives undefined, and fails only when that is used."""
    is_linked: bool = False
    """An import statement names it, so the module fails as it loads."""
    type_only: bool = False
    is_member: bool = False

    @property
    def kind(self) -> Kind:
        return "member" if self.is_member else "import"


def requested_exports(
    model: SemanticModel, module: Module, imported: Import, members: bool = True
) -> Iterator[RequestedExport]:
    """Yield the exports that code takes without testing for them. `members` adds `module.name`."""
    if imported.style == "import":
        for each in imported.named:
            yield RequestedExport(each.name, each.node, each.node, True, each.type_only)
    else:
        yield from _unpacked(model, module, imported.named, False)
    for reference in module_references(module, imported) if members else ():
        parent = wrapped(reference).parent
        pattern = field(parent, "name") if field(parent, "value") == wrapped(reference) else None
        if pattern and pattern.type == "object_pattern" and reference != imported.value:
            yield from _unpacked(model, module, list(destructured(pattern)), True)
        elif parent and kind(parent) == "member_expression":
            node = field(parent, "property")
            if node and usage.use_of(parent) not in ("write", "test"):
                yield RequestedExport(text(node), node, node, is_member=True)


def module_references(module: Module, imported: Import) -> list[Node]:
    """Return the expressions whose value is the imported module itself."""
    if imported.whole:
        is_constant = not module.scopes.is_reassigned(imported.whole)
        return module.scopes.references(imported.whole) if is_constant else []
    return [imported.value] if imported.value else []


def _unpacked(
    model: SemanticModel, module: Module, named: list[Named], is_member: bool
) -> Iterator[RequestedExport]:
    for each in named:
        use, at = usage.strongest_use(module, each.local) if each.local else ("step", each.node)
        if use in ("write", "test") or at == each.local or usage.tolerates_failure(at):
            model.handled.add((module, each.node.start_byte))
            reason = exemptions.UNDECLARED_READ if at == each.local else exemptions.GUARDED_USE
            model.results(module).note(each.node, reason)
        else:
            yield RequestedExport(each.name, each.node, at, is_member=is_member)


def is_guarded(
    model: SemanticModel, module: Module, imported: Import, export: RequestedExport
) -> bool:
    """Whether code tests for a module's member, or sets it. Slow: use it on missing names."""
    reference = text(imported.whole)
    return export.is_member and (
        usage.is_tested(module, export.name)
        or usage.tolerates_failure(export.node, reference)
        or bool(imported.whole and usage.tests_a_sibling(module, imported.whole, export.node))
        or any(
            each.how == "assigned" and each.owner == reference
            for _, each in model.definitions(export.name)
        )
    )
