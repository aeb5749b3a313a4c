"""Looks up a name in the declarations of an npm package or of Node."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from msgspec.structs import replace

from sayso.code.documentation import Documentation, Entry, Kind, Subject, history_of, summary_of
from sayso.code.facts.apis import MissingName
from sayso.code.result import CodeResult
from sayso.code.rules import RULES
from sayso.code.suggestions import nearest
from sayso.core.case import Case
from sayso.core.errors import InputError, UnavailableError
from sayso.core.wording import clipped
from sayso.input.document import Input
from .compiler.program import Symbol
from .dependencies.virtual_project import ROOT
from .reader import read_javascript
from .resolve.semantic_model import SemanticModel
from .resolver import ApiResolver

_PROBE_FILE = "sayso-docs.ts"
_COMMENT = re.compile(r"(?s)/\*.*?\*/|(?<![:\w])//[^\n]*")
_PUBLIC = re.compile(r"[A-Za-z$]")
_FENCED = re.compile(r"(?ms)^```[^\n]*\n(.*?)^```\n?")
_MAX_SIGNATURES, _MAX_SIGNATURE_LENGTH, _MAX_NEARBY = 6, 600, 5


class _Probe(NamedTuple):
    """One way to read the first `depth` names of the path, as a line of TypeScript."""

    depth: int
    line: str
    is_instance: bool = False
    """The line ends in a value of the type that the path names, and not in that name."""


class Documenter:
    """Builds the documentation of one name, by compiling probes that use it."""

    def __init__(
        self, resolver: ApiResolver, subject: Subject, project: Case, with_members: bool
    ) -> None:
        assert subject.package
        self._resolver = resolver
        self._subject = subject
        self._with_members = with_members
        self._specifier = subject.package + subject.subpath
        self._context = {**project.context, **project.files}
        if subject.version:
            pinned = json.dumps({"dependencies": {subject.package: subject.version}})
            self._context = {"package.json": pinned}
        self._probes = list(_probes(subject.path))
        self._page: Documentation | None = None
        self._owner: _Probe | None = None

    def document(self) -> Documentation:
        found = self._resolve(self._probes, self._read)
        if self._page is None:
            return self._without_declarations(found)
        if self._page.status == "found" or self._owner is None:
            return self._page
        # The check's own verdict on a use of the name, so that the two never disagree.
        use = _Probe(0, f"{self._owner.line}.{self._subject.path[self._owner.depth]}()")
        facts = self._resolve([use]).facts
        if missing := next((each for each in facts if isinstance(each, MissingName)), None):
            fix = missing.lookalike and missing.lookalike.equivalent
            notes, history = (*missing.proof, *filter(None, [fix])), history_of(missing.change)
            return replace(self._page, status="absent", history=history, notes=notes)
        return self._page

    def _resolve(
        self, probes: list[_Probe], visit: Callable[[SemanticModel], None] | None = None
    ) -> CodeResult:
        lines = [f'import * as m from "{self._specifier}";', *(f"{{ {r.line}; }}" for r in probes)]
        given = {_PROBE_FILE: "\n".join(lines)}
        if self._subject.version:
            case = Case(files=given | self._context)
        else:
            case = Case(files=given, context=self._context)
        parsed = read_javascript(Input(case), CodeResult())
        self._resolver.resolve(parsed, visit)
        return parsed.result

    def _name(self, path: tuple[str, ...]) -> str:
        lead = "" if self._specifier.startswith("node:") else "npm:"
        return lead + self._specifier + (f"#{'.'.join(path)}" if path else "")

    def _without_declarations(self, found: CodeResult) -> Documentation:
        if failed := next((each for each in found.unchecked if each.failed), None):
            raise UnavailableError(f"{failed.what}: {failed.reason}")
        findings = [finding for rule in RULES for finding in rule(found.facts)]
        name = self._name(self._subject.path)
        for each in findings:
            notes = tuple(filter(None, (each.message, *each.evidence, each.suggestion)))
            if each.rule == "non-existent-version":
                raise InputError(" ".join(filter(None, [f"{each.message}.", each.suggestion])))
            if each.type in ("non_existent_package", "non_existent_api", "version_incompatibility"):
                return Documentation(name=name, product=None, status="absent", notes=notes)
        product = next((f"{each.name} {each.version}" for each in found.packages), None)
        notes = tuple(each.reason for each in found.unchecked) or ("it has no type declarations",)
        return Documentation(name=name, product=product, status="unknown", notes=notes)

    def _read(self, model: SemanticModel) -> None:
        path, module = self._subject.path, model.modules[_PROBE_FILE]
        symbols: dict[int, Symbol] = {}
        members: dict[int, tuple[_Probe, dict[str, Symbol]]] = {}
        starts = [each.end() for each in re.finditer("\n", module.text)]
        for probe, start in zip(self._probes, starts, strict=True):
            end = start + len("{ ") + len(probe.line)
            # For an instance, the name that was asked about ends the declaration of `it`.
            name_end = end - len("; it") if probe.is_instance else end
            symbol = model.program.symbol_at(ROOT + _PROBE_FILE, name_end - 1)
            of = model.program.type_at(ROOT + _PROBE_FILE, end - 1, end)
            if not symbol or not symbol.declarations or not of:
                continue
            symbols.setdefault(probe.depth, symbol)
            listed = [] if of.is_any else model.program.properties(model.program.apparent(of))
            own = {x.name: x for x in listed if _PUBLIC.match(x.name) and x.name != "prototype"}
            known = members.setdefault(probe.depth, (probe, {}))
            members[probe.depth] = (probe if len(own) > len(known[1]) else known[0], own | known[1])
        if not symbols or set(model.providers_of(symbols[min(symbols)])) == {"project"}:
            return
        depth = max(symbols)
        packages = (str(package.release) for _, _, package in model.packages)
        product = next(packages, None) or model.product("node")
        owner, listed_here = members[depth]
        if depth == len(path):
            shown = sorted(listed_here.items()) if self._with_members else []
            is_owner = not path or not symbols[depth].is_function
            entries = tuple(_entry(model, name, each) for name, each in shown if is_owner)
            page = _page(model, self._name(path), product, symbols[depth], is_module=not path)
            self._page = replace(page, members=entries)
            return
        nearby: list[Entry] = []
        while len(nearby) < _MAX_NEARBY and (close := nearest(path[depth], listed_here)):
            nearby.append(_entry(model, self._name((*path[:depth], close)), listed_here.pop(close)))
        self._owner = owner
        self._page = Documentation(
            name=self._name(path[: depth + 1]),
            product=product,
            status="unknown",
            nearby=tuple(nearby),
            notes=("the declarations do not show it, but the code may have it",),
        )


def _probes(path: tuple[str, ...]) -> Iterator[_Probe]:
    """Yield each reading of a path: on the module, on its default export, or on an instance."""
    for depth in range(len(path) + 1):
        for root in ("m", "m.default"):
            yield _Probe(depth, ".".join([root, *path[:depth]]))
        for cut in range(1, depth + 1):
            cls, rest = ".".join(path[:cut]), "".join(f".{name}" for name in path[cut:depth])
            yield _Probe(depth, f"let it!: m.{cls}; it{rest}", is_instance=not rest)
            if rest:
                yield _Probe(depth, f"m.{cls}.prototype{rest}")


def _page(
    model: SemanticModel, name: str, product: str, symbol: Symbol, is_module: bool
) -> Documentation:
    symbol = model.program.resolved(symbol)
    tags = [(tag.name, tag.text.strip()) for tag in model.program.tags(symbol)]
    text = model.program.comment(symbol)
    details = dict.fromkeys(f"@{tag} {said}" for tag, said in tags if tag in ("param", "returns"))
    description = re.sub(r"\n{3,}", "\n\n", "\n".join([_FENCED.sub("", text), "", *details]))
    examples = _FENCED.findall(text)
    examples += (_FENCED.sub(r"\1", said) for tag, said in tags if tag == "example")
    warnings = [said or "It is marked as deprecated." for tag, said in tags if tag == "deprecated"]
    return Documentation(
        name=name,
        product=product,
        status="found",
        kind="module" if is_module else _kind(symbol),
        signatures=() if is_module else _signatures(model, symbol),
        description=description.strip() or None,
        examples="\n\n".join(dedent(each).strip() for each in examples) or None,
        deprecation=warnings[0] if warnings and len(warnings) >= len(symbol.declarations) else None,
    )


def _entry(model: SemanticModel, name: str, symbol: Symbol) -> Entry:
    symbol = model.program.resolved(symbol)
    declared = " ".join(next(iter(_signatures(model, symbol)), "").split())
    start = re.search(r"[(<]", declared) if symbol.is_function else None
    return Entry(
        name=name,
        kind=_kind(symbol),
        signature=name + declared[start.start() :][:160] if start else None,
        summary=summary_of(model.program.comment(symbol)),
    )


def _kind(symbol: Symbol) -> Kind:
    if symbol.is_function:
        return "method" if symbol.is_member else "function"
    if symbol.is_class or symbol.is_type:
        return "class" if symbol.is_class else "type"
    return "property" if symbol.is_member else "value"


def _signatures(model: SemanticModel, symbol: Symbol) -> tuple[str, ...]:
    """Return the declarations without comments, or the bodies of classes and namespaces."""
    shown = []
    for declaration in symbol.declarations[:_MAX_SIGNATURES]:
        path, start, end = model.program.span_of(declaration)
        if path.startswith(ROOT) or start >= end:
            continue
        units = model.cached(path, partial(_utf16, path))
        text = _COMMENT.sub("", units[2 * start : 2 * end].decode("utf-16-le", "replace"))
        text = " ".join(text.split())
        text = re.sub(r"^(?:(?:export|declare|default)\s+)+", "", text).rstrip(";")
        if re.match(r"(?:abstract )?(?:class|interface|namespace|module|enum)\b", text):
            text = text.partition(" {")[0]
        shown.append(clipped(text, _MAX_SIGNATURE_LENGTH))
    return tuple(dict.fromkeys(shown))


def _utf16(path: str) -> bytes:
    """Read a file in UTF-16, whose units the compiler counts in."""
    try:
        return Path(path).read_bytes().decode("utf-8-sig", "replace").encode("utf-16-le")
    except OSError as error:
        raise UnavailableError("a declaration is gone from the cache; run again") from error
