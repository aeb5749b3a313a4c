"""Decides whether a class or an object really lacks a member."""

import ast
import builtins
import re

from sayso.code.languages.python import exemptions
from sayso.code.languages.python.resolve.absence import Absence
from sayso.code.languages.python.resolve.dynamic_classes import (
    is_bag,
    is_interface,
    is_metaclass,
    is_mostly_abstract,
    openness_of,
    own_openness,
)
from sayso.code.languages.python.resolve.dynamic_members import provided_elsewhere
from sayso.code.languages.python.resolve.module_absence import neighbours_of
from sayso.code.languages.python.resolve.search_path import SearchPath
from sayso.code.languages.python.resolve.semantic_model import SemanticModel
from sayso.code.languages.python.symbols.deprecation import way_forward
from sayso.code.languages.python.symbols.entities import ClassRef, Entity, Gap, Instance, ModuleRef
from sayso.code.languages.python.symbols.model import CatchAll, Openness
from sayso.core.claims import Confirmed, Unknown


def absent_from_class(
    scene: SemanticModel, node: ast.Attribute, receiver: ClassRef | Instance
) -> Absence | Confirmed | Unknown:
    """Judge a member that neither the class nor a base that can be read defines."""
    cls = receiver.of if isinstance(receiver, Instance) else receiver
    found, name = cls.member(node.attr), node.attr
    if name.startswith("__"):
        return exemptions.SPECIAL_NAME
    flagged = scene.complaint_to(node, "missing-attribute") is not None
    catch_all = cls.catch_all if isinstance(receiver, Instance) else None
    if catch_all is None and _metaclass_may_provide(cls.metaclass, name):
        return exemptions.METACLASS
    unopposed = found is Gap.ABSENT and (scene.ty_is_blind(node.value) or bool(catch_all))
    stubs_disagree = found is Gap.ABSENT and scene.world.has_stub_package(cls.module)
    if not (flagged or unopposed or stubs_disagree):
        return exemptions.UNREAD_BASE if found is Gap.HIDDEN else exemptions.UNCONFIRMED_ABSENCE
    is_called = scene.usage.call_of(node) is not None
    if catch_all:
        absence = _past_catch_all(scene, node, cls, catch_all, is_called)
    else:
        absence = _from_plain_class(scene, node, cls, is_called, flagged or unopposed)
    if isinstance(absence, Unknown):
        return absence
    return provided_elsewhere(scene, node, receiver) or absence


def _metaclass_may_provide(metaclass: Entity, name: str) -> bool:
    if not isinstance(metaclass, ClassRef):
        return name == "mro"
    return metaclass.member(name) is not Gap.ABSENT or metaclass.catch_all is not None


def _past_catch_all(
    scene: SemanticModel, node: ast.Attribute, cls: ClassRef, catch_all: CatchAll, is_called: bool
) -> Absence | Unknown:
    name, world = node.attr, scene.world
    hook = exemptions.GETATTR_HOOK.because(f"the `__getattr__` of {cls.name} may supply it")
    if name in scene.usage.words or cls.module.shelf.role == "project":
        return hook
    if name in catch_all.refused:
        refusal = catch_all.refused[name]
        return Absence(f"the class refuses it by name: {refusal}", 0.99, fix=way_forward(refusal))
    undefined = f"{cls.name} defines no `{name}`"
    if catch_all.fallback == "nothing":
        return Absence(f"{undefined}, and its `__getattr__` does not supply it", 0.95)
    if not is_called:
        is_indexed = isinstance(scene.usage.index.parent(node), ast.Subscript)
        is_data = catch_all.fallback == "own items"
        return Absence(undefined, 0.85, hook) if is_indexed and is_data else hook
    call = scene.usage.call_of(node)
    gives_data = isinstance(call, ast.Call) and scene.complaint_to(call, "not-callable")
    if gives_data or (catch_all.fallback == "own items" and not _is_mapping(cls)):
        return Absence(f"{undefined}; its `__getattr__` gives data, which cannot be called", 0.95)
    if catch_all.fallback == "anything":
        return hook
    everyone = [*world.packages, *world.own, world.typeshed]
    if catch_all.fallback == "items" and not _is_mapping(cls):
        everyone = world.circle(cls.module)  # It hands nothing on to another package's object.
    is_known = any(shelf.words.knows(name) for shelf in everyone)
    if not is_known and not scene.usage.is_parameter(node.value):
        return Absence(
            f"{undefined}, and the name occurs nowhere in {world.product(cls.module)}", 0.8
        )
    return hook if catch_all.fallback == "delegate" else Absence(undefined, 0.85, hook)


def _is_mapping(cls: ClassRef) -> bool:
    return any(each.name in {"dict", "Mapping", "UserDict"} for each in cls.ancestors())


def _from_plain_class(
    scene: SemanticModel, node: ast.Attribute, cls: ClassRef, is_called: bool, ty_agrees: bool
) -> Absence | Unknown:
    name, world = node.attr, scene.world
    ancestors = list(cls.ancestors())
    described = [each for each in ancestors if each.module.is_stub and each.name != "object"]
    if described and name.startswith("_"):
        return exemptions.PRIVATE_NAME
    if is_interface(cls):
        return exemptions.INTERFACE
    if is_metaclass(cls):
        return exemptions.METACLASS.because(f"it is some class whose metaclass is {cls.name}")
    if is_bag(cls):
        return exemptions.ATTRIBUTE_BAG
    proof = f"neither {cls.name} nor its base classes define `{name}`"
    package = world.release_of(cls.module) or cls.module.shelf
    if not ty_agrees:
        doubt = exemptions.UNCONFIRMED_ABSENCE
        if not is_called:
            return doubt
        return Absence(proof, 0.9, doubt if package.words.knows(name) else None)
    if any(_undocumented(world, each, name) for each in described):
        return Absence(proof, 0.99, exemptions.OMITTED_FROM_STUB)
    has_source = cls.module.shelf.role != "stdlib" and not _is_compiled(world, cls)
    if cls.module.is_stub and has_source and package.words.knows(name):
        return Absence(proof, 0.9, exemptions.OMITTED_FROM_STUB)
    if is_mostly_abstract(cls):
        return Absence(proof, 0.9, exemptions.ABSTRACT_BASE)
    openness = openness_of(world, cls)
    if openness is Openness.CLOSED:
        return Absence(proof, 0.99)
    may_be_data = openness is Openness.FROM_DATA and not is_called
    return _from_open_class(scene, cls, name, proof, may_be_data)


def _from_open_class(
    scene: SemanticModel, cls: ClassRef, name: str, proof: str, may_be_data: bool
) -> Absence | Unknown:
    world, ancestors = scene.world, list(cls.ancestors())
    doubt = exemptions.GENERATED_MEMBERS.because(f"{cls.name} makes members at run time")
    if any(_spells(each, name) for each in ancestors if each.module.shelf.role == "release"):
        return doubt
    is_listed = name in scene.usage.words or _is_quoted_nearby(ancestors, name)
    if may_be_data and is_listed:
        return doubt
    is_weak = is_listed or may_be_data or _is_built_on_a_word(scene, cls, name)
    if cls.module.shelf.role == "project":
        is_weak = is_weak or any(shelf.words.knows(name) for shelf in (*world.packages, *world.own))
    return Absence(proof, 0.9, doubt if is_weak else None)


def _is_quoted_nearby(ancestors: list[ClassRef], name: str) -> bool:
    """A table of generated names lies in a class's module, or in one that it imports."""
    homes = {each.module for each in ancestors if each.module.shelf.role in {"release", "stubs"}}
    homes = {each for each in homes if each.is_stub or each.shelf.words.quotes(name)}
    near = {*homes, *(each for home in homes for each in neighbours_of(home))}
    quoted = re.compile(rf"[\"'.:]{name}[\"']")
    return any(isinstance(each, ModuleRef) and quoted.search(each.text) for each in near)


def _is_built_on_a_word(scene: SemanticModel, cls: ClassRef, name: str) -> bool:
    """Whether it holds a word that the program gave: `get_size_display` for a field `size`."""
    own = [each for each in cls.ancestors() if each.module.shelf.role == "project"]
    fields = {field for each in own for field in each.definition.members}
    is_around_field = any(f"_{field}_" in f"_{name}_" for field in fields)
    words = (word for word in scene.usage.words if len(word) > 2 and word.isidentifier())
    return is_around_field or any(name.endswith(word) for word in words)


def _spells(cls: ClassRef, name: str) -> bool:
    """Whether the class's module holds the name as a string, or all of it but a known affix."""
    stems = "|".join([name, *cls.module.shelf.words.stems(name)])
    is_quoted = re.search(rf"[\"'](?:{stems})[\"']", cls.module.text)
    return bool(is_quoted) and own_openness(cls) is not Openness.CLOSED


def _is_compiled(world: SearchPath, cls: ClassRef) -> bool:
    running = world.source.module(cls.module.name)
    return isinstance(running, ModuleRef) and running.is_stub


def _undocumented(world: SearchPath, cls: ClassRef, name: str) -> bool:
    if cls.module.shelf.role != "stdlib":
        return False
    if cls.module.name == "builtins":
        return hasattr(getattr(builtins, cls.name, None), name)
    running = world.running_stdlib.find(cls.module.name, cls.name)
    return isinstance(running, ClassRef) and name in running.names()
