"""Attributes that are assigned, updated or deleted. None is refuted: a write may add a member."""

import ast

from sayso.code.languages.python.parse.usage import label_of
from sayso.code.languages.python.resolve.context import Context
from sayso.code.languages.python.resolve.members import (
    library_ancestor,
    present_member,
    unknown_value,
)
from sayso.code.languages.python.resolve.presence import is_only_on_instances
from sayso.code.languages.python.resolve.semantic_model import is_none
from sayso.code.languages.python.symbols.entities import (
    ClassRef,
    Entity,
    FunctionRef,
    Gap,
    Instance,
    ModuleRef,
)
from sayso.code.unknowns import UNDECLARED_WRITE, UNKNOWN_RECEIVER


def look_up_writes(inquiry: Context) -> None:
    usage = inquiry.usage
    for node in usage.written:
        receivers = inquiry.scene.entities(node.value)
        if not usage.is_update(node) and _defines(inquiry, node, receivers):
            continue
        is_circular = _only_updated(inquiry, node, receivers[0])
        result = None if is_circular else present_member(inquiry, node, receivers)
        if not result and all(isinstance(each, Gap) or is_none(each) for each in receivers):
            result = unknown_value(inquiry, node.value, UNKNOWN_RECEIVER)
        place = usage.locate_name(node)
        inquiry.record(node, "member", label_of(node), place, result or UNDECLARED_WRITE)


def _defines(inquiry: Context, node: ast.Attribute, receivers: list[Entity]) -> bool:
    """Whether the object is wholly the program's own, so that assigning makes the member."""
    if all(isinstance(each, Gap) for each in receivers):
        return isinstance(node.value, ast.Name) and node.value.id in inquiry.usage.defined
    return all(map(_is_own, receivers))


def _only_updated(inquiry: Context, node: ast.Attribute, receiver: Entity) -> bool:
    """A class's members include all that it stores on `self`, but `+=` cannot confirm itself."""
    usage, name = inquiry.usage, node.attr
    if name in usage.assigned or not isinstance(receiver, Instance):
        return False
    owners = [each for each in receiver.of.ancestors() if name in each.definition.members]
    is_here = all(each.module is inquiry.scene.module for each in owners)
    return is_here and is_only_on_instances(inquiry.world, receiver.of, name)


def _is_own(receiver: Entity) -> bool:
    owner = receiver.of if isinstance(receiver, Instance) else receiver
    if isinstance(owner, ClassRef):
        return None not in owner.lineage() and _is_own(library_ancestor(owner).module)
    module = owner.module if isinstance(owner, FunctionRef) else owner
    return isinstance(module, ModuleRef) and module.shelf.role == "project"
