"""The documentation of something that a release has."""

import re
from textwrap import dedent

from sayso.code.documentation import Documentation, Entry, Kind, summary_of
from ..inference.search_path import SearchPath
from ..resolve import suggestions
from ..symbols.entities import ClassRef, Entity, FunctionRef, ModuleRef, Unresolved
from ..symbols.model import Imported
from ..symbols.source_root import module_name
from . import definitions
from .definitions import Defined
from .lookup import NameMatch, Owner, is_property, member, stub_of

_EXAMPLES = re.compile(r"(?m)^(?:Examples?|Usage)(?:\n[-=]{3,}|::?)[ \t]*\n")
_NEXT_SECTION = re.compile(r"(?m)^[A-Z][\w ]+(?:\n[-=]{3,}|:\n(?= ))")
_GOOGLE_SECTION = re.compile(r"(?m)^\S")


def page(
    search_path: SearchPath, found: NameMatch, product: str | None, with_members: bool
) -> Documentation:
    entity = found.entity
    description, examples = _split(_text(search_path, found))
    return Documentation(
        name=found.name,
        product=product,
        status="found",
        kind=_kind(entity),
        signatures=_signatures(search_path, found),
        description=description,
        examples=examples,
        deprecation=_deprecation(found),
        members=_members(search_path, entity) if with_members and isinstance(entity, Owner) else (),
    )


def entry(search_path: SearchPath, found: NameMatch) -> Entry:
    return Entry(
        name=found.name,
        kind=_kind(found.entity),
        signature=_short_signature(found.name, found.entity),
        summary=summary_of(_text(search_path, found)),
    )


def public_names(search_path: SearchPath, owner: Owner) -> list[str]:
    if isinstance(owner, ClassRef):
        names = {n for c in owner.ancestors() if c.name != "object" for n in c.definition.members}
    else:
        stub = stub_of(search_path, owner)
        exports = owner.summary.exports or (isinstance(stub, ModuleRef) and stub.summary.exports)
        names = set(exports or (each for each in owner.names() if not _is_borrowed(owner, each)))
        modules = map(module_name, owner.root.files.paths if owner.path else ())
        parts = (each.rpartition(".") for each in modules)
        names |= {name for parent, _, name in parts if parent == owner.name} - {"tests", "conftest"}
    return sorted((each for each in names if each[:1] != "_"), key=str.lower)


def _is_borrowed(module: ModuleRef, name: str) -> bool:
    """Whether the module imports it from another package, for its own use."""
    first = next(iter(module.summary.members.get(name, ())), None)
    top = module.name.partition(".")[0]
    return isinstance(first, Imported) and first.module.partition(".")[0].strip("_") != top


def _members(search_path: SearchPath, owner: Owner) -> tuple[Entry, ...]:
    """List the members. Summaries are read for a class, as a package's lie in too many files."""
    found = ((name, member(search_path, owner, name)) for name in public_names(search_path, owner))
    return tuple(
        Entry(
            name=name,
            kind=_kind(entity),
            signature=_short_signature(name, entity),
            summary=summary_of(definitions.docstring(search_path, entity))
            if isinstance(entity, ClassRef | FunctionRef)
            and (isinstance(owner, ClassRef) or entity.module is owner)
            else None,
        )
        for name, entity in found
        if entity is not Unresolved.ABSENT
    )


def _kind(entity: Entity) -> Kind:
    if isinstance(entity, FunctionRef):
        return "property" if is_property(entity) else "method" if entity.owner else "function"
    if isinstance(entity, ClassRef):
        return "class"
    return "module" if isinstance(entity, ModuleRef) else "value"


def _short_signature(name: str, entity: Entity) -> str | None:
    shown = name if is_property(entity) else suggestions.describe(name, entity)
    return None if shown == name else shown


def _signatures(search_path: SearchPath, found: NameMatch) -> tuple[str, ...]:
    entity, name = found.entity, found.path[-1]
    if isinstance(entity, FunctionRef):
        return () if is_property(entity) else definitions.signatures(name, entity)
    if not isinstance(entity, ClassRef):
        return ()
    for method in ("__init__", "__new__"):
        init = member(search_path, entity, method)
        if isinstance(init, FunctionRef) and init.owner and init.owner.name != "object":
            return definitions.signatures(name, init, is_constructor=True)
    return ()


def _text(search_path: SearchPath, found: NameMatch) -> str | None:
    entity, owner = found.entity, found.owner
    if isinstance(entity, Defined) and (text := definitions.docstring(search_path, entity)):
        return text
    if isinstance(entity, ModuleRef):
        return definitions.docstring_of_compiled(search_path, entity, ())
    if isinstance(owner, ClassRef):
        path = (*owner.name.split("."), found.path[-1])
        return definitions.docstring_of_compiled(search_path, owner.module, path)
    return definitions.docstring_of_compiled(search_path, owner, found.path[-1:]) if owner else None


def _deprecation(found: NameMatch) -> str | None:
    entity, owner = found.entity, found.owner
    warning = None
    if isinstance(entity, ClassRef):
        warning = entity.definition.deprecation
    elif isinstance(entity, FunctionRef) and None not in (x.deprecation for x in entity.variants):
        warning = entity.variants[0].deprecation
    elif isinstance(entity, FunctionRef) and not entity.module.is_stub:
        warning = entity.variants[0].advice.get("")
    elif isinstance(owner, ModuleRef) and owner.getattr_hook:
        warning = owner.getattr_hook.served.get(found.path[-1])
    return "It is marked as deprecated." if warning == "" else warning


def _split(text: str | None) -> tuple[str | None, str | None]:
    """Split a docstring into the description and the examples."""
    if not text:
        return None, None
    if heading := _EXAMPLES.search(text):
        is_indented = text[heading.end() :].lstrip("\n").startswith(" ") and ":" in heading[0]
        after = (_GOOGLE_SECTION if is_indented else _NEXT_SECTION).search(text, heading.end())
        end = after.start() if after else len(text)
        rest, examples = text[: heading.start()] + text[end:], text[heading.end() : end]
    else:
        paragraphs = text.split("\n\n")
        rest = "\n\n".join(each for each in paragraphs if not each.lstrip().startswith(">>>"))
        examples = "\n\n".join(each for each in paragraphs if each.lstrip().startswith(">>>"))
    return rest.strip() or None, dedent(examples).strip("\n").rstrip() or None
