"""pip's requirements and constraints files."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, dirname, join, normpath

from msgspec.structs import replace

from sayso.code.facts.apis import BadSyntax
from sayso.code.unknowns import UNREAD_REQUIREMENT
from sayso.core.report import Location
from sayso.input.lines import Line
from .indexes import INDEX_OPTIONS, stricter, unless_public
from .manifest import Include, Manifest
from .requirement import Role
from .specifiers import parse_requirement

_COMMENT = re.compile(r"(?:^|\s)#.*")
_OPTION = re.compile(r"(?:^|\s)(--[a-z-]+|-[a-z])[ \t=]*((?!-)\S*)")
# Such a list adds to the main one, and never sets out to be whole.
_ADDITIONAL = re.compile(r"dev|test|docs?\b|lint|build|extra|optional|\bci\b")
_VARIABLE = re.compile(r"\$\{\w+\}")


def read_requirements(lines: Sequence[Line], file: str | None) -> Manifest:
    name = basename(file or "").lower()
    role: Role = "constraint" if "constraint" in name else "install"
    manifest = Manifest(declares=role == "install" and not _ADDITIONAL.search(name))
    for first, text in _entries(lines):
        start = len(first.indent)
        if text.startswith("-"):
            _read_options(manifest, text, first, file)
            continue
        text = text.partition(" --")[0].rstrip()
        end = min(start + len(text), len(first.text.rstrip("\\ \t")))
        _add(manifest, text, first.locate(file, start, end), role)
    if manifest.index != "index":
        manifest.requirements = [
            replace(item, provenance=stricter(item.provenance, manifest.index))
            for item in manifest.requirements
        ]
    return manifest


def _entries(lines: Sequence[Line]) -> Iterator[tuple[Line, str]]:
    """Each entry without comments and continuations, and the line that it starts on."""
    first, parts = None, []
    for line in lines:
        text = _COMMENT.sub("", line.text).rstrip()
        if first is None and not text:
            continue
        first = first or line
        parts.append(text.removesuffix("\\").replace("\t", " "))
        if not text.endswith("\\") or line is lines[-1]:
            if entry := "".join(parts).strip():
                yield first, entry
            first, parts = None, []


def _add(manifest: Manifest, text: str, location: Location, role: Role) -> None:
    if requirement := parse_requirement(text, location, role):
        manifest.requirements.append(requirement)
        return
    manifest.partial = True
    if _VARIABLE.search(text):
        what, reason = f"requirement {text}", "it depends on an environment variable"
        manifest.unchecked.append(UNREAD_REQUIREMENT.entry(what, location, reason=reason))
    else:
        manifest.bad_syntax.append(BadSyntax(f"`{text}` is not a valid requirement", location))


def _read_options(manifest: Manifest, text: str, line: Line, file: str | None) -> None:
    for option, value in _OPTION.findall(text):
        value = value.strip("'\"")
        if option in INDEX_OPTIONS:
            manifest.index = stricter(manifest.index, unless_public(value, INDEX_OPTIONS[option]))
        elif option in ("-r", "--requirement", "-c", "--constraint"):
            path = normpath(join(dirname(file or ""), value.replace("\\", "/")))
            constrains = option.lstrip("-").startswith("c")
            manifest.includes.append(Include(value if "://" in value else path, constrains))
        elif option in ("-e", "--editable"):
            start = max(0, line.text.find(value, len(line.indent) + len(option)))
            location = line.locate(file, start, start + len(value))
            # What is installed for editing is a folder or an address, even if it reads as a name.
            _add(manifest, value if ":" in value else f"./{value}", location, "install")
