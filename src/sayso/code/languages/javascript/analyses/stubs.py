"""Functions that were never written, and comments that stand in for code."""

import re
from collections.abc import Iterator

from ast_grep_py import SgNode

from sayso.code.analyses import intent
from sayso.code.facts.quality import Elision, Stub
from sayso.code.languages.javascript.analyses import nodes
from sayso.code.languages.javascript.analyses.script import Script

_FILLER = re.compile(
    r"""return\b\s*(?:[\w$]*|\[\]|\{\}|''|"")\s*;?|console\.log\(.*|throw new Error\(.*"""
    r"|\w+\.preventDefault\(\);?",
    re.S,
)
_THROWS_UNWRITTEN = re.compile(r"(?i)throw new Error\(.(?:function )?(?:not |un)implemented\W*$")
_INTERFACE = re.compile(r"Abstract|Base|Interface")


def stubs(script: Script) -> Iterator[Stub]:
    for function in nodes.all_of(script.root, *nodes.FUNCTIONS):
        body = function.field("body")
        if not body or body.kind() != "statement_block" or len(work := nodes.parts(body)) > 2:
            continue
        if not all(_FILLER.fullmatch(each.text()) for each in work) or _is_inherited(
            script, function
        ):
            continue
        said = [each.text().strip("/* \n") for each in body.named_children() if each not in work]
        thrown = [
            each.text()[17:].strip("'\"`);") for each in work if each.kind() == "throw_statement"
        ]
        admission = next(filter(intent.marks_unfinished, said + thrown), None)
        name = nodes.name_of(function) or _route_of(function)
        is_empty = not said and all(_THROWS_UNWRITTEN.match(each.text()) for each in work)
        if name and (
            admission or (is_empty and _should_do_something(script, function, name.text()))
        ):
            is_example = script.in_answer and intent.is_example_placeholder(
                admission, name.text(), script.prompt
            )
            yield Stub(name.text().strip("'\"`"), script.locate(name), admission, is_example)


def _route_of(function: SgNode) -> SgNode | None:
    call = nodes.call_taking(function)
    first = nodes.arguments(call)[0] if call else None
    return first if first and first.kind() == "string" and first.text()[1:2] == "/" else None


def _is_inherited(script: Script, function: SgNode) -> bool:
    body = function.parent() if function.kind() == "method_definition" else None
    owner = body.parent() if body and body.kind() == "class_body" else None
    if not owner:
        return False
    name = nodes.text_of(owner, "name")
    is_abstract = owner.kind().startswith("abstract") or _INTERFACE.search(name)
    return bool(is_abstract or re.search(rf"extends {re.escape(name)}\b", script.text))


def _should_do_something(script: Script, function: SgNode, name: str) -> bool:
    """With no word from its author, an empty function may be a hook, a default or a type."""
    if function.kind() == "method_definition" or nodes.function_around(function):
        return False
    if not re.fullmatch(r"[a-z]\w*", name) or intent.is_named_as_no_op(name):
        return False
    if intent.mentions(script.prompt, name):
        return True
    throws = bool(nodes.parts(function.field("body")))
    is_passed_around = re.search(rf"[(,:=]\s*{name}\b(?!\s*\()", script.text)
    is_declared = function.kind() == "function_declaration" and nodes.parameters(function)
    holder = function.parent()
    if holder and holder.kind() == "pair":
        return False
    return throws or bool(is_declared and not is_passed_around and not script.in_answer)


def elisions(script: Script) -> Iterator[Elision]:
    for comment in nodes.all_of(script.root, "comment"):
        if intent.marks_omitted_code(comment.text()):
            yield Elision(
                location=script.locate(comment),
                in_answer=script.in_answer,
                asked_for_all=intent.asks_for_all(script.prompt),
            )
