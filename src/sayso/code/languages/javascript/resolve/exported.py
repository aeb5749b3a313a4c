"""The names that code asks of a module, however it asks."""

from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from sayso.code.facts.apis import MissingName
from sayso.code.languages.javascript import exemptions
from sayso.code.languages.javascript.parse import usage
from sayso.code.languages.javascript.parse.imports import Import, Named, destructured
from sayso.code.languages.javascript.parse.module import Module
from sayso.code.languages.javascript.parse.syntax import field, kind, text, wrapped
from sayso.code.languages.javascript.resolve.semantic_model import SemanticModel

NO_SUCH_EXPORT = frozenset({1192, 2305, 2339, 2459, 2460, 2551, 2613, 2614, 2694, 2724})
UNTYPED = frozenset({2306, 2307, 2882, 6263, 7016})
OWN_DEFAULT = "a CommonJS module is its own default"


class Asked(Struct, frozen=True):
    name: str
    node: Node
    place: Node
    """Where it fails: a `require` gives undefined, and fails only when that is used."""
    is_linked: bool = False
    """An import statement names it, so the module fails as it loads."""
    type_only: bool = False
    is_member: bool = False


def asked_of(
    scene: SemanticModel, module: Module, imported: Import, members: bool = True
) -> Iterator[Asked]:
    """Less what the code tests for. With `members`, also those of the module as a whole."""
    if imported.style == "import":
        for each in imported.named:
            yield Asked(each.name, each.node, each.node, True, each.type_only)
    else:
        yield from _unpacked(scene, module, imported.named, False)
    for holder in holders_of(module, imported) if members else ():
        parent = wrapped(holder).parent
        pattern = field(parent, "name") if field(parent, "value") == wrapped(holder) else None
        if pattern and pattern.type == "object_pattern" and holder != imported.value:
            yield from _unpacked(scene, module, list(destructured(pattern)), True)
        elif parent and kind(parent) == "member_expression":
            node = field(parent, "property")
            if node and usage.use_of(parent) not in ("write", "test"):
                yield Asked(text(node), node, node, is_member=True)


def refuted(scene: SemanticModel, module: Module, asked: Asked, fact: MissingName) -> MissingName:
    """Record that a module lacks the name, and give the fact back."""
    rulings = scene.rulings(module)
    return rulings.refute("member" if asked.is_member else "import", asked.node, fact, asked.place)


def holders_of(module: Module, imported: Import) -> list[Node]:
    """The expressions that stand for the module itself."""
    if imported.whole:
        is_steady = not module.scopes.is_reassigned(imported.whole)
        return module.scopes.references(imported.whole) if is_steady else []
    return [imported.value] if imported.value else []


def _unpacked(
    scene: SemanticModel, module: Module, named: list[Named], is_member: bool
) -> Iterator[Asked]:
    for each in named:
        use, at = usage.strongest_use(module, each.local) if each.local else ("step", each.node)
        if use in ("write", "test") or at == each.local or usage.is_provided_for(at):
            scene.settled.add((module, each.node.start_byte))
            reason = exemptions.UNDECLARED_READ if at == each.local else exemptions.GUARDED_USE
            scene.rulings(module).note(each.node, reason)
        else:
            yield Asked(each.name, each.node, at, is_member=is_member)


def is_guarded(scene: SemanticModel, module: Module, imported: Import, asked: Asked) -> bool:
    """For a member of the module. It takes searches, so ask only of a name that is missing."""
    holder = text(imported.whole)
    return asked.is_member and (
        usage.is_tested(module, asked.name)
        or usage.is_provided_for(asked.node, holder)
        or bool(imported.whole and usage.tests_a_sibling(module, imported.whole, asked.node))
        or any(
            each.how == "assigned" and each.owner == holder
            for _, each in scene.definitions(asked.name)
        )
    )
