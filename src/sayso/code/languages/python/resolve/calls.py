"""Finds the functions that each call reaches, and gives it and its keywords their results."""

import ast

from sayso.code.facts.apis import CalledModule
from sayso.code.languages.python import exemptions
from sayso.code.languages.python.fixes.editing import Editor, Edits, together
from sayso.code.languages.python.fixes.signature_match import fits
from sayso.code.languages.python.parse.usage import label_of
from sayso.code.languages.python.resolve.arity import (
    UNCONFIRMED_MISFIT,
    fitting,
    judge_arguments,
    problems_of,
    unpacks,
)
from sayso.code.languages.python.resolve.binding import functions_called, refusal_of
from sayso.code.languages.python.resolve.call_results import CallResults
from sayso.code.languages.python.resolve.call_site import CallSite, methods_below
from sayso.code.languages.python.resolve.context import Context
from sayso.code.languages.python.resolve.dynamic_classes import is_protocol
from sayso.code.languages.python.resolve.keywords import judge_keyword, taken_keyword
from sayso.code.languages.python.resolve.members import unknown_value
from sayso.code.languages.python.resolve.own_calls import judge_own_call
from sayso.code.languages.python.symbols.entities import (
    ClassRef,
    Entity,
    FunctionRef,
    Gap,
    Instance,
    ModuleRef,
)
from sayso.code.languages.python.symbols.model import Imported
from sayso.code.unknowns import UNKNOWN_CALLEE, UNPACKED_ARGUMENTS
from sayso.core.claims import Confirmed, Refuted, Unknown


def look_up_calls(inquiry: Context) -> None:
    usage = inquiry.usage
    for node in usage.calls:
        results = _results(inquiry, node)
        member = inquiry.claims.get((node.func, "member"))
        if member and isinstance(member.result, Refuted) and not results.has_fault:
            continue  # What does not exist is never called.
        if member and isinstance(member.result, Unknown) and not results.has_fault:
            results = CallResults.all(node, member.result)  # No signature is surer than its name.
        if results.call:
            inquiry.record(node, "call", label_of(node), usage.locate_call(node), results.call)
        for each in node.keywords:
            if each.arg:
                place = usage.locate_keyword(each)
                inquiry.record(each, "keyword", each.arg, place, results.keywords[each.arg])


def _results(inquiry: Context, node: ast.Call) -> CallResults:
    callees, is_described = _callees(inquiry, node)
    # A stub alone is no ground for a fault, unless ty finds one too.
    may_fault = not is_described or bool(inquiry.scene.complaints)
    faulty = []
    for callee in callees:
        results = _judge(inquiry, node, callee, may_fault)
        if not results.has_fault:
            # In a union, one member that takes the arguments rules out a fault.
            others = [each for each in callees if each is not callee]
            return _unless_refused(inquiry, node, others, results) if others else results
        faulty.append(results)
    if isinstance(node.func, ast.Attribute) and (
        provided := inquiry.usage.exemption_for(node.func.attr)
    ):
        return faulty[0].excused(provided)
    if inquiry.usage.index.expects_failure(node, "TypeError"):
        return faulty[0].excused(exemptions.GUARDED_USE)
    return faulty[0]


def _unless_refused(
    inquiry: Context, node: ast.Call, others: list[Entity], results: CallResults
) -> CallResults:
    """Withdraw the confirmation of whatever another member of the union refuses."""
    whole, keywords = results.call, dict(results.keywords)
    for callee in (each for each in others if isinstance(each, ClassRef | FunctionRef)):
        call = CallSite(inquiry, node, callee, functions_called(callee))
        for function in call.functions:
            if isinstance(whole, Confirmed) and problems_of(call, function):
                whole = exemptions.PART_OF_UNION
            for name, result in keywords.items():
                if isinstance(result, Confirmed) and refusal_of(function, name, keywords):
                    keywords[name] = exemptions.PART_OF_UNION
    return CallResults(whole, keywords)


def _callees(inquiry: Context, node: ast.Call) -> tuple[list[Entity], bool]:
    """What may be called, and whether only a stub led there."""
    scene, written = inquiry.scene, node.func
    callees = scene.entities(written)
    if len(callees) > 1 or not isinstance(callees[0], Gap):
        return callees, False
    if isinstance(written, ast.Attribute):
        [receiver, *others] = scene.entities(written.value)
        if isinstance(receiver, ModuleRef) and not others:
            return [_as_described(inquiry, receiver.name, written.attr)], True
        is_open = isinstance(receiver, Instance) and not receiver.exact and not others
        if is_open and callees[0] is Gap.ABSENT and node.keywords:
            assert isinstance(receiver, Instance)
            return [*methods_below(inquiry, receiver, written.attr)] or callees, False
    elif isinstance(written, ast.Name):
        match scene.module.summary.members.get(written.id):
            case [Imported(module, str(name))]:
                return [_as_described(inquiry, module, name)], True
    return callees, False


def _as_described(inquiry: Context, module: str, name: str) -> Entity:
    """A stub describes a compiled function, and says where one that is loaded lazily lives."""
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


def _judge(inquiry: Context, node: ast.Call, callee: Entity, may_fault: bool) -> CallResults:
    if isinstance(callee, ModuleRef):
        return _called_module(inquiry, node, callee)
    functions = functions_called(callee)
    if not functions or not isinstance(callee, ClassRef | FunctionRef):
        return judge_own_call(inquiry, node, callee) or CallResults.all(
            node, unknown_value(inquiry, node.func, UNKNOWN_CALLEE)
        )
    call = CallSite(inquiry, node, callee, functions)
    receiver = callee.receiving_class if isinstance(callee, FunctionRef) else None
    if receiver and is_protocol(receiver):
        return _confirmed_or(call, exemptions.INTERFACE)
    if not may_fault:
        return _confirmed_or(call, UNCONFIRMED_MISFIT)
    results = CallResults(None, {name: judge_keyword(call, name) for name in call.keywords})
    return results if results.has_fault else CallResults(judge_arguments(call), results.keywords)


def _confirmed_or(call: CallSite, exemption: Unknown) -> CallResults:
    """For a signature that can confirm a call, but not refute one."""
    keywords = CallResults(None, {name: taken_keyword(call, name) for name in call.keywords})
    if unpacks(call.node):
        return keywords._replace(call=UNPACKED_ARGUMENTS)
    is_unfit = any(problems_of(call, each) for each in call.functions)
    return keywords._replace(call=exemption if is_unfit else fitting(call))


def _called_module(inquiry: Context, node: ast.Call, module: ModuleRef) -> CallResults:
    results = CallResults.all(node, exemptions.CALLABLE_MODULE)
    # A module can make itself callable by changing its class or its entry in `sys.modules`.
    is_plain = not (module.summary.open_ended or module.summary.rewires_imports)
    if not is_plain or not inquiry.scene.complaint_to(node, "not-callable"):
        return results
    own_name = module.name.rpartition(".")[2].lower()
    meant = min((each for each in module.names() if each.lower() == own_name), default=None)
    place, product = inquiry.usage.locate_name(node.func), inquiry.world.product(module)
    edits: Edits = ()
    if meant and fits(node, module.member(meant)):
        edits = together(
            [Editor(inquiry.usage).insert(inquiry.usage.end_of(node.func), f".{meant}")]
        )
    return results._replace(
        call=CalledModule(
            module=module.name, product=product, location=place, meant=meant, edits=edits
        )
    )
