"""The crates that Rust code uses and that no manifest or command provides."""

import re
from collections.abc import Iterator

from sayso.code.dependencies import model
from sayso.code.dependencies.model import Collected, Dependency, DependencyList, SourceText

_BUILT_IN = {"std", "core", "alloc", "crate", "self", "super", "proc_macro", "test"}
_NOT_CODE = re.compile(
    r'//[^\n]*+|/\*.*?(?:\*/|\Z)|\br(#*+)".*?(?:"\1|\Z)|\'\\?"\'|"(?:[^"\\]|\\.)*+"?', re.DOTALL
)
# An indented `use` may be in a macro or a module, where other names are in scope.
_USE = re.compile(r"(?:pub )?(?:use (?:::)?([a-z][a-z0-9_]*+)::|extern crate ([a-z]\w*+))")
_USE_TREE = re.compile(r"\buse\s++(?:::)?(\w*+)([^;]{0,5000})")
_DEFINED = re.compile(r"\b(?:mod|as|enum)\s++(\w++)")
_FILE = re.compile(r"(?<![\w-])([\w-]++)(?:\.rs\b|/)")


def imported_crates(
    material: Collected, reading: DependencyList, provided: set[str]
) -> Iterator[Dependency]:
    pieces = material.of("Rust")
    if not pieces:
        return
    code = [_NOT_CODE.sub(lambda m: re.sub(".", " ", m[0]), piece.text) for piece in pieces]
    paths = " ".join(piece.origin.file or "" for piece in pieces)
    local = {
        *_BUILT_IN,
        *_FILE.findall(f"{paths} {material.prose}".replace("-", "_")),
        *(name for text in code for name in _DEFINED.findall(text)),
    }
    # A library may be named apart from its crate, as with `md-5` and `xml-rs`.
    known = " ".join(re.sub("[-_]", "", name) for name in provided | reading.own)
    has_private = any(each.why_private for each in reading.dependencies)
    projects = tuple(p.origin.scope for p in material.of("Cargo.toml") if not p.origin.is_answer)
    for piece, text in zip(pieces, code, strict=True):
        elsewhere = _why_unknown(piece, text, material, has_private)
        in_project = not piece.origin.is_answer and piece.origin.scope.startswith(projects)
        brought_in = {x for _, rest in _USE_TREE.findall(text) for x in re.findall(r"\w+", rest)}
        for line, row in zip(piece.lines, text.split("\n"), strict=True):
            if not (found := _USE.match(row)):
                continue
            group = found.lastindex or 1
            name = found[group]
            is_known = name in local or name in brought_in or name.replace("_", "") in known
            if not is_known and not name.startswith("rustc_"):
                yield Dependency(
                    name=name,
                    location=line.locate(piece.origin.file, *found.span(group)),
                    origin=piece.origin,
                    role="import",
                    why_private=elsewhere,
                    must_be_declared=in_project,
                )


def _why_unknown(
    piece: SourceText, code: str, material: Collected, has_private: bool
) -> str | None:
    if has_private:
        return model.MAYBE_PRIVATE
    has_glob = any(
        start in ("crate", "super", "self") and "*" in rest
        for start, rest in _USE_TREE.findall(code)
    )
    has_unnamed_library = (
        piece.origin.is_answer and "lib.rs" in material.prose and "[package]" not in material.prose
    )
    return "it may be the project's own" if has_glob or has_unnamed_library else None
