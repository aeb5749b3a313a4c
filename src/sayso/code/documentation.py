"""What a release says of one name, in any language. docs/repair.md describes the JSON form."""

import re
from typing import Literal

from msgspec import Struct

from sayso.code.facts.apis import ReleaseChange
from sayso.core.errors import InputError

Kind = Literal["module", "class", "function", "method", "property", "value", "type"]

_VERSION = r"(?:(?:@|==)(?P<version>\d[\w.+!-]*))?"
_PYTHON = re.compile(rf"(?P<path>[^\W\d]\w*(?:\.[^\W\d]\w*)*)(?:\(\))?{_VERSION}")
_PATH = r"(?P<path>[A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)*)"
_NPM = re.compile(
    rf"npm:(?P<package>(?:@\w[\w.-]*/)?\w[\w.-]*){_VERSION}"
    rf"(?P<subpath>(?:/\w[\w.-]*)*)(?:#{_PATH})?"
)
_NODE = re.compile(rf"(?P<package>node:\w+(?:/\w+)?)(?:[#.]{_PATH})?")


class Subject(Struct, frozen=True, kw_only=True):
    """The name that is asked about."""

    path: tuple[str, ...]
    version: str | None = None
    package: str | None = None
    """For JavaScript, the npm package or the `node:` module that the path is in."""
    subpath: str = ""


class Entry(Struct, frozen=True, kw_only=True):
    """Another name, in brief."""

    name: str
    kind: Kind
    signature: str | None = None
    summary: str | None = None


class History(Struct, frozen=True, kw_only=True):
    """Another release has what this one lacks."""

    present_in: str | None
    removed_in: str | None = None
    added_in: str | None = None
    advice: str | None = None


class Documentation(Struct, frozen=True, kw_only=True):
    schema: Literal[1] = 1
    name: str
    product: str | None
    """`pandas 3.1.2` or `Python 3.13`; None when there is no such package."""
    status: Literal["found", "absent", "unknown"]
    kind: Kind | None = None
    signatures: tuple[str, ...] = ()
    description: str | None = None
    examples: str | None = None
    deprecation: str | None = None
    members: tuple[Entry, ...] = ()
    history: History | None = None
    nearby: tuple[Entry, ...] = ()
    """For a name that was not found, real ones that are like it."""
    notes: tuple[str, ...] = ()


def subject_of(name: str) -> Subject:
    text = name.strip()
    found = _NPM.fullmatch(text) or _NODE.fullmatch(text) or _PYTHON.fullmatch(text)
    if not found or len(text) > 300:
        raise InputError(
            f"`{name[:80]}` is not a name such as pandas.DataFrame.merge, numpy.isin@1.26,"
            " npm:zod#ZodString.email or node:fs#readFile"
        )
    parts = found.groupdict()
    return Subject(
        path=tuple(parts["path"].split(".")) if parts["path"] else (),
        version=parts.get("version"),
        package=parts.get("package"),
        subpath=parts.get("subpath") or "",
    )


def history_of(change: ReleaseChange | None) -> History | None:
    if change is None:
        return None
    return History(
        present_in=change.present_in or None,
        removed_in=change.series if change.kind == "removed" else None,
        added_in=change.series if change.kind == "added" else None,
        advice=change.advice,
    )


def summary_of(description: str | None) -> str | None:
    """The first sentence."""
    paragraphs = (" ".join(each.split()) for each in (description or "").split("\n\n"))
    # The documentation of compiled code opens with its signature.
    first = next((each for each in paragraphs if not re.match(r"[\w.]+\(.*\)", each)), "")
    return re.split(r"(?<=[a-z)`]{2}\.) (?=[A-Z])| [=-]{3,}", first)[0][:200] or None
