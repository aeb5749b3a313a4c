"""Members that the compiler cannot find, and that are not there at run time either."""

from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from sayso.code.facts.apis import MissingName
from sayso.code.languages.javascript import exemptions
from sayso.code.languages.javascript.builtins import is_undeclared_member
from sayso.code.languages.javascript.compiler.program import Type
from sayso.code.languages.javascript.dependencies.linker import Builtin, Package, Target
from sayso.code.languages.javascript.package_files.declarations import lineage, subtype_has
from sayso.code.languages.javascript.parse import usage
from sayso.code.languages.javascript.parse.imports import destructured
from sayso.code.languages.javascript.parse.module import Module
from sayso.code.languages.javascript.parse.origins import Origin, trace
from sayso.code.languages.javascript.parse.syntax import field, kind, text
from sayso.code.languages.javascript.resolve import (
    confirmation,
    dynamic_members,
    inference,
    suggestions,
)
from sayso.code.languages.javascript.resolve.confirmation import Holder
from sayso.code.languages.javascript.resolve.node_modules import UNDECLARED_IN_NODE, change_in_node
from sayso.code.languages.javascript.resolve.other_releases import find_change
from sayso.code.languages.javascript.resolve.receivers import Receiver, describe
from sayso.code.languages.javascript.resolve.semantic_model import SemanticModel
from sayso.core.claims import Confirmed, Unknown
from sayso.packages.npm.release import Unpacked

NO_SUCH_MEMBER = (2339, 2550, 2551, 2576, 2812)

_MISSPELT = 2551
_VENDORS = ("webkit", "Webkit", "moz", "Moz", "ms", "attachEvent", "detachEvent")
_CLOSED = frozenset({"Map", "Set", "Promise", "Date", "Math", "Response"})


class Site(Struct, frozen=True):
    name: str
    receiver: Node
    use: usage.Use
    place: Node
    is_misspelt: bool = False


def check_members(scene: SemanticModel, module: Module) -> Iterator[MissingName]:
    rulings = scene.rulings(module)
    for complaint, node in scene.complained_of(module, *NO_SUCH_MEMBER):
        if site := _site(module, node, complaint.code == _MISSPELT):
            result = _judge(scene, module, site, trace(module, site.receiver))
            if isinstance(result, MissingName):
                yield rulings.refute("member", node, result, site.place)
            else:
                rulings.note(node, result)
    for access, given in inference.parameters_given(scene, module):
        if site := _site(module, access, False):
            result = _judge(scene, module, site, Origin("value", site.receiver, ()), given)
            if isinstance(result, MissingName):
                yield rulings.refute("member", access, result, site.place)


def _judge(
    scene: SemanticModel, module: Module, site: Site, origin: Origin, known: Type | None = None
) -> MissingName | Confirmed | Unknown:
    if reason := _excuse_in_module(scene, module, site, origin):
        return reason
    receiver = describe(scene, known or scene.type_of(module, site.receiver), site.name)
    if isinstance(receiver, Unknown):
        return receiver
    if reason := _excuse_in_project(scene, module, site, origin, receiver):
        return reason
    target = scene.target(origin.imported)
    source = target if isinstance(target, Package) else None
    key = "holders", source, *receiver.releases
    holders = scene.once(key, lambda: confirmation.holders(scene, receiver, source))
    if site.name[0] in "_$" and (holders or receiver.homes[0] != "project"):
        return exemptions.PRIVATE_MEMBER
    if _is_in_node(site, receiver, target.name if isinstance(target, Builtin) else ""):
        return UNDECLARED_IN_NODE
    reason = _excuse_in_libraries(scene, module, site, origin, receiver, holders)
    return reason or _missing(scene, module, site, origin, receiver, holders)


def _excuse_in_module(
    scene: SemanticModel, module: Module, site: Site, origin: Origin
) -> Unknown | None:
    """One that takes no knowledge of the receiver's type."""
    if site.use in ("write", "test"):
        return exemptions.GUARDED_USE
    if not site.name.replace("$", "_").isidentifier():
        return exemptions.PRIVATE_MEMBER if site.name[:1] == "#" else exemptions.UNDECLARED_READ
    is_handed_in = origin.root == "parameter" and not module.is_typescript and origin.steps
    if is_handed_in and site.use != "call" and not site.is_misspelt:
        return exemptions.HANDED_IN
    if inference.is_unsteady(scene, module, origin):
        return exemptions.UNSTEADY_TYPE
    if usage.is_tested(module, site.name) or usage.is_provided_for(site.place, text(site.receiver)):
        return exemptions.GUARDED_USE
    return None


def _excuse_in_project(
    scene: SemanticModel, module: Module, site: Site, origin: Origin, receiver: Receiver
) -> Unknown | None:
    if not _would_fail(module, site, origin, receiver):
        if origin.root == "this" or (receiver.homes[0] == "project" and not receiver.releases):
            return exemptions.OPEN_OBJECT
        return exemptions.HANDED_IN if origin.root == "parameter" else exemptions.UNDECLARED_READ
    if dynamic_members.is_added_by_program(scene, module, site.name, site.use, receiver, origin):
        return exemptions.ADDED_BY_PROGRAM
    if dynamic_members.is_filled_blindly(scene, module, receiver, origin):
        return exemptions.COPIED_MEMBERS
    if not site.is_misspelt and dynamic_members.may_come_from_set_up(scene, module, origin):
        return exemptions.UNSEEN_SET_UP
    return None


def _excuse_in_libraries(
    scene: SemanticModel,
    module: Module,
    site: Site,
    origin: Origin,
    receiver: Receiver,
    holders: list[Holder],
) -> Unknown | None:
    name = site.name
    if "browser" in receiver.homes and name.startswith(_VENDORS):
        return exemptions.UNDECLARED_MEMBER.because("it has the prefix of a browser's own member")
    if not origin.is_exact and _may_be_subtype(scene, name, receiver):
        return exemptions.SUBTYPE_MEMBER
    if receiver.releases and not holders and not module.is_typescript:
        return exemptions.UNDECLARED_MEMBER.because(
            "only the declarations of its package are known"
        )
    for holder in holders:
        if confirmation.is_put_together(scene.library, holder, name, receiver.members):
            return exemptions.COMPUTED_MEMBER
        if _is_shipped(scene, holder, site, receiver, origin):
            return exemptions.UNDECLARED_MEMBER
    if inference.may_be_another_overload(scene, module, origin, name):
        return exemptions.OTHER_OVERLOAD
    hosts = [*(release for release, _ in holders), *receiver.releases]
    if dynamic_members.is_added_by_plugin(scene, module, name, hosts, receiver):
        return exemptions.PLUGIN_MEMBER
    return None


def _site(module: Module, node: Node, is_misspelt: bool) -> Site | None:
    parent = node.parent
    if parent and parent.type == "member_expression" and (receiver := field(parent, "object")):
        use = usage.use_of(parent)
        variable = field(parent.parent, "name") if field(parent.parent, "value") == parent else None
        if use == "read" and variable and variable.type == "identifier":
            later, at = usage.strongest_use(module, variable)
            return Site(text(node), receiver, later, at if later == "call" else node, is_misspelt)
        return Site(text(node), receiver, use, node, is_misspelt)
    pattern = parent.parent if kind(parent) == "pair_pattern" and parent else parent
    if not pattern or kind(pattern.parent) != "variable_declarator":
        return None
    named = next((each for each in destructured(pattern) if each.node == node), None)
    if not named or not (receiver := field(pattern.parent, "value")):
        return None
    use, at = usage.strongest_use(module, named.local) if named.local else ("step", node)
    return Site(named.name, receiver, use, at if use != "read" else node, is_misspelt)


def _would_fail(module: Module, site: Site, origin: Origin, receiver: Receiver) -> bool:
    """A read gives undefined and goes on, so it takes more to call one a mistake."""
    home, is_call = receiver.homes[0], site.use == "call"
    if home == "project" and not receiver.releases:
        if module.is_typescript and receiver.is_written_in_typescript:
            return not module.in_answer or (is_call and origin.root != "this")
        is_part_shown = module.in_answer or not (site.is_misspelt or origin.is_exact)
        is_api = receiver.is_class or (receiver.has_methods and not origin.steps)
        return is_call and is_api and not (is_part_shown and origin.root == "this")
    if home == "browser" and module.in_answer and origin.root == "parameter":
        return "Element" in "".join(receiver.names) and is_call  # Else it may be Express's Request.
    if origin.root == "this" and (module.in_answer or not module.is_typescript):
        return (
            is_call
            and (home != "project" or site.is_misspelt)
            and bool(origin.steps or site.is_misspelt)
        )
    if is_call or site.is_misspelt or suggestions.from_another_language(receiver.names, site.name):
        return True
    if origin.root == "parameter":
        return home == "language" and module.is_typescript
    if home in ("language", "browser", "node"):
        is_closed = bool(receiver.names) and _CLOSED.issuperset(receiver.names)
        is_fresh = origin.root == "import" and origin.is_path and not origin.steps[1:]
        is_fresh |= origin.is_exact and bool(origin.steps) and origin.root == "global"
        return (
            is_closed
            or (is_fresh and site.use == "step")
            or (module.is_typescript and home == "language")
        )
    return (
        site.use == "step" or module.is_typescript or (origin.is_path and origin.root == "import")
    )


def _is_in_node(site: Site, receiver: Receiver, builtin: str) -> bool:
    owners = (builtin, *receiver.names, *receiver.ancestors)
    return "node" in receiver.homes and any(
        is_undeclared_member(each, site.name) for each in owners
    )


def _may_be_subtype(scene: SemanticModel, name: str, receiver: Receiver) -> bool:
    indexes = [scene.own_types, *map(scene.library.declared, receiver.releases)]
    if {"browser", "node", "language"} & {receiver.homes[0]}:
        indexes += scene.built_in
        if receiver.homes[0] == "language":  # Its own subtypes are all known to the compiler.
            indexes = [scene.own_types]
    return subtype_has(name, receiver.names, indexes)


def _is_shipped(
    scene: SemanticModel, holder: Holder, site: Site, receiver: Receiver, origin: Origin
) -> bool:
    # What `require` gives is often the very class that the declarations call the default.
    is_module = origin.root == "import" and origin.steps in ((), ("default",))
    return any(
        confirmation.belongs_to(each, receiver, site.name)
        or (is_module and "default" in receiver.members and confirmation.is_on_an_export(each))
        or (confirmation.may_belong_anywhere(each) and (each.may_be_called or site.use != "call"))
        for each in confirmation.definitions_in(scene.library, holder, site.name)
    )


def _missing(
    scene: SemanticModel,
    module: Module,
    site: Site,
    origin: Origin,
    receiver: Receiver,
    holders: list[Holder],
) -> MissingName:
    name, home = site.name, receiver.homes[0]
    target = scene.target(origin.imported)
    is_named = receiver.names and not (origin.is_path and origin.root in ("import", "global"))
    label = receiver.names[0] if is_named else " ".join(text(site.receiver).split())[-40:]
    proof = [f"{' or '.join(dict.fromkeys(receiver.names)) or label} declares no such member"]
    change = None
    if holders and isinstance(home, Unpacked):
        home = holders[0][0]
        proof.append(f"the JavaScript of {home} does not define it there either")
        subpath = target.subpath if isinstance(target, Package) else "."

        def has(other: Unpacked) -> bool:
            holder = other, confirmation.entries_of(other, subpath, "require")
            found = confirmation.definitions_in(scene.library, holder, name)
            return any(confirmation.belongs_to(each, receiver, name) for each in found)

        change = find_change(scene.library, home, f"{subpath} {receiver.names} {label} {name}", has)
    elif home == "node":
        builtin = [target.name] if isinstance(target, Builtin) and origin.is_path else []
        change = change_in_node(scene, lineage([*builtin, *receiver.names], scene.built_in), name)
    is_built_in = home in ("language", "browser", "node")
    hint = suggestions.nearest_hint(name, receiver.members)
    if "Promise" in receiver.names:
        hint = "This is a promise: `await` it first."
    return MissingName(
        name=f"{label}.{name}",
        product=scene.product(home),
        location=module.locate(site.place),
        proof=(*proof, "the program neither sets it nor tests for it"),
        confidence=0.95 if site.use == "call" else 0.85,
        change=change,
        lookalike=suggestions.from_another_language(receiver.names, name) if is_built_in else None,
        hint=hint,
        api=_api(target, origin, receiver, name),
    )


def _api(target: Target | None, origin: Origin, receiver: Receiver, name: str) -> str | None:
    steps = [x for x in origin.steps if x != "default"] if origin.is_path else receiver.names[:1]
    path = ".".join([*steps, name])
    if isinstance(target, Package):
        return f"npm:{target.name}{target.subpath[1:]}#{path}"
    return f"node:{target.name}#{path}" if isinstance(target, Builtin) else None
