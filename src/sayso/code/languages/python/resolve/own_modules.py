"""Finds imports of modules that one of the project's own packages does not have."""

import ast
import re
from posixpath import dirname

from sayso.code.facts.apis import MissingName
from sayso.core.claims import Unknown
from .. import exemptions
from ..parse.imports import locate_module
from ..project.unit import Unit
from ..symbols.entities import ModuleRef, Unresolved
from .context import LookupContext
from .suggestions import nearest_module

_GENERATED_OR_IGNORED = re.compile(r"^_|version$|_pb2|_rc$|^ui_|generated|local|secret|tab$")
"""What a build writes, or what each developer keeps out of git."""


def missing_own_module(
    context: LookupContext, unit: Unit, node: ast.alias | ast.ImportFrom
) -> MissingName | Unknown | None:
    """Return a result only if the import leads into a package of the project that lacks it."""
    program = context.model.program
    if program.kind != "file" or not unit.modules:
        return None  # An answer may bring modules of its own.
    if not (found := _first_missing(context, _absolute_name(node, program.file or "", unit))):
        return None
    parent, part = found
    if unit.builds_modules or _GENERATED_OR_IGNORED.search(part):
        return exemptions.BUILT_MODULE
    return MissingName(
        name=f"{parent.name}.{part}",
        product=context.search_path.product(parent),
        location=locate_module(program, node),
        proof=(f"there is no module `{part}` in `{parent.name}`",),
        confidence=0.9,
        hint=nearest_module(parent, part),
    )


def _absolute_name(node: ast.alias | ast.ImportFrom, file: str, unit: Unit) -> str:
    if isinstance(node, ast.alias):
        return node.name
    if not node.level or not node.module:
        return node.module or ""
    packages: list[str] = []
    folder = dirname(file)
    while folder and f"{folder}/__init__.py" in unit.modules:
        packages.insert(0, folder.rpartition("/")[2])
        folder = dirname(folder)
    if node.level > len(packages):
        return ""
    return ".".join([*packages[: len(packages) + 1 - node.level], node.module])


def _first_missing(context: LookupContext, name: str) -> tuple[ModuleRef, str] | None:
    """Return the innermost package that exists, and the part of the name that it lacks."""
    parts, parent = name.split("."), None
    for end, part in enumerate(parts, 1):
        found = context.search_path.source.module(".".join(parts[:end]))
        if found is Unresolved.ABSENT and parent and (parent.path or "").endswith("/__init__.py"):
            return parent, part
        if not isinstance(found, ModuleRef) or found.root.role != "project":
            return None
        if found.summary.rewires_imports:
            return None
        parent = found
    return None
