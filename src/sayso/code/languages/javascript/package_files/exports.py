"""What one file of JavaScript or TypeScript exports."""

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node

from ..parse.parsing import parse
from ..parse.scopes import Scopes
from ..parse.syntax import field, key_of, parts, string_value

_STATEMENT = re.compile(rb"(?m)(?:^[ \t]*+|[;}] ?)(?:export[\s{*]|import[\s{*\"'])")
_COMMENT = re.compile(rb"(?ms)^[ \t]*+(?://[^\n]*+|/\*.*?\*/)")
_NAME = rb"[\w$\x80-\xff]++"
_REQUIRE = rb"""require\(\s*+["']([^"'\n]++)["']\s*+\)"""
_ASSIGNED = re.compile(
    rb"""exports(?:\s*+\.\s*+(%b)\s*+=|\[["']([^"'\n]++)["']\]\s*+=|\s*+,\s*+["']([^"'\n]++)["'])"""
    % _NAME
)
_WHOLE = re.compile(rb"""(?:\.exports|\[["']exports["']\])\s*+=(?!=)\s*+""")
_REEXPORT = re.compile(
    rb"(?:exports\s*+=\s*+|__export(?:Star)?\)?\(\s*+|__reExport\(\w++,\s*+|\.\.\.\s*+)" + _REQUIRE
)
_COPIED = re.compile(
    rb"Object\.keys\((%b)\)\.forEach|for \((?:var|const) \w++ in (%b)\)" % (_NAME, _NAME)
)
_ENTRY = re.compile(
    rb"""(?:\s|//[^\n]*+|/\*.*?\*/)*+(?:\.\.\.\s*+(?:%b|%b)|(?:(%b)|["']([^"'\n]++)["'])"""
    rb"(?:\s*+:(?:\s|/\*.*?\*/)*+%b)?)(?:\s|//[^\n]*+|/\*.*?\*/)*+(,?)"
    % (_REQUIRE, _NAME, _NAME, _NAME),
    re.DOTALL,
)
_NOT_A_FUNCTION = re.compile(rb"\{|__toCommonJS\(|%b\s*+[;\n)]" % _REQUIRE)


class Exports(Struct, kw_only=True):
    is_esm: bool
    names: set[str] = set()
    """Of a CommonJS file, at least those that Node finds when an ES module imports it."""
    reexports: list[str] = []
    """The specifiers of the modules that it re-exports whole."""
    may_be_called: bool = False
    is_complete: bool = True
    """False when some of its re-exports could not be read."""


def read_exports(path: str, data: bytes) -> Exports:
    suffix = path.rpartition(".")[2]
    if suffix in ("mjs", "mts") or (suffix != "cjs" and _STATEMENT.search(data)):
        root = parse(data, suffix)
        statements = [each for each in parts(root) if each.type.endswith("port_statement")]
        if statements or suffix in ("mjs", "mts") or root.has_error:
            return _of_module(root, data, statements)
    return _of_commonjs(_COMMENT.sub(b"", data))


def _of_module(root: Node, data: bytes, statements: list[Node]) -> Exports:
    broken = any(each.type == "ERROR" for each in root.children) or root.type == "ERROR"
    exported = [each for each in statements if each.type == "export_statement"]
    # A file for bundlers may import as a module does, and export as CommonJS does.
    is_mixed = not exported and bool(_WHOLE.search(data))
    exports = Exports(is_esm=True, is_complete=not (broken or is_mixed))
    spans = set()
    for statement in exported:
        words = {child.type for child in statement.children}
        if "default" in words:
            exports.names.add("default")
        elif "=" in words:
            exports.is_complete = False
        elif "*" in words:
            exports.reexports.append(string_value(field(statement, "source")) or "")
        elif declaration := field(statement, "declaration"):
            spans.add(statement.id)
            exports.names |= {key_of(name) for name in [field(declaration, "name")] if name}
        exports.names.update(_listed(statement))
    for name, node in Scopes(root, data).top_level.items():
        while node.parent and node.parent != root:
            node = node.parent
        if node.id in spans:
            exports.names.add(name)
    # Node's `require` gives this export in place of the module.
    exports.may_be_called = "module.exports" in exports.names
    return exports


def _listed(statement: Node) -> Iterator[str]:
    for clause in parts(statement):
        if clause.type == "namespace_export":
            yield key_of(clause.children[-1])
        elif clause.type == "export_clause":
            for each in parts(clause):
                yield key_of(field(each, "alias") or field(each, "name"))


def _of_commonjs(data: bytes) -> Exports:
    """Read exports by the patterns of Node's own lexer, erring towards more names."""
    names = {b"".join(groups) for groups in _ASSIGNED.findall(data)}
    reexports = _REEXPORT.findall(data)
    for variable in {b"".join(groups) for groups in _COPIED.findall(data)}:
        source = re.escape(variable) + rb"\s*+=\s*+(?:[\w$]++\()?" + _REQUIRE
        reexports += re.findall(source, data)
    may_be_called = False
    for whole in _WHOLE.finditer(data):
        may_be_called |= not _NOT_A_FUNCTION.match(data, whole.end())
        at, more = whole.end() + 1, data[whole.end() : whole.end() + 1] == b"{"
        # The lexer gives up at the first value that is more than a name.
        while more and (entry := _ENTRY.match(data, at)):
            names.add(entry[2] or entry[3] or b"")
            at, more = entry.end(), bool(entry[4])
    return Exports(
        is_esm=False,
        names={name.decode(errors="replace") for name in names if name},
        reexports=list(dict.fromkeys(each.decode(errors="replace") for each in reexports)),
        may_be_called=may_be_called,
    )
