"""Gives each keyword of a call its result."""

import re

from sayso.code.facts.apis import MissingName
from sayso.code.languages.python import exemptions
from sayso.code.languages.python.fixes.arguments import keyword_edits
from sayso.code.languages.python.resolve import suggestions
from sayso.code.languages.python.resolve.binding import Trail, keywords_of, refusal_of, wrappers
from sayso.code.languages.python.resolve.call_site import CallSite, keyword_query
from sayso.code.languages.python.resolve.context import Result
from sayso.code.languages.python.resolve.presence import confirm_keyword
from sayso.code.languages.python.symbols.entities import FunctionRef
from sayso.code.languages.python.symbols.model import Function, Kind
from sayso.code.languages.python.symbols.module_resolver import ModuleResolver
from sayso.code.suggestions import nearest
from sayso.code.unknowns import OPEN_KEYWORDS
from sayso.core.claims import Confirmed, Unknown


def judge_keyword(call: CallSite, keyword: str) -> Result:
    inquiry = call.inquiry
    flagged = _is_flagged(call, keyword)
    trail = next(filter(None, (_refusal(call, each, keyword) for each in call.functions)), ())
    if trail and (exemption := _exemption(call, trail, keyword, flagged)):
        return exemption
    if not trail and not _may_be_leftover(call, keyword):
        return taken_keyword(call, keyword)
    function = trail[0] if trail else call.functions[0]
    needed_for = None if trail else f"`{keyword}` of {call.name}"
    change = inquiry.change(*keyword_query(function, keyword), needed_for)
    if not change and not trail:
        return taken_keyword(call, keyword)
    if not change and inquiry.predates_stubs(function.module):
        return exemptions.OLD_PYTHON
    proof = [f"the signature is `{suggestions.signature(call.name, function)}`"]
    if len(trail) > 1:
        proof.append(f"`**kwargs` ends up in `{suggestions.signature(trail[-1].path, trail[-1])}`")
    return MissingName(
        name=keyword,
        of_call=call.name,
        product=inquiry.world.product(function.module),
        location=inquiry.usage.locate_keyword(call.keywords[keyword]),
        proof=tuple(proof),
        confidence=0.99 if flagged else 0.9,
        change=change,
        hint=_hint(call, keyword, trail or (function,)),
        api=call.api,
        edits=keyword_edits(call, function, keyword, change),
    )


def taken_keyword(call: CallSite, keyword: str) -> Confirmed | Unknown:
    """The result of a keyword that nothing is seen to refuse."""
    for function in call.functions:
        if confirmed := confirm_keyword(call.inquiry.world, function, keyword):
            return confirmed
    if any(each.spread for function in call.functions for each in function.variants):
        return OPEN_KEYWORDS.because(f"{call.name} takes keywords that its signature does not list")
    is_stub = call.functions[0].module.is_stub
    return exemptions.OMITTED_FROM_STUB if is_stub else exemptions.DECORATED_FUNCTION


def _is_flagged(call: CallSite, keyword: str) -> bool:
    scene, rules = call.inquiry.scene, ("unknown-argument", "positional-only-parameter-as-kwarg")
    return bool(
        scene.complaint_from(call.keywords[keyword], *rules)
        or scene.complaint_to(call.node, "no-matching-overload")
    )


def _refusal(call: CallSite, function: FunctionRef, keyword: str) -> Trail:
    trail = refusal_of(function, keyword, call.keywords)
    is_taken = any(keyword in keywords_of(each) for each in function.variants)
    if trail or is_taken or function.module.shelf.role != "stdlib":
        return trail
    # typeshed cannot show where `**kwargs` goes. The running Python can, and typeshed then
    # speaks for the target version.
    world = call.inquiry.world
    running = _counterpart(world.running_stdlib, function)
    trail = refusal_of(running, keyword, call.keywords) if running else ()
    last = _counterpart(world.source, trail[-1]) if len(trail) > 1 else None
    return (function, last) if last and refusal_of(last, keyword, call.keywords) else ()


def _counterpart(library: ModuleResolver, function: FunctionRef) -> FunctionRef | None:
    found = library.find(function.module.name, function.path)
    return found if isinstance(found, FunctionRef) else None


def _exemption(call: CallSite, trail: Trail, keyword: str, flagged: bool) -> Unknown | None:
    """Why the keyword may work, although the trail ends in a function that refuses it."""
    first, world = trail[0], call.inquiry.world
    if first.module.is_stub and len(trail) == 1 and not flagged:
        return exemptions.UNCONFIRMED_ABSENCE
    if first.module.is_stub and _source_takes(call, first, keyword):
        return exemptions.OMITTED_FROM_STUB
    if not flagged and any(map(_may_be_replaced, trail)):
        return exemptions.DECORATED_FUNCTION
    if first.owner and any(shelf.words.patches(first.name) for shelf in world.own):
        return exemptions.PATCHED
    is_refused = all(refusal_of(each, keyword, call.keywords) for each in call.overrides(first))
    return None if is_refused else exemptions.SUBCLASS


def _may_be_replaced(function: FunctionRef) -> bool:
    """Another package's decorator, or the project's, may turn a function into something else."""
    shelf = function.module.shelf
    decorators = [function.module.evaluate(each.chain) for each in wrappers(function)]
    homes = [each.module.shelf for each in decorators if hasattr(each, "module")]
    is_foreign = any(home is not shelf and home.role != "stdlib" for home in homes)
    return is_foreign or (bool(decorators) and shelf.role == "project")


def _source_takes(call: CallSite, described: FunctionRef, keyword: str) -> bool:
    """Whether the keyword is real, and missing only from the stub."""
    world = call.inquiry.world
    if described.module.shelf.role == "stdlib":
        running = _counterpart(world.running_stdlib, described)
        is_running = running is not None and keyword in keywords_of(running.variants[-1])
        return is_running and call.inquiry.change(*keyword_query(described, keyword)) is None
    package = world.release_of(described.module)
    paths = package.words.files_defining(described.name) if package else []
    signature = re.compile(rf"def {described.name}\([^)]*(?:\b{keyword}\b|\*\*)")
    return any(signature.search(package.text(p)) for p in paths if package and p.endswith(".py"))


def _may_be_leftover(call: CallSite, keyword: str) -> bool:
    """Whether `**kwargs` swallows a keyword that reads like one the function used to have."""
    function = call.functions[0]
    package = call.inquiry.world.release_of(function.module)
    if package is None or function.module.is_stub or not function.owner:
        return False
    if any(
        keyword in keywords_of(each) or not each.spread or keyword in each.spread.read
        for each in function.variants
    ):
        return False
    siblings = (each for found in function.owner.definition.members.values() for each in found)
    return (
        any(isinstance(each, Function) and keyword in keywords_of(each) for each in siblings)
        and not package.words.knows(f"set_{keyword}")
        and not _mentions(function, keyword)
    )


def _mentions(function: FunctionRef, keyword: str) -> bool:
    """Whether the function's body or documentation names the keyword."""
    definition = rf"(?s)\n( *)def {function.name}\((?:(?!\n\1(?:def |class |@)).)*"
    mention = re.compile(rf"[\"'`*]{keyword}[\"'`*]|\b{keyword} ?[:=]")
    return any(mention.search(each[0]) for each in re.finditer(definition, function.module.text))


def _hint(call: CallSite, keyword: str, trail: Trail) -> str | None:
    variants = [variant for function in trail for variant in function.variants]
    parameters = (each for variant in variants for each in variant.parameters)
    if any(each.name == keyword and each.kind == Kind.POSITIONAL_ONLY for each in parameters):
        return f"Pass `{keyword}` by position."
    taken = {name for variant in variants for name in keywords_of(variant)}
    close = nearest(keyword, taken - {*call.keywords, "self", "cls"})
    return f"The nearest real keyword is `{close}`." if close else f"Remove `{keyword}`."
