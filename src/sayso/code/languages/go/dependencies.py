"""The modules in go.mod, in go's commands and in imports."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from msgspec.structs import replace

from sayso.code.dependencies import model
from sayso.code.dependencies.arguments import arguments_of, literal, split
from sayso.code.dependencies.model import (
    Collected,
    Dependency,
    DependencyList,
    DependencyOrigin,
    SourceText,
)
from sayso.input.lines import Line
from sayso.input.shell.reader import Command

_PATH = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)+(?:/[\w~-][\w.~-]*)*", re.ASCII)
_WORD = re.compile(r'[^\s"`()]+|[()]')
_IMPORT = re.compile(r'\s*+(?:import\s*+\(?\s*+)?(?:[\w.]++\s++)?"([^"]++)"')
_DECLARATION = re.compile(r"(?:func|type|var|const)\b")
_MAJOR = re.compile(r"v(?:[2-9]|[1-9]\d+)")
# On these hosts the second part of a path is an owner, and the third a repository.
_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "gitee.com", "git.sr.ht")
_PLACEHOLDER = re.compile(
    r"(?i)(?:[\w.-]+\.)?(?:example|your[\w-]*|my[\w-]*|company|acme)\.\w+(?:/|$)|[^/]+/(?:your[\w-]*"
    r"|my-?(?:org|user|name|company|app|project)\w*|user(?:-?name)?|example|org|you|me|foo|acme)/"
)
_PUBLIC_PROXY = re.compile(r"(?:https://)?(?:proxy\.golang\.org|goproxy\.(?:cn|io))/?|direct|off|")
_VALUED = ("-C", "-o", "-p", "-tags", "-ldflags", "-gcflags", "-mod", "-modfile", "-exec")


def read_go(material: Collected) -> DependencyList:
    reading = DependencyList()
    private: list[str] = []
    for piece in material.of("go.mod"):
        _read_go_mod(piece, reading)
    for command, origin in material.commands:
        private += _read_settings(command, origin, reading)
        reading.dependencies += _installed(command, origin)
    provided = {*reading.own, *(each.name for each in reading.dependencies)}
    projects = tuple(p.origin.scope for p in material.of("go.mod") if not p.origin.is_answer)
    for piece in material.of("Go"):
        in_project = not piece.origin.is_answer and piece.origin.scope.startswith(projects)
        reading.dependencies += [
            replace(each, must_be_declared=in_project)
            for each in _imports(piece)
            if not provided.intersection((each.name, *each.candidates))
        ]
    owners = {_owner(name) for name in reading.own}
    reading.dependencies = [
        replace(each, why_private=each.why_private or _why_private(each, owners, private))
        for each in reading.dependencies
        if not (each.candidates and reading.own.intersection(each.candidates))
        and not (each.origin.is_answer and _PLACEHOLDER.match(f"{each.name}/"))
    ]
    return reading


def is_matched(path: str, patterns: Iterable[str]) -> bool:
    """As with GOPRIVATE, a pattern matches the leading parts of a path."""
    parts = path.split("/")
    globs = (pattern.strip(" /").split("/") for pattern in patterns)
    return any(len(glob) <= len(parts) and all(map(fnmatchcase, parts, glob)) for glob in globs)


def _why_private(dependency: Dependency, owners: set[str], patterns: list[str]) -> str | None:
    path = (*dependency.candidates, dependency.name)[0]
    if is_matched(path, patterns):
        return "the project marks it as private"
    return model.SAME_OWNER if _owner(path) in owners else None


def _owner(path: str) -> str:
    parts = path.split("/")
    return "/".join(parts[: 2 if parts[0] in _FORGES else 1])


def _read_go_mod(piece: SourceText, reading: DependencyList) -> None:
    required: list[Dependency] = []
    replaced: set[str] = set()
    for verb, words, line in _directives(piece):
        texts = [word.text for word in words]
        if verb == "module":
            reading.own.add(texts[0])
        elif verb == "replace" and "=>" in texts[1:-1]:
            replaced.add(texts[0])
            target = words[texts.index("=>") + 1 :]
            if target[1:]:
                required.append(_required(target, piece.origin, is_indirect=False))
        elif verb == "require":
            required.append(_required(words, piece.origin, "// indirect" in line.text))
    targets = {line.number for verb, _, line in _directives(piece) if verb == "replace"}
    for each in required:
        if each.name in replaced and each.location.line not in targets:
            each = replace(each, why_private="go.mod replaces it")
        reading.dependencies.append(each)


def _directives(piece: SourceText) -> Iterator[tuple[str, list[Line], Line]]:
    """Each verb with its arguments. A verb before a bracket serves every line inside."""
    block = None
    for line in piece.lines:
        words = [line.slice(*word.span()) for word in _WORD.finditer(line.text.partition("//")[0])]
        texts = [word.text for word in words]
        if texts[1:] == ["("]:
            block = texts[0]
        elif texts == [")"]:
            block = None
        elif block and texts and texts != ["..."]:
            yield block, words, line
        elif words[1:]:
            yield texts[0], words[1:], line


def _required(words: list[Line], origin: DependencyOrigin, is_indirect: bool) -> Dependency:
    return Dependency(
        name=words[0].text,
        requirement=_query(words[1].text) if words[1:] else "",
        location=words[0].locate(origin.file),
        origin=origin,
        role="indirect" if is_indirect else "direct",
        why_private=None if _PATH.fullmatch(words[0].text) else "its path names no host",
        tolerates_yanked=True,
    )


def _query(version: str) -> str:
    return "" if version in ("latest", "upgrade", "patch") else literal(version)


def _read_settings(
    command: Command, origin: DependencyOrigin, reading: DependencyList
) -> list[str]:
    """Returns the patterns that the command marks as private."""
    written = (word.text.partition("=") for word in arguments_of(command, "go", "env") or [])
    variables = command.variables | {name: value for name, _, value in written}
    if not all(map(_PUBLIC_PROXY.fullmatch, re.split("[,|]", variables.get("GOPROXY", "")))):
        reading.private_scopes[origin.scope if origin.is_answer else ""] = model.MAYBE_PRIVATE
    match [word.text for word in arguments_of(command, "go", "mod") or []]:
        case ["init", name, *_]:
            reading.own.add(name)
    patterns = (variables.get(name, "") for name in ("GOPRIVATE", "GONOPROXY", "GONOSUMDB"))
    # A pattern that is made from a variable could be any.
    listed = filter(None, ",".join(patterns).split(","))
    return [re.sub(r"(?<![^/])[^/$]*+\$.*", "*", each) for each in listed]


def _installed(command: Command, origin: DependencyOrigin) -> Iterator[Dependency]:
    run = arguments_of(command, "go", "run")
    plain, _ = split(run or arguments_of(command, "go", "get", "install") or [], _VALUED)
    for word in plain[:1] if run else plain:
        path, _, version = word.text.partition("@")
        path = path.removesuffix("...").rstrip("/")
        if _PATH.fullmatch(path) and version != "none" and ("/" in path or path[-3:] != ".go"):
            yield replace(_of_package(path, word.place, origin), requirement=_query(version))


def _imports(piece: SourceText) -> Iterator[Dependency]:
    in_block = in_comment = False
    for line in piece.lines:
        text = line.text.strip()
        if in_comment or text.startswith("/*"):
            in_comment = "*/" not in text
            continue
        if _DECLARATION.match(text) and not piece.origin.is_answer:
            return
        if re.match(r"//\s*(?:go:|\+)build ignore", text):
            return
        is_import = bool(re.match(r"import\b", text))
        found = _IMPORT.match(line.text) if in_block or is_import else None
        # Only a module itself can import what is under `internal`.
        if found and _PATH.fullmatch(found[1]) and "internal" not in found[1].split("/"):
            place = line.slice(*found.span(1))
            yield replace(_of_package(found[1], place, piece.origin), role="import")
        code = text.partition("//")[0]
        in_block = (in_block or (is_import and "(" in code)) and ")" not in code


def _of_package(path: str, place: Line, origin: DependencyOrigin) -> Dependency:
    """Any leading part of a package's path may be its module, unless `/vN` follows it."""
    parts = path.split("/")
    shortest = min(len(parts), 3 if parts[0] in _FORGES or parts[:2] == ["golang.org", "x"] else 1)
    modules = [
        "/".join(parts[:length])
        for length in range(min(len(parts), 8), shortest - 1, -1)
        if not _MAJOR.fullmatch("".join(parts[length : length + 1]))
    ] or [path]
    # A host alone is seldom a module, so it does not lend its name to a finding.
    name = modules[-2] if len(modules) > 1 and "/" not in modules[-1] else modules[-1]
    return Dependency(
        name=name,
        candidates=tuple(modules) if len(modules) > 1 else (),
        location=place.locate(origin.file),
        origin=origin,
        tolerates_yanked=True,
    )
