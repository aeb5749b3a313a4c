"""Finds names that exist, but not on every platform or only as a package's private API."""

import re
from collections.abc import Iterator

from sayso.code.facts.apis import PlatformOnly, PrivateUse
from ..parse.syntax import ancestors, callee_of, field, matches, text
from .qualified_names import qualified_name
from .script import Script

# From Node's documentation of `process` and `fs`.
_POSIX = ("Linux", "macOS")
_IDS = ("uid", "euid", "gid", "egid", "groups")
_PLATFORMS = {
    **{f"process.{verb}{kind}": _POSIX for verb in ("get", "set") for kind in _IDS},
    "process.initgroups": _POSIX,
    "fs.lchmod": ("macOS",),
    "fs.lchmodSync": ("macOS",),
}
_ASKS_PLATFORM = re.compile(r"(?i)\.platform\b|os\.type\(|is_?(?:win|posix|linux|mac)")
_PACKAGE = re.compile(r"@[\w.-]+/[\w.-]+|[a-z][\w.-]*")
_ALIASES = ("src", "app", "lib", "components", "utils")
# A member of the module, of what its default export makes, or of an instance of its class.
_PRIVATE = re.compile(r"(?:(?:\(\)|[\w$.]*\{\}|[\w$.]+)\.)?_[a-zA-Z]\w*")
_PRIVATE_MODULE = re.compile(r"/(?:internals?/|_[a-z])")
_UNDERSCORE = re.compile(rb"_[a-zA-Z]")
_IMPORTING = ("import_statement", "export_statement", "call_expression")
# Documents have an `_id`; a stream's author is meant to set the rest.
_CONVENTIONS = ("_id", "_read", "_write", "_writev", "_transform", "_flush", "_final", "_destroy")


def platform_calls(script: Script) -> Iterator[PlatformOnly]:
    for call in script.calls_named(name.partition(".")[2] for name in _PLATFORMS):
        callee = callee_of(call)
        name = str(qualified_name(script.module, callee) or "")
        if name not in _PLATFORMS or _ASKS_PLATFORM.search(script.text):
            continue
        is_tested = re.search(rf"{re.escape(text(callee))}(?:\?\.|\s*(?:[&)?=!]))", script.text)
        if not is_tested and not any(each.type == "try_statement" for each in ancestors(call)):
            place = script.locate(callee)
            yield PlatformOnly(name=name, platforms=_PLATFORMS[name], location=place)


def private_members(script: Script) -> Iterator[PrivateUse]:
    module = script.module
    for member in matches(module.root, module.data, _UNDERSCORE):
        use = member.parent if member.type == "property_identifier" else None
        if use and use.type == "member_expression" and text(member) not in _CONVENTIONS:
            origin = qualified_name(module, use)
            if origin and (package := _package(origin.module)) and _PRIVATE.fullmatch(origin.path):
                name = re.sub(r"\(\)\.|\{\}", "", origin.path).lstrip(".")
                yield PrivateUse(name=name, product=package, location=script.locate(member))
    for imported in module.imports:
        specifier = imported.specifier.removeprefix("node:")
        statement = next(each for each in ancestors(imported.node) if each.type in _IMPORTING)
        is_reexport = statement.type == "export_statement"
        if is_reexport or imported.style == "dynamic" or not (package := _package(specifier)):
            continue
        if _PRIVATE_MODULE.search(specifier):
            yield PrivateUse(name=specifier, product=package, location=script.locate(statement))
        for item in script.find("import_specifier", within=statement):
            if re.match("_[a-zA-Z]", name := text(field(item, "name"))):
                yield PrivateUse(name=name, product=package, location=script.locate(item))


def _package(module: str) -> str | None:
    found = _PACKAGE.match(module)
    return found[0] if found and found[0] not in _ALIASES else None
