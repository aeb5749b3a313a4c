"""The artifacts in pom.xml, and in excerpts of one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.parsers import expat

from msgspec import Struct

from sayso.code.dependencies import model
from sayso.code.dependencies.arguments import literal
from sayso.code.dependencies.model import (
    Collected,
    Dependency,
    DependencyList,
    DependencyOrigin,
    SourceText,
)
from sayso.code.facts.apis import BadSyntax
from sayso.code.unknowns import UNREAD_REQUIREMENT
from sayso.core.report import Location

_NAMING = {"dependency", "plugin", "parent", "extension", "path", "annotationProcessorPath"}
# Parents that are known to be on Central, and to add no repository of releases.
_PUBLIC_PARENTS = ("org.springframework.", "org.apache:", "org.sonatype.oss:", "io.micronaut")
# Maven accepts HTML's entities. A document type is left out, so that it can define none.
_NOT_FOR_THE_PARSER = re.compile(
    r"<\?xml[^<>]*+>|<!DOCTYPE[^<>\[]*+(?:\[[^\]\[]*+\]\s*+)?>|&(?!amp;|lt;|gt;|quot;|apos;)\w++;"
)
_PROPERTY = re.compile(r"\$\{([^}]*+)\}")
_EXCERPTS = 30
"""Blocks of one answer in which a property is sought."""


class _Element(Struct):
    tag: str
    row: int
    children: list["_Element"] = []
    text: str = ""
    is_closed: bool = False

    def child(self, tag: str) -> "_Element":
        return next((each for each in self.children if each.tag == tag), _Element(tag, self.row))

    def __getitem__(self, tag: str) -> str:
        return self.child(tag).text.strip()


class _Pom(Struct):
    piece: SourceText
    project: _Element
    elements: list[tuple[_Element, str]]
    """Each with its parent's tag."""

    def of_project(self, tag: str) -> str:
        return self.project[tag] or self.project.child("parent")[tag]

    @property
    def name(self) -> str:
        return f"{self.of_project('groupId')}:{self.project['artifactId']}"


def read_poms(material: Collected, reading: DependencyList) -> list[tuple[str, str]]:
    """Returns the repositories that they add, each after its scope."""
    poms = [_parse(piece, reading) for piece in material.of("pom.xml")]
    by_name = {pom.name: pom for pom in poms if pom.project.tag == "project"}
    reading.own |= {name for name in by_name if not name.endswith(":")}
    by_origin: dict[DependencyOrigin, list[_Pom]] = defaultdict(list)
    for pom in poms:
        by_origin[pom.piece.origin].append(pom)
    repositories = []
    for pom in poms:
        origin = pom.piece.origin
        lineage, outside = _lineage(pom, by_name)
        if outside and not outside.startswith(_PUBLIC_PARENTS):
            reason = "its parent POM, which was not given, may add registries"
            reading.private_scopes[origin.scope] = reason
        if origin.is_answer:
            lineage += by_origin[origin][:_EXCERPTS]
        properties = _properties(lineage)
        repositories += [
            (origin.scope, _expanded(element["url"], properties))
            for each in lineage
            for element, parent in each.elements
            if element.tag in ("repository", "pluginRepository")
            and parent != "distributionManagement"
            and element.child("releases")["enabled"] != "false"
        ]
        reading.dependencies += _dependencies(pom, properties, reading)
    return repositories


def _lineage(pom: _Pom, by_name: dict[str, _Pom]) -> tuple[list[_Pom], str | None]:
    """The POM and its ancestors, and the name of the first ancestor that the case lacks."""
    lineage = [pom]
    for _ in range(len(by_name) + 1):
        parent = lineage[-1].project.child("parent")
        name = f"{parent['groupId']}:{parent['artifactId']}"
        if name not in by_name:
            return lineage, name if parent.children else None
        lineage.append(by_name[name])
    return lineage, None


def _properties(lineage: list[_Pom]) -> dict[str, str]:
    properties = {
        child.tag: child.text.strip()
        for pom in reversed(lineage)
        for element, parent in reversed(pom.elements)  # The project's own come before profiles'.
        if element.tag == "properties" and parent in ("project", "profile", "")
        for child in element.children
    }
    for tag in ("groupId", "artifactId", "version"):
        properties[f"project.{tag}"] = properties[f"pom.{tag}"] = lineage[0].of_project(tag)
        properties[f"project.parent.{tag}"] = lineage[0].project.child("parent")[tag]
    return properties


def _expanded(text: str, properties: dict[str, str]) -> str:
    for _ in range(5):
        text = _PROPERTY.sub(lambda found: properties.get(found[1]) or found[0], text[:500])
    return text


def _dependencies(
    pom: _Pom, properties: dict[str, str], reading: DependencyList
) -> Iterator[Dependency]:
    origin = pom.piece.origin
    defined = {each.tag: each for each, parent in reversed(pom.elements) if parent == "properties"}
    for element, _ in pom.elements:
        if element.tag not in _NAMING or not element.is_closed or not element["artifactId"]:
            continue
        usual_group = "org.apache.maven.plugins" if element.tag == "plugin" else ""
        name = _expanded(f"{element['groupId'] or usual_group}:{element['artifactId']}", properties)
        version = _expanded(element["version"], properties)
        if not re.fullmatch(r"\w[\w.-]*:\w[\w.+-]*", name):
            if "$" in name or not origin.is_answer:
                reason = "its name is not a plain `group:artifact`"
                place = _locate(element.child("artifactId"), pom.piece)
                entry = UNREAD_REQUIREMENT.entry(f"package {name}", place, reason=reason)
                reading.unchecked.append((origin, entry))
            continue
        if "$" in version and name not in reading.own:
            reason = "the property is set elsewhere"
            place = _locate(element.child("version"), pom.piece)
            entry = UNREAD_REQUIREMENT.entry(f"version {version} of {name}", place, reason=reason)
            reading.unchecked.append((origin, entry))
        written = element.child("version")
        if variable := _PROPERTY.fullmatch(written.text.strip()):
            written = defined.get(variable[1], written)
        yield Dependency(
            name=name,
            requirement=literal(version),
            location=_locate(element.child("artifactId"), pom.piece),
            version_at=_locate(written, pom.piece) if version else None,
            origin=origin,
            why_private=model.FROM_PATH if element["scope"] == "system" else None,
        )


def _locate(element: _Element, piece: SourceText) -> Location:
    line, text = piece.lines[min(element.row, len(piece.lines) - 1)], element.text.strip()
    start = line.text.find(f">{text}</{element.tag}") + 1
    span = (start, start + len(text)) if start else (len(line.indent), None)
    return line.locate(piece.origin.file, *span)


def _parse(piece: SourceText, reading: DependencyList) -> _Pom:
    """All that comes before an error is kept."""
    root = _Element("", 0)
    open_elements, elements = [root], []
    parser = expat.ParserCreate()

    def start(tag: str, _: object) -> None:
        element = _Element(tag, parser.CurrentLineNumber - 1)
        elements.append((element, open_elements[-1].tag.replace("excerpt", "")))
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def end(_: str) -> None:
        open_elements.pop().is_closed = True

    def add_text(text: str) -> None:
        if len(open_elements[-1].text) < 1000:
            open_elements[-1].text += text

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = add_text
    text = _NOT_FOR_THE_PARSER.sub(lambda found: re.sub(".", " ", found[0]), piece.text)
    try:
        parser.Parse(f"<excerpt>{text}</excerpt>", True)
    except expat.ExpatError as error:
        line = piece.lines[min(error.lineno, len(piece.lines)) - 1]
        place = line.locate(piece.origin.file, len(line.indent))
        bad = BadSyntax(f"invalid XML: {expat.ErrorString(error.code)}", place)
        reading.unreadable(piece, bad, is_certain=True)
    excerpt = root.child("excerpt")
    project = excerpt.child("project")
    return _Pom(piece, project if project.children else excerpt, elements)
