"""Finds members that the compiler cannot resolve, and that do not exist at run time either."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node

from sayso.code.facts.apis import MissingName
from sayso.core.claims import Confirmed, Unknown
from sayso.packages.npm.release import NpmRelease
from .. import exemptions
from ..builtins import is_undeclared_member
from ..compiler.program import Type
from ..dependencies.linker import BuiltinTarget, PackageTarget, Target
from ..package_files.declarations import subtype_has, with_supertypes
from ..parse import usage
from ..parse.imports import destructured
from ..parse.module import Module
from ..parse.origins import ValueOrigin, origin_of
from ..parse.syntax import field, kind, text
from . import dynamic_members, inference, runtime_members, suggestions
from .builtin_imports import UNDECLARED_IN_NODE, change_in_node
from .other_releases import find_change
from .receivers import Receiver, describe_receiver
from .runtime_members import PackageEntry
from .semantic_model import SemanticModel

NO_SUCH_MEMBER = (2339, 2550, 2551, 2576, 2812)

_MISSPELT = 2551
_VENDORS = ("webkit", "Webkit", "moz", "Moz", "ms", "attachEvent", "detachEvent")
_CLOSED = frozenset({"Map", "Set", "Promise", "Date", "Math", "Response"})


class MemberUse(Struct, frozen=True):
    """A member that the compiler cannot resolve, and what the code does with it."""

    module: Module
    name: str
    receiver: Node
    origin: ValueOrigin
    use: usage.Use
    place: Node
    is_misspelt: bool = False


def check_members(model: SemanticModel, module: Module) -> Iterator[MissingName]:
    results = model.results(module)
    for diagnostic, node in model.unhandled_diagnostics(module, *NO_SUCH_MEMBER):
        if member := _member_use(module, node):
            result = _resolve(model, replace(member, is_misspelt=diagnostic.code == _MISSPELT))
            if isinstance(result, MissingName):
                yield results.refute("member", node, result, member.place)
            else:
                results.note(node, result)
    for access, given in inference.calls_on_parameters(model, module):
        if member := _member_use(module, access):
            member = replace(member, origin=ValueOrigin("value", member.receiver, ()))
            if isinstance(result := _resolve(model, member, given), MissingName):
                yield results.refute("member", access, result, member.place)


def _resolve(
    model: SemanticModel, member: MemberUse, known: Type | None = None
) -> MissingName | Confirmed | Unknown:
    if reason := _exemption_in_module(model, member):
        return reason
    of = known or model.type_of(member.module, member.receiver)
    receiver = describe_receiver(model, of, member.name)
    if isinstance(receiver, Unknown):
        return receiver
    if reason := _exemption_in_project(model, member, receiver):
        return reason
    target = model.target(member.origin.imported)
    source = target if isinstance(target, PackageTarget) else None
    key = "packages", source, *receiver.releases
    packages = model.cached(key, lambda: runtime_members.packages_behind(model, receiver, source))
    if member.name[0] in "_$" and (packages or receiver.providers[0] != "project"):
        return exemptions.PRIVATE_MEMBER
    builtin = target.name if isinstance(target, BuiltinTarget) else ""
    owners = (builtin, *receiver.names, *receiver.ancestors)
    if "node" in receiver.providers and any(is_undeclared_member(x, member.name) for x in owners):
        return UNDECLARED_IN_NODE
    reason = _exemption_in_packages(model, member, receiver, packages)
    return reason or _missing(model, member, receiver, packages)


def _exemption_in_module(model: SemanticModel, member: MemberUse) -> Unknown | None:
    """Return an exemption that does not depend on the receiver's type."""
    module, origin, name = member.module, member.origin, member.name
    if member.use in ("write", "test"):
        return exemptions.GUARDED_USE
    if not name.replace("$", "_").isidentifier():
        return exemptions.PRIVATE_MEMBER if name[:1] == "#" else exemptions.UNDECLARED_READ
    is_of_parameter = origin.root == "parameter" and not module.is_typescript and origin.steps
    if is_of_parameter and member.use != "call" and not member.is_misspelt:
        return exemptions.HANDED_IN
    if inference.has_unstable_type(model, module, origin):
        return exemptions.UNSTEADY_TYPE
    receiver = text(member.receiver)
    if usage.is_tested(module, name) or usage.tolerates_failure(member.place, receiver):
        return exemptions.GUARDED_USE
    return None


def _exemption_in_project(
    model: SemanticModel, member: MemberUse, receiver: Receiver
) -> Unknown | None:
    module, origin, name = member.module, member.origin, member.name
    if not _would_fail(member, receiver):
        if origin.root == "this" or (receiver.providers[0] == "project" and not receiver.releases):
            return exemptions.OPEN_OBJECT
        return exemptions.HANDED_IN if origin.root == "parameter" else exemptions.UNDECLARED_READ
    if dynamic_members.is_added_by_program(model, module, name, member.use, receiver, origin):
        return exemptions.ADDED_BY_PROGRAM
    if dynamic_members.has_copied_members(model, module, receiver, origin):
        return exemptions.COPIED_MEMBERS
    if not member.is_misspelt and dynamic_members.may_come_from_setup(model, module, origin):
        return exemptions.UNSEEN_SET_UP
    return None


def _exemption_in_packages(
    model: SemanticModel, member: MemberUse, receiver: Receiver, packages: list[PackageEntry]
) -> Unknown | None:
    module, origin, name = member.module, member.origin, member.name
    if "browser" in receiver.providers and name.startswith(_VENDORS):
        return exemptions.UNDECLARED_MEMBER.because("it has the prefix of a browser's own member")
    if not origin.is_exact and _may_be_subtype(model, name, receiver):
        return exemptions.SUBTYPE_MEMBER
    if receiver.releases and not packages and not module.is_typescript:
        reason = "only the declarations of its package are known"
        return exemptions.UNDECLARED_MEMBER.because(reason)
    for package in packages:
        if runtime_members.is_computed_name(model.package_files, package, name, receiver.members):
            return exemptions.COMPUTED_MEMBER
        if _is_defined_at_run_time(model, package, member, receiver):
            return exemptions.UNDECLARED_MEMBER
    if inference.may_be_another_overload(model, module, origin, name):
        return exemptions.OTHER_OVERLOAD
    block = module.source.block
    if block and block.has_unseen_scripts and receiver.providers[0] == "language":
        return exemptions.PLUGIN_MEMBER.because("a script that the page loads may add it")
    hosts = [*(release for release, _ in packages), *receiver.releases]
    if dynamic_members.is_added_by_plugin(model, module, name, hosts, receiver):
        return exemptions.PLUGIN_MEMBER
    return None


def _member_use(module: Module, node: Node) -> MemberUse | None:
    parent, name, place = node.parent, text(node), node
    if parent and parent.type == "member_expression" and (receiver := field(parent, "object")):
        use = usage.use_of(parent)
        variable = field(parent.parent, "name") if field(parent.parent, "value") == parent else None
        if use == "read" and variable and variable.type == "identifier":
            use, at = usage.strongest_use(module, variable)
            place = at if use == "call" else node
    else:
        pattern = parent.parent if kind(parent) == "pair_pattern" and parent else parent
        if not pattern or kind(pattern.parent) != "variable_declarator":
            return None
        named = next((each for each in destructured(pattern) if each.node == node), None)
        if not named or not (receiver := field(pattern.parent, "value")):
            return None
        use, at = usage.strongest_use(module, named.local) if named.local else ("step", node)
        name, place = named.name, node if use == "read" else at
    return MemberUse(module, name, receiver, origin_of(module, receiver), use, place)


def _would_fail(member: MemberUse, receiver: Receiver) -> bool:
    """Whether a missing member is a mistake here. A read only gives undefined, so it needs more."""
    module, origin, is_misspelt = member.module, member.origin, member.is_misspelt
    provider, is_call = receiver.providers[0], member.use == "call"
    if provider == "project" and not receiver.releases:
        if module.is_typescript and receiver.is_written_in_typescript:
            return not module.in_answer or (is_call and origin.root != "this")
        is_part_shown = module.in_answer or not (is_misspelt or origin.is_exact)
        is_api = receiver.is_class or (receiver.has_methods and not origin.steps)
        return is_call and is_api and not (is_part_shown and origin.root == "this")
    if provider == "browser" and module.in_answer and origin.root == "parameter":
        return "Element" in "".join(receiver.names) and is_call  # Else it may be Express's Request.
    if origin.root == "this" and (module.in_answer or not module.is_typescript):
        return is_call and (is_misspelt or (provider != "project" and bool(origin.steps)))
    if is_call or is_misspelt or suggestions.from_another_language(receiver.names, member.name):
        return True
    if origin.root == "parameter":
        return provider == "language" and module.is_typescript
    if provider in ("language", "browser", "node"):
        is_closed = bool(receiver.names) and _CLOSED.issuperset(receiver.names)
        is_fresh = origin.root == "import" and origin.is_path and not origin.steps[1:]
        is_fresh |= origin.is_exact and bool(origin.steps) and origin.root == "global"
        is_checked = module.is_typescript and provider == "language"
        return is_closed or is_checked or (is_fresh and member.use == "step")
    is_export = origin.is_path and origin.root == "import"
    return member.use == "step" or module.is_typescript or is_export


def _may_be_subtype(model: SemanticModel, name: str, receiver: Receiver) -> bool:
    indexes = [model.own_types]
    if receiver.providers[0] != "language":  # Its own subtypes are all known to the compiler.
        indexes += map(model.package_files.declared, receiver.releases)
    if receiver.providers[0] in ("browser", "node"):
        indexes += model.built_in
    return subtype_has(name, receiver.names, indexes)


def _is_defined_at_run_time(
    model: SemanticModel, package: PackageEntry, member: MemberUse, receiver: Receiver
) -> bool:
    # What `require` gives is often the very class that the declarations call the default.
    is_module = member.origin.root == "import" and member.origin.steps in ((), ("default",))
    is_call = member.use == "call"
    return any(
        runtime_members.belongs_to(each, receiver, member.name)
        or (is_module and "default" in receiver.members and runtime_members.is_on_an_export(each))
        or (runtime_members.may_belong_anywhere(each) and (each.may_be_called or not is_call))
        for each in runtime_members.definitions_in(model.package_files, package, member.name)
    )


def _missing(
    model: SemanticModel, member: MemberUse, receiver: Receiver, packages: list[PackageEntry]
) -> MissingName:
    name, origin, provider = member.name, member.origin, receiver.providers[0]
    target = model.target(origin.imported)
    is_named = receiver.names and not (origin.is_path and origin.root in ("import", "global"))
    label = receiver.names[0] if is_named else " ".join(text(member.receiver).split())[-40:]
    proof = [f"{' or '.join(dict.fromkeys(receiver.names)) or label} declares no such member"]
    change = None
    if packages and isinstance(provider, NpmRelease):
        provider = packages[0][0]
        proof.append(f"the JavaScript of {provider} does not define it there either")
        subpath = target.subpath if isinstance(target, PackageTarget) else "."

        def has(other: NpmRelease) -> bool:
            package = other, runtime_members.entries_of(other, subpath, "require")
            found = runtime_members.definitions_in(model.package_files, package, name)
            return any(runtime_members.belongs_to(each, receiver, name) for each in found)

        key = f"{subpath} {receiver.names} {label} {name}"
        change = find_change(model.package_files, provider, key, has)
    elif provider == "node":
        builtin = [target.name] if isinstance(target, BuiltinTarget) and origin.is_path else []
        owners = with_supertypes([*builtin, *receiver.names], model.built_in)
        change = change_in_node(model, owners, name)
    is_built_in = provider in ("language", "browser", "node")
    hint = suggestions.nearest_hint(name, receiver.members)
    if "Promise" in receiver.names:
        hint = "This is a promise: `await` it first."
    return MissingName(
        name=f"{label}.{name}",
        product=model.product(provider),
        location=member.module.locate(member.place),
        proof=(*proof, "the program neither sets it nor tests for it"),
        confidence=0.95 if member.use == "call" else 0.85,
        change=change,
        lookalike=suggestions.from_another_language(receiver.names, name) if is_built_in else None,
        hint=hint,
        api=_api(target, origin, receiver, name),
    )


def _api(target: Target | None, origin: ValueOrigin, receiver: Receiver, name: str) -> str | None:
    steps = [x for x in origin.steps if x != "default"] if origin.is_path else receiver.names[:1]
    path = ".".join([*steps, name])
    if isinstance(target, PackageTarget):
        return f"npm:{target.name}{target.subpath[1:]}#{path}"
    return f"node:{target.name}#{path}" if isinstance(target, BuiltinTarget) else None
