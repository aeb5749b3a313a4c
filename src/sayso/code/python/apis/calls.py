"""Finds the functions that each call reaches, and has its arguments checked against them."""

import ast

from sayso.code.facts import BadCall, CalledModule, MissingName
from sayso.code.python.apis.arity import miscounted
from sayso.code.python.apis.binding import functions_called, has_plain_fields
from sayso.code.python.apis.call_site import CallSite, methods_below
from sayso.code.python.apis.inquiry import Inquiry
from sayso.code.python.apis.keywords import unknown_keyword
from sayso.code.python.apis.openness import is_protocol
from sayso.code.python.fixes.editing import Editor, Edits, together
from sayso.code.python.fixes.fitting import fits
from sayso.code.python.symbols.entities import (
    ClassRef,
    Entity,
    FunctionRef,
    Gap,
    Instance,
    ModuleRef,
)
from sayso.code.python.symbols.model import Imported


def look_up_calls(inquiry: Inquiry) -> None:
    for node in inquiry.usage.calls:
        # In a union, one member that takes the arguments is enough.
        facts: list[list[object]] = []
        for callee in _callees(inquiry, node):
            facts.append(_faults(inquiry, node, callee))
            if not facts[-1]:
                break
        if all(facts) and not _is_excused(inquiry, node):
            inquiry.facts += facts[0]


def _callees(inquiry: Inquiry, node: ast.Call) -> list[Entity]:
    scene, written = inquiry.scene, node.func
    callees = scene.entities(written)
    if len(callees) > 1 or not isinstance(callees[0], Gap):
        return callees
    if isinstance(written, ast.Attribute):
        [receiver, *others] = scene.entities(written.value)
        if isinstance(receiver, ModuleRef) and not others:
            return [_as_described(inquiry, receiver.name, written.attr)]
        is_open = isinstance(receiver, Instance) and not receiver.exact and not others
        if is_open and callees[0] is Gap.ABSENT and node.keywords:
            assert isinstance(receiver, Instance)
            return [*methods_below(inquiry, receiver, written.attr)] or callees
    elif isinstance(written, ast.Name):
        match scene.module.summary.members.get(written.id):
            case [Imported(module, str(name))]:
                return [_as_described(inquiry, module, name)]
    return callees


def _as_described(inquiry: Inquiry, module: str, name: str) -> Entity:
    """A stub describes a compiled function, and says where one that is loaded lazily lives."""
    if not inquiry.scene.complaints:
        return Gap.OPAQUE
    found, package = inquiry.world.stubs.find(module, name), inquiry.world.provider(module)
    is_compiled = package and package.release and package.release.compiled
    if not isinstance(found, FunctionRef | ClassRef):
        return Gap.OPAQUE
    if found.module.is_stub:
        return found if is_compiled else Gap.OPAQUE
    running = inquiry.world.source.module(module)
    if not (isinstance(running, ModuleRef) and running.catch_all) or name in running.names():
        return Gap.OPAQUE
    path = found.path if isinstance(found, FunctionRef) else found.name
    return inquiry.world.source.find(found.module.name, path)


def _faults(inquiry: Inquiry, node: ast.Call, callee: Entity) -> list[object]:
    if isinstance(callee, ModuleRef):
        return _called_module(inquiry, node, callee)
    functions = functions_called(callee)
    if not functions or not isinstance(callee, ClassRef | FunctionRef):
        return _faults_ty_alone_sees(inquiry, node, callee)
    receiver = callee.receiving_class if isinstance(callee, FunctionRef) else None
    if receiver and is_protocol(receiver):
        return []  # What stands behind it may take more.
    call = CallSite(inquiry, node, callee, functions)
    unknown = [fact for keyword in call.keywords if (fact := unknown_keyword(call, keyword))]
    # A misnamed argument also leaves one missing; that is one fault.
    return [*unknown] or [*filter(None, [miscounted(call)])]


def _called_module(inquiry: Inquiry, node: ast.Call, module: ModuleRef) -> list[object]:
    # A module can make itself callable by changing its class or its entry in `sys.modules`.
    is_plain = not (module.summary.open_ended or module.summary.rewires_imports)
    if not is_plain or not inquiry.scene.complaint_to(node, "not-callable"):
        return []
    own_name = module.name.rpartition(".")[2].lower()
    meant = min((each for each in module.names() if each.lower() == own_name), default=None)
    place, product = inquiry.usage.locate_name(node.func), inquiry.world.product(module)
    edits: Edits = ()
    if meant and fits(node, module.member(meant)):
        edits = together(
            [Editor(inquiry.usage).insert(inquiry.usage.end_of(node.func), f".{meant}")]
        )
    return [
        CalledModule(module=module.name, product=product, location=place, meant=meant, edits=edits)
    ]


def _is_excused(inquiry: Inquiry, node: ast.Call) -> bool:
    replaced = isinstance(node.func, ast.Attribute) and inquiry.usage.provides(node.func.attr)
    return replaced or inquiry.usage.guards.expects_failure(node, "TypeError")


def _faults_ty_alone_sees(inquiry: Inquiry, node: ast.Call, callee: Entity) -> list[object]:
    """Calls of the program's own functions, and of constructors that ty writes for a dataclass."""
    scene, usage = inquiry.scene, inquiry.usage
    if not scene.complaints:
        return []
    name = ast.unparse(node.func)
    bindings = usage.bindings.get(name, [])
    is_own = len(bindings) == 1 and getattr(bindings[0], "decorator_list", None) == []
    is_own = is_own and not isinstance(bindings[0], ast.ClassDef)
    if not (is_own or (isinstance(callee, ClassRef) and has_plain_fields(callee))):
        return []
    product = (
        inquiry.world.product(callee.module) if isinstance(callee, ClassRef) else "this program"
    )
    facts: list[object] = [
        MissingName(
            name=each.arg,
            of_call=name,
            product=product,
            location=usage.locate_keyword(each),
            proof=(f"`{name}` declares no parameter or field `{each.arg}`",),
            confidence=0.95,
        )
        for each in node.keywords
        if each.arg
        and scene.complaint_from(each, "unknown-argument")
        and not (isinstance(callee, ClassRef) and f"_{each.arg}" in callee.names())
    ]
    too_many = (scene.complaint_from(each, "too-many-positional-arguments") for each in node.args)
    complaint = scene.complaint_to(node, "missing-argument") or next(filter(None, too_many), None)
    if complaint and not facts:
        problem = (
            "is missing a required argument"
            if complaint.rule == "missing-argument"
            else "is given too many arguments"
        )
        facts.append(
            BadCall(
                callee=name,
                problem=problem,
                location=usage.locate_name(node.func),
                proof=(complaint.message,),
            )
        )
    return facts
