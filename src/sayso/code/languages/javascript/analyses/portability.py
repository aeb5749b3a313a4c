"""Names that exist, but not on every system or not in the next release."""

import re
from collections.abc import Iterator

from sayso.code.facts.apis import PlatformOnly, PrivateUse
from sayso.code.languages.javascript.analyses import nodes
from sayso.code.languages.javascript.analyses.script import Script

# From Node's documentation of `process` and `fs`.
_POSIX = ("Linux", "macOS")
_PLATFORMS = {
    **{
        f"process.{verb}{kind}": _POSIX
        for verb in ("get", "set")
        for kind in ("uid", "euid", "gid", "egid", "groups")
    },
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
# Documents have an `_id`; a stream's author is meant to set the rest.
_CONVENTIONS = ("_id", "_read", "_write", "_writev", "_transform", "_flush", "_final", "_destroy")


def platform_calls(script: Script) -> Iterator[PlatformOnly]:
    for call in script.calls_named(name.partition(".")[2] for name in _PLATFORMS):
        callee = nodes.callee(call)
        origin = script.variables.origin(callee)
        name = ".".join(filter(None, (origin.module, origin.path))) if origin else ""
        if name not in _PLATFORMS or _ASKS_PLATFORM.search(script.text):
            continue
        is_tested = re.search(rf"{re.escape(callee.text())}(?:\?\.|\s*(?:[&)?=!]))", script.text)
        if not is_tested and not any(each.kind() == "try_statement" for each in call.ancestors()):
            yield PlatformOnly(
                name=name, platforms=_PLATFORMS[name], location=script.locate(callee)
            )


def private_members(script: Script) -> Iterator[PrivateUse]:
    if not re.search(r"[./{, ]_[a-zA-Z]|/internal", script.text):
        return
    for member in script.root.find_all(kind="property_identifier", regex="^_[a-zA-Z]"):
        use = member.parent()
        if use and use.kind() == "member_expression" and member.text() not in _CONVENTIONS:
            origin = script.variables.origin(use)
            if origin and (package := _package(origin.module)) and _PRIVATE.fullmatch(origin.path):
                name = re.sub(r"\(\)\.|\{\}", "", origin.path).lstrip(".")
                yield PrivateUse(name=name, product=package, location=script.locate(member))
    for statement in (
        *nodes.all_of(script.root, "import_statement"),
        *script.calls_named(["require"]),
    ):
        origin = script.variables.origin(statement)
        if not origin or not (package := _package(origin.module)):
            continue
        if _PRIVATE_MODULE.search(origin.module):
            yield PrivateUse(name=origin.module, product=package, location=script.locate(statement))
        for item in nodes.all_of(statement, "import_specifier"):
            if re.match("_[a-zA-Z]", name := nodes.text_of(item, "name")):
                yield PrivateUse(name=name, product=package, location=script.locate(item))


def _package(module: str) -> str | None:
    found = _PACKAGE.match(module)
    return found[0] if found and found[0] not in _ALIASES else None
