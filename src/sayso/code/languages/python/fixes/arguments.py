"""Repairs for the arguments of a call."""

import ast

from sayso.code.facts.apis import ReleaseChange
from sayso.code.languages.python.fixes.editing import Editor, Edits, all_or_none
from sayso.code.languages.python.resolve.call_site import CallSite, keyword_query
from sayso.code.languages.python.symbols.entities import ClassRef, FunctionRef
from sayso.code.languages.python.symbols.model import ParamKind
from sayso.code.languages.python.symbols.signatures import arity_problem, is_bound, keywords_of


def keyword_edits(
    call: CallSite, function: FunctionRef, keyword: str, change: ReleaseChange | None
) -> Edits:
    """For a keyword that was renamed, and not replaced by one that takes other values."""
    new = change.alias_of if change else None
    if not new or new in call.keywords or len(call.keywords) < len(call.node.keywords):
        return ()
    keywords = [new if each == keyword else each for each in call.keywords]
    is_taken = any(
        new in keywords_of(each)
        and not arity_problem(each, is_bound(function, each), len(call.node.args), keywords)
        for each in function.variants
    )
    editor = Editor(call.context.usage)
    return all_or_none([editor.rename(call.keywords[keyword], new)]) if is_taken else ()


def naming_edits(call: CallSite, function: FunctionRef) -> Edits:
    """For arguments that must now be named, and that an older release took in these places."""
    node, variant = call.node, function.variants[0]
    parameters = variant.parameters[is_bound(function, variant) :]
    slots = sum(each.kind <= ParamKind.EITHER for each in parameters)
    named = {name for each in function.variants for name in keywords_of(each)}
    has_only_named = any(each.kind == ParamKind.KEYWORD_ONLY for each in parameters)
    if len(node.args) <= slots or not has_only_named or function.module.root.role == "project":
        return ()
    owner, query = keyword_query(_as_written(call, function), "")
    change = call.context.change(owner, query._replace(positional=len(node.args)))
    if not change or change.kind != "removed" or not change.positional:
        return ()
    kept, names = change.positional[:slots], change.positional[slots : len(node.args)]
    is_in_order = kept == tuple(each.name for each in parameters[:slots])
    if not is_in_order or not set(names) <= named - set(call.keywords):
        return ()
    usage, editor = call.context.usage, Editor(call.context.usage)
    edits = []
    for argument, name in zip(node.args[slots:], names, strict=False):
        line, column = usage.start_of(argument)
        before = usage.program.lines[line - 1][:column].rstrip()
        # An argument in brackets of its own starts before the place that `ast` gives.
        is_first = argument is node.args[0] and (line, len(before) - 1) == usage.end_of(node.func)
        is_plain = before.endswith(",") or is_first or (not before and _is_alone(call, line))
        is_named = isinstance(argument, ast.NamedExpr | ast.GeneratorExp)
        edits.append(
            editor.insert((line, column), f"{name}=") if is_plain and not is_named else None
        )
    return all_or_none(edits)


def _is_alone(call: CallSite, line: int) -> bool:
    """Whether an argument that starts its line follows a comma or the call's own bracket."""
    above = call.context.usage.program.lines[line - 2].rstrip()
    opens = (line - 1, len(above) - 1) == call.context.usage.end_of(call.node.func)
    return above.endswith(",") or opens


def _as_written(call: CallSite, function: FunctionRef) -> FunctionRef:
    """Only a stub package has the subclass that describes an accessor; releases have its base."""
    if function.module.root.role != "stubs" or not function.owner:
        return function
    for base in function.owner.ancestors():
        cls = call.context.search_path.find_class(base.module.name, base.name)
        written = cls.member(function.name) if isinstance(cls, ClassRef) else None
        if isinstance(written, FunctionRef) and written.module.root.role == "release":
            return written
    return function
