"""Checks imports of Node's own modules."""

from collections.abc import Iterator, Set

from sayso.code.facts import Fact
from sayso.code.facts.apis import MissingName, ReleaseChange
from sayso.code.suggestions import nearest
from sayso.core.claims import Confirmed
from sayso.packages.npm.release import NpmRelease
from .. import builtins, exemptions
from ..parse.imports import Import
from ..parse.module import Module
from . import suggestions
from .other_releases import find_change
from .requested_exports import NO_SUCH_EXPORT, requested_exports
from .semantic_model import SemanticModel

UNDECLARED_IN_NODE = Confirmed("a real Node has it, though its declarations do not", "Node.js")


def check_builtin(
    model: SemanticModel, module: Module, imported: Import, name: str
) -> Iterator[Fact]:
    product, results = model.product("node"), model.results(module)
    if not builtins.builtin_name(f"node:{name}"):
        if imported.optional:
            results.note(imported.node, exemptions.GUARDED_USE)
        elif name not in model.node_types.bases:
            close = nearest(name.partition("/")[0], builtins.all_modules())
            fact = MissingName(
                name=f"the module {imported.specifier}",
                product=product,
                location=module.locate(imported.node),
                proof=("it is not among Node's built-in modules",),
                confidence=0.99,
                hint=close and f"The nearest real one is `node:{close}`.",
            )
            yield results.refute("import", imported.node, fact)
        return
    results.note(imported.node, Confirmed("it is a built-in module", product))
    for export in requested_exports(model, module, imported, members=False):
        model.handled.add((module, export.node.start_byte))
        if export.name == "default":
            results.note(export.node, Confirmed("a built-in module is its own default", product))
        elif builtins.is_undeclared_member(name, export.name):
            results.note(export.node, UNDECLARED_IN_NODE)
        elif model.codes_at(module, export.node) & NO_SUCH_EXPORT:
            owners = model.node_types.owners
            others = sorted(owners.get(export.name, set()) & builtins.all_modules() - {name})
            members = (member for member in owners if name in owners[member])
            hint = f"`{export.name}` is in `node:{others[0]}`." if others else None
            fact = MissingName(
                name=f"{name}.{export.name}",
                product=product,
                location=module.locate(export.place),
                proof=(f"node:{name} exports no such name",),
                confidence=0.99,
                change=change_in_node(model, {name}, export.name),
                hint=hint or suggestions.nearest_hint(export.name, members),
                api=f"node:{name}#{export.name}",
            )
            yield results.refute(export.kind, export.node, fact, export.place)


def change_in_node(model: SemanticModel, owners: Set[str], name: str) -> ReleaseChange | None:
    """Return the release of Node that added or removed a member, if one did."""

    def has(release: NpmRelease) -> bool:
        return not model.package_files.declared(release).owners.get(name, set()).isdisjoint(owners)

    if has(model.node):
        return None
    return find_change(model.package_files, model.node, f"{sorted(owners)} {name}", has)
