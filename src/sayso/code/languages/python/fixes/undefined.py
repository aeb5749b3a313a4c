"""Repairs for a name that the program never defines: its import, or Python's own spelling."""

import ast
import re

from sayso.code.facts.apis import Lookalike
from sayso.code.languages.python.conventional_imports import customary_import
from sayso.code.languages.python.fixes.editing import Editor, Edits, together
from sayso.code.languages.python.fixes.import_paths import homes_in, only_home
from sayso.code.languages.python.fixes.signature_match import fits
from sayso.code.languages.python.resolve.context import Context
from sayso.code.languages.python.symbols.entities import ClassRef, Entity, Gap, ModuleRef, member_of
from sayso.code.languages.python.symbols.source_root import SourceRoot

_SERVES_PYTHON_2 = re.compile(r"version_info|\bPY[23]\b|\bsix\b")


def used_packages(inquiry: Context) -> list[SourceRoot]:
    imported = {
        (getattr(each, "module", None) or alias.name).partition(".")[0]
        for each in inquiry.usage.index.import_statements
        for alias in each.names
    }
    return [
        shelf
        for shelf in inquiry.world.packages
        if shelf.role == "release" and shelf.release and imported & shelf.release.provides
    ]


def import_edits(inquiry: Context, node: ast.Name, statement: str) -> Edits:
    """If nothing else can be meant, and every use of the name suits what it would import."""
    world, name = inquiry.world, node.id
    if any(shelf.words.files_defining(name) for shelf in world.own):
        return ()
    module = statement.split()[1]
    imported: Entity = world.source.module(module)
    if statement.startswith("from"):
        if not _is_the_only_source(inquiry, name, module, statement):
            return ()
        imported = member_of(imported, name) if isinstance(imported, ModuleRef) else Gap.OPAQUE
    for use in uses_of(inquiry, name):
        user, call = inquiry.usage.index.parent(use), inquiry.usage.call_of(use)
        if not fits(call, imported) or (call and not statement.startswith("from")):
            return ()
        is_known = isinstance(imported, ModuleRef | ClassRef) and not imported.catch_all
        is_absent = isinstance(user, ast.Attribute) and member_of(imported, user.attr) is Gap.ABSENT
        if is_known and is_absent and _is_standard(imported):
            return ()
    return together(Editor(inquiry.usage).add_import(statement, node))


def respelling_edits(inquiry: Context, node: ast.Name, lookalike: Lookalike) -> Edits:
    """`xrange` for `range`, or `null` for `None`: one word that stands for another."""
    word = re.fullmatch(r"In Python, use `(\w+)`\.", lookalike.equivalent or "")
    if not word or word[1] in inquiry.usage.bindings or serves_python_2(inquiry):
        return ()
    usage, uses = inquiry.usage, uses_of(inquiry, node.id)
    is_constant = word[1] in ("True", "False", "None")
    users = [usage.index.parent(each) for each in uses]
    if is_constant and any(
        usage.call_of(use) or isinstance(user, ast.Attribute)
        for use, user in zip(uses, users, strict=True)
    ):
        return ()
    return together(Editor(usage).rename(each, word[1]) for each in uses)


def serves_python_2(inquiry: Context) -> bool:
    return any(map(_SERVES_PYTHON_2.search, inquiry.scene.program.lines))


def uses_of(inquiry: Context, name: str) -> list[ast.Name]:
    nodes = inquiry.usage.index.nodes
    return [each for each in nodes if isinstance(each, ast.Name) and each.id == name]


def _is_the_only_source(inquiry: Context, name: str, module: str, statement: str) -> bool:
    world, packages = inquiry.world, used_packages(inquiry)
    if statement == customary_import(name) or name == "datetime":
        # matplotlib has a `Path` of its own.
        others = (home for shelf in packages for home in homes_in(world, shelf, name) or ())
        return all(
            home.module.partition(".")[0] == module.partition(".")[0]
            or home.entity.module.shelf.role == "stdlib"
            for home in others
        )
    shelves = [*packages, world.typeshed]
    homes = {shelf: homes_in(world, shelf, name) for shelf in shelves}
    sources = [shelf for shelf in shelves if homes[shelf] != []]
    home = only_home(world, sources[0], name) if len(sources) == 1 else None
    return home is not None and home.entity == world.source.find(module, name)


def _is_standard(imported: object) -> bool:
    """A package's module may lack a name that was removed, which is a fault of its own."""
    module = getattr(imported, "module", imported)
    return isinstance(module, ModuleRef) and module.shelf.role == "stdlib"
