"""Attributes, and the names that `from ... import` takes."""

import ast

from sayso.code.facts import MissingName
from sayso.code.likeness import nearest
from sayso.code.python.apis import hints
from sayso.code.python.apis.absence import Absence
from sayso.code.python.apis.class_absence import absent_from_class
from sayso.code.python.apis.history import Query
from sayso.code.python.apis.inquiry import Inquiry
from sayso.code.python.apis.lookalikes import lookalike_member
from sayso.code.python.apis.module_absence import absent_from_module, tabled_advice
from sayso.code.python.apis.scene import is_none
from sayso.code.python.fixes.renames import member_edits
from sayso.code.python.fixes.successors import former_builtin
from sayso.code.python.symbols.entities import ClassRef, Entity, Gap, Instance, ModuleRef
from sayso.core.report import Location


def look_up_attributes(inquiry: Inquiry) -> None:
    scene, usage = inquiry.scene, inquiry.usage
    for node in usage.attributes:
        receivers = scene.entities(node.value)
        known: list[Entity] = [each for each in receivers if each is not Gap.OPAQUE]
        # A parameter is known by its default alone, and callers may pass something else.
        by_default = 0 < len(known) < len(receivers) and usage.is_parameter(node.value)
        receivers = known if by_default else receivers
        absence = _absence(inquiry, node, receivers[0])
        # In a union, one member that has it is enough.
        if absence is None or not all(_absence(inquiry, node, each) for each in receivers[1:]):
            continue
        if usage.provides(node.attr) or usage.guards.expects_failure(node, "AttributeError"):
            continue
        owner = receivers[0].of if isinstance(receivers[0], Instance) else receivers[0]
        assert isinstance(owner, ModuleRef | ClassRef)
        if by_default or (isinstance(owner, ClassRef) and _may_be_unfinished(inquiry, node, owner)):
            absence = absence._replace(only_if_removed=True)
        label = _label(inquiry, node.value, owner)
        _report(inquiry, owner, label, node, usage.locate_name(node), absence, receivers)


def look_up_imported_names(inquiry: Inquiry) -> None:
    scene, guards = inquiry.scene, inquiry.usage.guards
    for statement in guards.import_statements:
        if not isinstance(statement, ast.ImportFrom):
            continue
        module = inquiry.world.source.module(scene.reader.absolute(statement))
        for alias in statement.names if isinstance(module, ModuleRef) else ():
            assert isinstance(module, ModuleRef)
            flagged = scene.complaint_from(alias, "missing-module-member") is not None
            absence = alias.name != "*" and absent_from_module(
                inquiry.world, module, alias.name, flagged
            )
            if not absence or guards.expects_failure(statement, "ImportError"):
                continue
            if not inquiry.usage.provides(alias.name):
                line, start = inquiry.usage.start_of(alias)
                place = scene.program.span(line, start, line, start + len(alias.name))
                _report(inquiry, module, module.name, alias, place, absence, [module])


def _absence(inquiry: Inquiry, node: ast.Attribute, receiver: Entity) -> Absence | None:
    if isinstance(receiver, ModuleRef):
        flagged = inquiry.scene.complaint_to(node, "missing-attribute") is not None
        return absent_from_module(inquiry.world, receiver, node.attr, flagged)
    if isinstance(receiver, ClassRef | Instance) and not is_none(receiver):
        return absent_from_class(inquiry.scene, node, receiver)
    return None


def _may_be_unfinished(inquiry: Inquiry, node: ast.Attribute, cls: ClassRef) -> bool:
    """A mixin leans on classes that we may not see, and an answer shows only part of a class."""
    if cls.module.shelf.role != "project":
        return False
    inherited = {
        name
        for base in cls.ancestors()
        if base.module.shelf.role != "project"
        for name in base.definition.members
    }
    is_inside = inquiry.usage.own_class(node.value) is not None
    if not is_inside and inquiry.scene.program.kind != "answer":
        return False
    is_defined = node.attr in inquiry.usage.bindings or any(
        shelf.words.knows(node.attr) for shelf in inquiry.world.own
    )
    is_called = inquiry.usage.call_of(node) is not None
    return is_defined or not is_called or nearest(node.attr, inherited) is None


def _label(inquiry: Inquiry, receiver: ast.expr, owner: ModuleRef | ClassRef) -> str:
    """A class that only a stub package has is known to users by the attribute that gives it."""
    is_made_up = isinstance(owner, ClassRef) and owner.module.shelf.role == "stubs"
    if is_made_up and isinstance(receiver, ast.Attribute):
        outer = inquiry.scene.entities(receiver.value)[0]
        if isinstance(outer, Instance):
            return f"{outer.of.name}.{receiver.attr}"
    return owner.name


def _report(
    inquiry: Inquiry,
    owner: ModuleRef | ClassRef,
    label: str,
    node: ast.Attribute | ast.alias,
    place: Location,
    absence: Absence,
    receivers: list[Entity],
) -> None:
    name = node.attr if isinstance(node, ast.Attribute) else node.name
    world, shown = inquiry.world, f"{label}.{name}"
    origin = library_ancestor(owner) if isinstance(owner, ClassRef) else owner
    module = origin if isinstance(origin, ModuleRef) else origin.module
    path = (name,) if isinstance(origin, ModuleRef) else (*origin.name.split("."), name)
    change = inquiry.change(
        module, Query(module.name, path), shown if absence.only_if_removed else None
    )
    if absence.only_if_removed and change is None:
        return
    lookalike = None if change else lookalike_member(owner, name)
    if not change and not lookalike and inquiry.predates_stubs(module, shown):
        return
    advice = absence.fix or (tabled_advice(owner, name) if isinstance(owner, ModuleRef) else None)
    known = [each for each in receivers if isinstance(each, ModuleRef | ClassRef | Instance)]
    hint = advice
    if isinstance(owner, ModuleRef) and former_builtin(owner, name):
        hint = hint or f"Use the built-in `{name}`."
    elif isinstance(owner, ModuleRef):
        hint = hint or hints.moved_hint(world, owner, name)
    own = owner if isinstance(owner, ModuleRef) else owner.module
    inquiry.facts.append(
        MissingName(
            name=f"{origin.name}.{name}" if change else shown,
            product=world.product(module if change else own),
            location=place,
            proof=(absence.proof,),
            confidence=0.99 if change and not absence.only_if_removed else absence.confidence,
            change=change,
            lookalike=lookalike,
            hint=hint or hints.nearest_member(owner, label, name),
            api=".".join((module.name, *path)) if module.shelf.role != "project" else None,
            edits=member_edits(inquiry, node, known, change, advice, lookalike),
        )
    )


def library_ancestor(cls: ClassRef) -> ClassRef:
    """The nearest class that is not the project's own; failing that, the class itself."""
    inherited = (each for each in cls.ancestors() if each.module.shelf.role != "project")
    return next((each for each in inherited if each.name != "object"), cls)
