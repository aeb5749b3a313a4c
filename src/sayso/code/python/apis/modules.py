"""Imports of modules that a known package, or the standard library, does not have."""

import ast
import re

from sayso.code.facts import Change, MissingName
from sayso.code.python import stdlib
from sayso.code.python.apis import hints
from sayso.code.python.apis.history import Query
from sayso.code.python.apis.inquiry import Inquiry
from sayso.code.python.apis.world import World
from sayso.code.python.fixes.renames import module_edits
from sayso.code.python.imports import locate_module
from sayso.code.python.symbols.entities import Gap, ModuleRef
from sayso.core.report import Location


def look_up_modules(inquiry: Inquiry, own_names: frozenset[str]) -> None:
    guards = inquiry.usage.guards
    for statement in guards.import_statements:
        if isinstance(statement, ast.Import):
            wanted: list[tuple[str, ast.alias | ast.ImportFrom, list[str]]] = [
                (alias.name, alias, []) for alias in statement.names
            ]
        elif statement.module and not statement.level:
            wanted = [(statement.module, statement, [alias.name for alias in statement.names])]
        else:
            continue
        for name, node, taken in wanted:
            if (
                name.partition(".")[0] in own_names
                or inquiry.world.source.module(name) is not Gap.ABSENT
            ):
                continue
            if not guards.expects_failure(statement, "ImportError"):
                _explain(inquiry, name, taken, node)


def _explain(
    inquiry: Inquiry, name: str, taken: list[str], node: ast.alias | ast.ImportFrom
) -> None:
    world, place = inquiry.world, locate_module(inquiry.scene.program, node)
    parts = name.split(".")
    modules = [world.source.module(".".join(parts[:end])) for end in range(1, len(parts))]
    parents = [each for each in modules if isinstance(each, ModuleRef)]
    if Gap.OPAQUE in modules:
        return
    missing = ".".join(parts[: len(parents) + 1])
    if fact := _of_another_python(world, missing, place):
        inquiry.facts.append(fact)
    elif parents and _has_no_submodule(world, parents, missing):
        parent = parents[-1]
        change = inquiry.change(parent, Query(missing))
        is_backend = inquiry.scene.program.is_build_backend
        backend = is_backend and hints.public_home(world, parent.shelf, "build_wheel", parent.name)
        is_too_new = change and change.kind == "added"
        edits = module_edits(inquiry, node, parent) if isinstance(node, ast.ImportFrom) else ()
        if change or not inquiry.predates_stubs(parent, missing):
            inquiry.facts.append(
                MissingName(
                    name=missing,
                    product=world.product(parent),
                    location=place,
                    proof=(f"there is no module `{parts[len(parents)]}` in `{parent.name}`",),
                    confidence=0.99,
                    change=change,
                    api=missing if parent.shelf.role != "project" else None,
                    edits=() if is_too_new else edits,
                    hint=f"Its build backend is `{backend}`."
                    if backend
                    else _hint(world, parent, parts[len(parents) :], taken),
                )
            )


def _of_another_python(world: World, name: str, place: Location) -> MissingName | None:
    span = stdlib.lifetime(name)
    if span is None or stdlib.in_stdlib(name, world.python):
        return None
    # A package may carry its own copy of a removed module, and stand it in on import.
    carried = f"/_{name.partition('.')[0]}/__init__.py"
    if any(path.endswith(carried) for shelf in world.packages for path in shelf.files.paths):
        return None
    first, last = span
    if last and world.python > last:
        change = Change("removed", "Python", stdlib.show_version(last), f"3.{last[1] + 1}")
    else:
        change = Change("added", "Python", stdlib.show_version(first), stdlib.show_version(first))
    return MissingName(
        name=name,
        product=f"Python {stdlib.show_version(world.python)}",
        location=place,
        proof=(
            f"the standard library has no module `{name}`, and no declared package provides it",
        ),
        confidence=0.99,
        change=change,
    )


def _has_no_submodule(world: World, parents: list[ModuleRef], missing: str) -> bool:
    parent, part = parents[-1], missing.rpartition(".")[2]
    if parent.shelf.role == "stdlib":
        return world.running_stdlib.module(missing) is Gap.ABSENT
    if parent.shelf.role == "project" or world.provider(missing) is None:
        return False
    if parent.is_stub and not (parent.path or "").endswith("/__init__.pyi"):
        return False  # A compiled module can hold submodules.
    for each in parents:
        if each.summary.rewires_imports and (
            re.search(rf"[\"'.]{part}[\"'.]|meta_path|extend_path|declare_namespace", each.text)
            or part in each.summary.members
        ):
            return False
    return not _registered_by_compiled_code(world, parent, part)


def _registered_by_compiled_code(world: World, parent: ModuleRef, part: str) -> bool:
    release = parent.shelf.release
    described = world.stubs.module(f"{parent.name}.{part}")
    unseen = parent.member(part) is Gap.HIDDEN or isinstance(described, ModuleRef)
    return bool(release and release.compiled) and unseen


def _hint(world: World, parent: ModuleRef, missing: list[str], taken: list[str]) -> str | None:
    for name in taken[:1]:
        if home := hints.public_home(world, parent.shelf, name, near=parent.name):
            return f"`{name}` is in `{home}`: use `from {home} import {name}`."
    if parent.member(missing[0]) not in (Gap.ABSENT, Gap.HIDDEN):
        return f"It is no module: use `from {parent.name} import {missing[0]}`."
    return hints.nearest_module(parent, missing[0])
