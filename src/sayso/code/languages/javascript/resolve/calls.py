"""Calls that cannot work: of what is no function, with too few arguments, or a misspelt option."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sayso.code.facts import Fact
from sayso.code.facts.apis import BadCall, MissingName
from sayso.code.languages.javascript.dependencies.linker import Builtin, Package
from sayso.code.languages.javascript.parse import usage
from sayso.code.languages.javascript.parse.module import Module
from sayso.code.languages.javascript.parse.origins import Origin, trace
from sayso.code.languages.javascript.parse.syntax import ancestors, field, kind, mentions, text
from sayso.code.languages.javascript.parse.uses import call_at
from sayso.code.languages.javascript.resolve import confirmation, inference
from sayso.code.languages.javascript.resolve.semantic_model import SemanticModel
from sayso.packages.npm.release import SCRIPTS

_NOT_CALLABLE = (2349, 6234)
_NEEDS_NEW = 2348
_ARGUMENT_COUNT = (2554, 2555)
_MISSPELT_OPTION = (2561, 2769)
_COUNTS = re.compile(r"Expected (?:at least )?(\d+)(?:-\d+)? arguments, but got (\d+)")
_OPTION = re.compile(r"but '([\w$]+)' does not exist in type .* Did you mean to write '([\w$]+)'")


def check_calls(scene: SemanticModel, module: Module) -> Iterator[Fact]:
    for complaint, node in scene.complained_of(
        module, *_NOT_CALLABLE, _NEEDS_NEW, *_ARGUMENT_COUNT, *_MISSPELT_OPTION
    ):
        calls = (
            each
            for each in (node, *ancestors(node))
            if each.type in ("call_expression", "new_expression")
        )
        call = next(calls, None)
        callee = field(call, "function") or field(call, "constructor")
        if not call or not callee or usage.is_provided_for(call):
            continue
        origin = trace(module, callee)
        if inference.is_unsteady(scene, module, origin):
            continue
        if complaint.code in _NOT_CALLABLE:
            found: BadCall | MissingName | None = _not_a_function(scene, module, callee, origin)
        elif complaint.code == _NEEDS_NEW:
            found = _without_new(scene, module, callee, origin)
        elif complaint.code in _ARGUMENT_COUNT:
            found = _wrong_count(scene, module, callee, origin, complaint.text)
        else:
            found = _misspelt_option(scene, module, node, callee, complaint.text)
        if found:
            scene.settled.add((module, complaint.start))
            if isinstance(found, MissingName):
                scene.rulings(module).refute("keyword", node, found)
            elif parts := call_at(call):
                proof = f"{found.callee} {found.problem}"
                scene.rulings(module).refute_call(
                    parts.opening, found.callee, found.location, proof
                )
            yield found


def _not_a_function(
    scene: SemanticModel, module: Module, callee: Node, origin: Origin
) -> BadCall | None:
    name = field(callee, "property")
    if not name or (origin.root == "parameter" and module.in_answer):
        return None
    value, symbol = scene.type_of(module, callee), scene.symbol_at(module, name)
    if not value or not value.is_primitive or not symbol or usage.is_tested(module, text(name)):
        return None
    homes = {scene.home_of(path) for path in symbol.paths}
    if ("project" in homes and not module.is_typescript) or not homes:
        return None
    if any(each.may_be_called for _, each in scene.definitions(text(name))):
        return None
    return BadCall(
        callee=_label(callee),
        problem="is a value, and cannot be called",
        location=module.locate(name),
        proof=(f"{scene.product(next(iter(homes)))} declares it as a plain property",),
        hint="Leave out the parentheses.",
    )


def _without_new(
    scene: SemanticModel, module: Module, callee: Node, origin: Origin
) -> BadCall | None:
    symbol = scene.symbol_at(module, field(callee, "property") or callee)
    homes = {scene.home_of(path) for path in symbol.paths} if symbol else set()
    target = scene.target(origin.imported)
    if not symbol or not homes or ("node" in homes and "browser" not in homes):
        return None  # Many of Node's classes are old functions, which make do without.
    if isinstance(target, Package):
        entries = confirmation.entries_of(target.release, target.subpath, "require")
        paths = scene.library.reach(target.release, entries).paths
        written = re.compile(
            rb"(?m)^(?:export )?(?:default )?class %b\b" % re.escape(symbol.name.encode())
        )
        texts = (target.release.read(path) for path in paths if path.endswith(SCRIPTS))
        if (
            text(callee).rpartition(".")[2] != symbol.name
            or not origin.steps
            or not any(map(written.search, texts))
        ):
            return None
    elif not homes <= {"language", "browser", "node", "project"} or (
        "project" in homes and not any(each.split(".")[1] == "264" for each in symbol.declarations)
    ):
        return None
    return BadCall(
        callee=_label(callee),
        problem="is a class, and cannot be called without `new`",
        location=module.locate(callee),
        proof=("it has a constructor, and no signature for a plain call",),
        hint=f"Use `new {_label(callee)}(...)`.",
    )


def _wrong_count(
    scene: SemanticModel, module: Module, callee: Node, origin: Origin, message: str
) -> BadCall | None:
    counts = _COUNTS.match(message)
    name = field(callee, "property") or callee
    symbol = scene.symbol_at(module, name) if counts else None
    if not counts or not symbol or not (symbol.is_function or symbol.is_class):
        return None
    homes = {scene.home_of(path) for path in symbol.paths}
    is_checked = module.is_typescript and all(path.endswith(("ts", "tsx")) for path in symbol.paths)
    # JavaScript drops what is too much, and Node's own functions refuse what is too little.
    is_refused = int(counts[2]) < int(counts[1]) and homes == {"node"} and symbol.is_function
    is_refused &= isinstance(scene.target(origin.imported), Builtin) and origin.is_path
    if not is_refused and not (is_checked and homes == {"project"} and not module.in_answer):
        return None
    expected = message.removeprefix("Expected ").partition(" arguments")[0].replace("-", " to ")
    return BadCall(
        callee=_label(callee),
        problem=f"takes {expected} argument{'' if expected == '1' else 's'}, not {counts[2]}",
        location=module.locate(name),
        proof=(f"no signature in {scene.product(homes.pop())} fits the call",),
    )


def _misspelt_option(
    scene: SemanticModel, module: Module, node: Node, callee: Node, message: str
) -> MissingName | None:
    option = _OPTION.search(message)
    if not option or text(node) != option[1] or kind(node.parent) not in ("pair", "object"):
        return None
    name = option[1]
    # The program may read its own additions back.
    if any(f".{name}" in each.text for each in scene.mentioning(name)):
        return None
    target = scene.target(trace(module, callee).imported)
    if isinstance(target, Package):
        family = [target.release, *scene.tree.beside.get(target.release, {}).values()]
        for release in family:
            subpath = target.subpath if release is target.release else "."
            paths = scene.library.reach(release, confirmation.entries_of(release, subpath)).paths
            if any(mentions(release.read(path), name) for path in paths):
                return None
    elif not isinstance(target, Builtin):
        return None
    return MissingName(
        name=name,
        of_call=_label(callee),
        product=scene.product(target.release if isinstance(target, Package) else "node"),
        location=module.locate(node),
        proof=("the options declare no such name, and nothing reads it",),
        confidence=0.9,
        hint=f"The nearest real option is `{option[2]}`.",
    )


def _label(callee: Node) -> str:
    label = "".join(text(callee).split())
    return label if len(label) < 50 else text(field(callee, "property") or callee)[:50]
