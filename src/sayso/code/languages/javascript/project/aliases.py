"""Names that a project gives its own folders: tsconfig's `paths`, and bundlers' aliases."""

import re
from collections.abc import Callable, Iterator
from posixpath import dirname, join, normpath
from typing import Any

from msgspec import Struct
from tree_sitter import Node

from ..parse.parsing import parse
from ..parse.scopes import Scopes
from ..parse.syntax import field, key_of, kind, matches, parts, string_value, text
from .jsonc import read_jsonc, strings_in, table_in

_TABLES = re.compile(
    rb"(?:alias(?:es)?|_moduleAliases|moduleNameMapper|externals?|remotes|imports|resolveAlias"
    rb"|extraNodeModules|addWebpackAlias|addAlias(?:es)?)(?![\w$])"
)
_STRING = re.compile(r"""["'`]([^"'`\n]*)["'`]""")
_MAX_EXTENDS = 20


class Alias(Struct, frozen=True):
    pattern: str
    """With at most one `*`."""
    targets: tuple[str, ...] = ()
    """Paths from the project's root, with the same `*`. Empty where they are not known."""

    def expand(self, specifier: str) -> list[str] | None:
        before, star, after = self.pattern.partition("*")
        if not star:
            return list(self.targets) if specifier == before else None
        if not (specifier.startswith(before) and specifier[len(before) :].endswith(after)):
            return None
        middle = specifier[len(before) : len(specifier) - len(after)]
        return [normpath(target.replace("*", middle)) for target in self.targets]


class TsConfig(Struct, kw_only=True):
    options: dict[str, Any] = {}
    aliases: list[Alias] = []
    base: str | None = None
    paths_from: str = ""
    is_complete: bool = True
    """False when it extends a file that is not at hand."""


def read_tsconfig(path: str, read: Callable[[str], str | None]) -> TsConfig:
    config = TsConfig()
    _merge(path, read, config, set())
    start = config.paths_from if config.base is None else config.base
    for pattern, targets in table_in(config.options, "paths").items():
        places = (
            join(dirname(path), each.removeprefix("${configDir}/"))
            if each.startswith("${configDir}")
            else join(start, each)
            for each in strings_in(targets)
        )
        config.aliases.append(Alias(pattern, tuple(map(normpath, places))))
    config.aliases.sort(key=lambda alias: -len(alias.pattern.partition("*")[0]))
    return config


def _merge(path: str, read: Callable[[str], str | None], config: TsConfig, seen: set[str]) -> None:
    seen.add(path)
    data = read_jsonc(read(path) or "")
    for parent in strings_in(data.get("extends")):
        place = normpath(join(dirname(path), parent)) if parent.startswith(".") else parent
        choices = (place, f"{place}.json", f"{place}/tsconfig.json")
        found = next((each for each in choices if read(each) is not None), None)
        if found is None:
            # Shared settings from the registry hold no paths into this project.
            config.is_complete &= not parent.startswith(".")
        elif found not in seen and len(seen) < _MAX_EXTENDS:
            _merge(found, read, config, seen)
    options = table_in(data, "compilerOptions")
    config.options |= options
    if isinstance(base := options.get("baseUrl"), str):
        config.base = normpath(join(dirname(path), base))
    if "paths" in options:
        config.paths_from = dirname(path)


def read_aliases(path: str, source: str) -> tuple[list[Alias], bool]:
    """Return the aliases that a tool's configuration spells out, and whether those are all."""
    data = (f"({source}\n)" if source.lstrip()[:1] == "{" else source).encode(errors="replace")
    if not _TABLES.search(data):
        return [], True
    root = parse(data, "ts" if path.endswith("ts") else "js")
    scopes, found, is_complete = Scopes(root, data), [], True
    for word in matches(root, data, _TABLES):
        for name, target in _entries(_value_of(word), scopes, 0):
            is_complete &= name is not None or not text(word).lower().startswith("alias")
            found += _aliases(name, target, dirname(path)) if name else []
    return found, is_complete


def _value_of(word: Node) -> Node | None:
    node = word.parent if word.type == "string_fragment" else word
    if node and node.type == "shorthand_property_identifier":
        return node
    if node and kind(node.parent) == "member_expression":
        node = node.parent
    holder = node.parent if node else None
    if kind(holder) == "pair" and field(holder, "key") == node:
        return field(holder, "value")
    if kind(holder) == "assignment_expression" and field(holder, "left") == node:
        return field(holder, "right")
    is_used = kind(holder) in ("call_expression", "subscript_expression", "member_expression")
    return holder if is_used else None


def _entries(node: Node | None, scopes: Scopes, depth: int) -> Iterator[tuple[str | None, str]]:
    """Yield each name, or None for one that is computed, with the text of its target."""
    if not node:
        return
    inner: list[Node | None] = []
    match node.type if depth < 6 else "":
        case "identifier" | "shorthand_property_identifier" if bound := scopes.declaration(node):
            inner = [field(bound.parent, "value") or bound.parent]
        case "object":
            values = {key_of(field(each, "key")): field(each, "value") for each in parts(node)}
            if find := values.get("find"):
                name = string_value(find) or text(field(find, "pattern"))
                yield name, text(values.get("replacement"))
                return
            for name, value in values.items():
                yield (name if name[:1] not in ("", "[") else None), text(value)
        case "array":
            inner = list(parts(node))
        case "string":
            yield string_value(node), ""
        case "subscript_expression":
            yield string_value(field(node, "index")), text(field(node.parent, "right"))
        case "member_expression" | "call_expression" if "alias" in text(node)[:200].lower():
            call = node if node.type == "call_expression" else node.parent
            arguments = parts(field(call, "arguments"))
            inner = list(arguments[:1])
            yield from [] if arguments else [(text(field(node, "property")), "")]
        case _:
            yield None, ""
    for each in inner:
        yield from _entries(each, scopes, depth + 1)


def _aliases(name: str, target: str, folder: str) -> list[Alias]:
    is_pattern = bool(re.search(r"[(\\^|]", name))
    plain = re.split(r"[(\[|*+?$]|\.[*+]", name.replace("\\", "").lstrip("^"))[0].rstrip("/")
    plain = name.rstrip("/") if name.startswith("$") else plain
    pieces = [piece.removeprefix("<rootDir>").strip("/") for piece in _STRING.findall(target)]
    is_path = bool(re.search(r"""__dirname|import\.meta|resolve\(|^["'][./<]""", target))
    if not plain or plain.startswith("."):
        return []
    if is_pattern or not (is_path and pieces) or any("$" in piece for piece in pieces):
        return [Alias(plain), Alias(f"{plain}/*")]
    place = normpath(join(folder, *pieces))
    return [Alias(plain, (place,)), Alias(f"{plain}/*", (f"{place}/*",))]
