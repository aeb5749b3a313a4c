"""A Maven repository. A name is `group:artifact`, and Gradle's notations are understood too."""

import re
from functools import cmp_to_key, lru_cache
from itertools import zip_longest
from xml.etree import ElementTree

from sayso.packages.interface import Package, Release
from sayso.packages.remote import RemoteRegistry, with_latest

_NAME = re.compile(r"([\w-]+(?:\.[\w-]+)*):(\w[\w.+-]*)", re.ASCII)
_EXACT = re.compile(r"\w(?:[\w.+-]{0,200}\w)?", re.ASCII)
_RANGE = re.compile(r"([\[(\]])\s*([\w.-]*)\s*(?:(,)\s*([\w.-]*)\s*)?([\])\[])")
_NEWEST = ("LATEST", "RELEASE", "latest.release", "latest.integration")
_QUALIFIERS = ("alpha", "beta", "milestone", "rc", "snapshot", "", "sp")
_ALIASES = {"a": "alpha", "b": "beta", "m": "milestone", "cr": "rc"}
_ALIASES |= dict.fromkeys(("ga", "final", "release"), "")

_Item = tuple[int, int, str]
_NOTHING: _Item = (_QUALIFIERS.index(""), 0, "")
_NUMBER = len(_QUALIFIERS) + 1


class Maven(RemoteRegistry):
    canaries = ("junit:junit", "org.slf4j:slf4j-api")

    def satisfies(self, version: str, requirement: str) -> bool | None:
        if requirement in _NEWEST:
            return True
        if requirement.endswith("+"):
            return version.startswith(requirement[:-1])
        if _EXACT.fullmatch(requirement):
            return version == requirement  # It becomes a path, so 1.0 is not 1.0.0.
        if not requirement or _RANGE.sub("", requirement).strip(", "):
            return None
        return any(_within(version, *bounds) for bounds in _RANGE.findall(requirement))

    def _fetch(self, name: str) -> Package | None:
        folder = _folder(name)
        if not folder or (body := self._get(f"{folder}/maven-metadata.xml")) is None:
            return None
        try:
            root = ElementTree.fromstring(body)
        except (ElementTree.ParseError, LookupError) as error:
            raise ValueError from error
        if root.tag.rpartition("}")[2] != "metadata":
            raise ValueError("it is some other page")
        listed = root.iterfind("{*}versioning/{*}versions/{*}version")
        versions = {each.text.strip() for each in listed if each.text}
        if not versions:
            return None  # A group's list of plugins has the same file name.
        ordered = sorted(sorted(versions), key=cmp_to_key(_compare))
        return with_latest(name, list(map(Release, ordered)), _is_final)

    def _fetch_unlisted(self, name: str, version: str) -> bool:
        """Whether the version has a POM. Real metadata can lack versions, or be missing."""
        folder = _folder(name)
        if not folder or not _EXACT.fullmatch(version):
            return False
        body = self._get(f"{folder}/{version}/{name.partition(':')[2]}-{version}.pom")
        return b"<project" in (body or b"")


def _folder(name: str) -> str | None:
    found = _NAME.fullmatch(name)
    return f"{found[1].replace('.', '/')}/{found[2]}" if found else None


@lru_cache(maxsize=1024)
def _items(version: str) -> list[_Item]:
    """Maven's order, except that `.` and `-` separate alike."""
    items: list[_Item] = []
    for part in [*re.findall(r"\d{1,30}|[a-z]+", version.lower()), ""]:
        if part.isdecimal():
            items.append((_NUMBER, int(part), ""))
            continue
        while items[-1:] == [(_NUMBER, 0, "")]:
            items.pop()
        word = _ALIASES.get(part, part)
        known = word in _QUALIFIERS
        items.append((_QUALIFIERS.index(word), 0, "") if known else (len(_QUALIFIERS), 0, word))
    return items


def _compare(first: str, second: str) -> int:
    pairs = zip_longest(_items(first), _items(second), fillvalue=_NOTHING)
    return next((-1 if one < other else 1 for one, other in pairs if one != other), 0)


def _is_final(version: str) -> bool:
    return min(_items(version)) >= _NOTHING


def _within(version: str, opening: str, low: str, comma: str, high: str, closing: str) -> bool:
    if not comma:
        return _compare(version, low) == 0
    above = not low or _compare(version, low) >= (0 if opening == "[" else 1)
    return above and (not high or _compare(version, high) <= (0 if closing == "]" else -1))
