"""Fixes for the arguments of a call."""

import ast
from collections.abc import Callable

from sayso.code.facts.apis import ReleaseChange
from ..parse.usage import Usage
from ..symbols.entities import FunctionRef
from ..symbols.model import ParamKind
from ..symbols.signatures import arity_problem, is_bound, keywords_of
from .editing import Editor, Edits, all_or_none


def keyword_edits(
    usage: Usage, call: ast.Call, function: FunctionRef, keyword: ast.keyword, new: str | None
) -> Edits:
    """Rename a keyword to `new`, if the call then fits the function."""
    given = [each.arg for each in call.keywords if each.arg]
    if not new or new in given or len(set(given)) < len(call.keywords):
        return ()
    keywords = [new if each == keyword.arg else each for each in given]
    is_taken = any(
        new in keywords_of(each)
        and not arity_problem(each, is_bound(function, each), len(call.args), keywords)
        for each in function.variants
    )
    return all_or_none([Editor(usage).rename(keyword, new)]) if is_taken else ()


def naming_edits(
    usage: Usage, call: ast.Call, function: FunctionRef, search: Callable[[], ReleaseChange | None]
) -> Edits:
    """Name the arguments that became keyword-only. `search` finds the release that changed them."""
    variant = function.variants[0]
    parameters = variant.parameters[is_bound(function, variant) :]
    slots = sum(each.kind <= ParamKind.EITHER for each in parameters)
    named = {name for each in function.variants for name in keywords_of(each)}
    has_only_named = any(each.kind == ParamKind.KEYWORD_ONLY for each in parameters)
    if len(call.args) <= slots or not has_only_named or function.module.root.role == "project":
        return ()
    change = search()
    if not change or change.kind != "removed" or not change.positional:
        return ()
    kept, names = change.positional[:slots], change.positional[slots : len(call.args)]
    is_in_order = kept == tuple(each.name for each in parameters[:slots])
    if not is_in_order or not set(names) <= named - {each.arg for each in call.keywords}:
        return ()
    return all_or_none(
        Editor(usage).insert(usage.start_of(each), f"{name}=")
        if _can_be_named(usage, call, each)
        else None
        for each, name in zip(call.args[slots:], names, strict=False)
    )


def _can_be_named(usage: Usage, call: ast.Call, argument: ast.expr) -> bool:
    """Whether it follows a comma or the call's bracket. `ast` leaves out an argument's own."""
    line, column = usage.start_of(argument)
    before = usage.program.lines[line - 1][:column].rstrip()
    if not before:
        line, before = line - 1, usage.program.lines[line - 2].rstrip()
    is_plain = before.endswith(",") or (line, len(before) - 1) == usage.end_of(call.func)
    return is_plain and not isinstance(argument, ast.NamedExpr | ast.GeneratorExp)
