"""Names that the program uses and never defines."""

import ast
import builtins
import re

from sayso.code.facts import UndefinedName
from sayso.code.likeness import nearest
from sayso.code.python import stdlib
from sayso.code.python.apis import hints
from sayso.code.python.apis.inquiry import Inquiry
from sayso.code.python.apis.lookalikes import lookalike_global
from sayso.code.python.customs import customary_import
from sayso.code.python.fixes.homes import only_home
from sayso.code.python.fixes.undefined import import_edits, respelling_edits, used_packages
from sayso.code.python.symbols.entities import Gap, ModuleRef
from sayso.core.report import Unchecked

_INTERACTIVE = {"display", "In", "Out", "_"}
_INSTALLED_BY_GETTEXT = {"_", "ngettext"}
_BINDS_NAMES = {"exec", "globals", "locals", "vars", "execfile"}
_SEVERAL_WORDS = re.compile(r"[A-Z]\w*[a-z][A-Z]|[A-Z]{2,}[a-z]")
_PLACEHOLDER = re.compile(r"(?i)(your|my|some|insert|replace|enter)_|.*_here$")


def look_up_names(inquiry: Inquiry, prompt: str) -> None:
    scene, usage = inquiry.scene, inquiry.usage
    if not any(complaint.rule == "unresolved-reference" for complaint in scene.complaints):
        return
    exports_members = any("global_enum" in line for line in scene.program.lines)
    if (
        scene.program.hidden_names
        or exports_members
        or any(_may_bind(inquiry, call) for call in usage.calls)
    ):
        reason = "the program binds names at run time"
        inquiry.unchecked.append(Unchecked(_names_of(inquiry), reason))
        return
    reported = set()
    uses = (node for node in usage.guards.nodes if isinstance(node, ast.Name))
    for node in sorted(uses, key=lambda node: (node.lineno, node.col_offset)):
        if node.id in reported or not scene.complaint_from(node, "unresolved-reference"):
            continue
        if _is_undefined(inquiry, node, prompt):
            reported.add(node.id)
            inquiry.facts.append(_describe(inquiry, node))


def _names_of(inquiry: Inquiry) -> str:
    return f"undefined names in {inquiry.scene.program.file or 'the code'}"


def _may_bind(inquiry: Inquiry, call: ast.Call) -> bool:
    if not isinstance(call.func, ast.Name) or call.func.id not in _BINDS_NAMES:
        return False
    if call.func.id.startswith("exec"):
        return len(call.args) == 1
    user = inquiry.usage.guards.parent(call)
    is_read = isinstance(user, ast.Compare | ast.keyword) or (
        isinstance(user, ast.Subscript) and isinstance(user.ctx, ast.Load)
    )
    return not call.args and not is_read


def _is_undefined(inquiry: Inquiry, node: ast.Name, prompt: str) -> bool:
    scene, usage, name = inquiry.scene, inquiry.usage, node.id
    if scene.program.kind != "file" and (name in _INTERACTIVE or name in usage.bindings):
        return False  # Cells and blocks need not run from top to bottom.
    if scene.program.kind == "answer" and (
        _PLACEHOLDER.match(name) or re.search(rf"\b{name}\b", prompt)
    ):
        return False
    if (
        (name in _INSTALLED_BY_GETTEXT and usage.call_of(node))
        or name.startswith("__")
        or usage.provides(name)
    ):
        return False
    uses = (each for each in usage.guards.nodes if isinstance(each, ast.Name) and each.id == name)
    if name == "get_ipython" or any(usage.guards.expects_failure(x, "NameError") for x in uses):
        return False
    if name in usage.bindings:
        return name not in usage.guards.shared_names
    found = scene.module.member(name)
    if found is Gap.HIDDEN:
        reason = "a `from ... import *` brings in names that cannot be listed"
        inquiry.unchecked.append(Unchecked(_names_of(inquiry), reason))
    return found is Gap.ABSENT


def _describe(inquiry: Inquiry, node: ast.Name) -> UndefinedName:
    name, usage = node.id, inquiry.usage
    is_bound_elsewhere = name in usage.bindings
    missing_import = None if is_bound_elsewhere else _missing_import(inquiry, node)
    lookalike = None if is_bound_elsewhere or missing_import else lookalike_global(name)
    hint: str | None
    if is_bound_elsewhere:
        hint = f"Assign `{name}` before this line, in a scope that this line can see."
    else:
        known = [*usage.bindings, *dir(builtins)]
        close = None if missing_import or lookalike else nearest(name, known)
        hint = f"The nearest defined name is `{close}`." if close else None
    edits = import_edits(inquiry, node, missing_import) if missing_import else ()
    return UndefinedName(
        name=name,
        location=usage.locate_name(node),
        in_answer=inquiry.scene.program.kind == "answer",
        missing_import=missing_import,
        lookalike=lookalike,
        hint=hint,
        edits=respelling_edits(inquiry, node, lookalike) if lookalike else edits,
    )


def _missing_import(inquiry: Inquiry, node: ast.Name) -> str | None:
    world, name = inquiry.world, node.id
    user = inquiry.usage.guards.parent(node)
    attribute = user.attr if isinstance(user, ast.Attribute) else None
    is_called = inquiry.usage.call_of(node) is not None
    statement = customary_import(name)
    if statement and (
        attribute or (statement.startswith("from") and (is_called or name[0].isupper()))
    ):
        return statement
    module = world.source.module(name) if stdlib.in_stdlib(name, world.python) else None
    if isinstance(module, ModuleRef):
        # `queue` or `string` may be the asker's variable, unless it is used as the module is.
        if attribute and module.member(attribute) not in (Gap.ABSENT, Gap.HIDDEN):
            return f"import {name}"
        if name == "datetime":
            return "from datetime import datetime"
    is_in_file = inquiry.scene.program.kind != "answer"
    is_distinctive = not name.islower() or "_" in name or is_in_file
    for shelf in used_packages(inquiry) if is_called and is_distinctive else ():
        if home := hints.public_home(world, shelf, name):
            return f"from {home} import {name}"
    # The standard library has too many plain words, such as `merge`, that anyone might define.
    standard = is_in_file and _SEVERAL_WORDS.match(name) and only_home(world, world.typeshed, name)
    return f"from {standard.module} import {name}" if standard else None
