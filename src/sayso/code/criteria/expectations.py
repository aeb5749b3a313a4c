"""What a criterion asks for, in the forms that can be looked for in code."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from msgspec import Struct

from sayso.grounding.words import content_stems

_EXAMPLE = re.compile(
    r"\((?:e\.g\.|for example|such as|like)[^)]*\)"
    r"|(?:\be\.g\.|\b(?:for example|such as|so that)\b).*",
    re.IGNORECASE,
)
_FORBIDS = re.compile(
    r"\b(?:(?:must|should|shall|will|may) ?n[o'’]t|never|without(?= \w+ing\b)"
    r"|instead of|rather than|avoids?"
    r"|(?:do(?:es)? ?n[o'’]t|not)"
    r"(?= (?:use|call|import|log|print|raise|throw|modify|mutate|change)))\b"
    r"[^,;]*",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"`([^`]+)`|\"([^\"]+)\"|“([^”]+)”|(?<!\w)'([^']+)'(?!\w)")
_NAME = re.compile(r"(--?[a-z][\w-]*|[A-Za-z_$][\w$]*(?:\.[A-Za-z_]\w*)*)(?:\(.*\)|[ =][A-Z_]+)?")
_BARE_NAME = re.compile(
    r"(?<![\w-])--[a-z][\w-]+|\b[A-Z]\w*[a-z](?:Error|Exception)\b|\b[A-Za-z_]\w*(?=\((?!s\)))"
    r"|\b[A-Za-z]\w*_\w+|\b[a-z]{2,}(?:[A-Z][a-z]+)+\b"
)
_ROUTE = re.compile(r"(?<![\w/])/([a-z][\w-]*)[\w/{}<>:.-]*")
_NUMBER = re.compile(r"(?<![\w.(^-])\d+(?:\.\d+)?(?![\w^])")
_VALUES = frozenset("None True False null true false undefined NaN".split())
_ASKS_FOR_ERROR = re.compile(r"\b(?:raise|throw|reject|refuse)", re.IGNORECASE)
_SAYS_NOTHING = """provide implement add write create define expose export offer support include
    have function method class helper program script code tool module command option flag endpoint
    route return give get take accept call name use make allow let able user caller given value
    input output result argument parameter error exception message string number item entry element
    all every only one new order time case instead otherwise always first least than contain around
    long character whitespace list object"""


class Construct(Struct, frozen=True):
    label: str
    cue: re.Pattern[str]
    code: re.Pattern[str]
    need: Literal["always", "to refuse", "never"]


class Expectations(Struct, frozen=True, kw_only=True):
    names: list[str]
    """Identifiers, flags and routes, which the code must spell as the criterion does."""
    literals: list[str]
    """Quoted text and numbers. They may be examples, or be computed."""
    constructs: list[Construct]
    words: set[str]
    """The stems that none of the above accounts for."""
    forbidden: list[str]
    forbids: bool
    asks_for_error: bool

    def needs(self, construct: Construct) -> bool:
        return construct.need == "always" or (construct.need == "to refuse" and self.asks_for_error)


def expectations_of(criterion: str) -> Expectations:
    text = _EXAMPLE.sub(" ", criterion)
    prohibitions = " ".join(_FORBIDS.findall(text))
    text = _FORBIDS.sub(" ", text)
    names, literals, prose = _spelled_out(text)
    constructs = [each for each in _constructs() if each.cue.search(prose)]
    rest = prose
    for construct in constructs:
        rest = construct.cue.sub(" ", rest)
    return Expectations(
        names=names,
        literals=literals,
        constructs=constructs,
        words=telling_stems(rest),
        forbidden=_spelled_out(prohibitions)[0],
        forbids=bool(prohibitions),
        asks_for_error=bool(_ASKS_FOR_ERROR.search(prose)),
    )


def stems(text: str) -> set[str]:
    """Of prose or of code, whose names are split into their words."""
    return set(content_stems(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text)))


def telling_stems(text: str) -> set[str]:
    return stems(text) - _empty_stems()


def _spelled_out(text: str) -> tuple[list[str], list[str], str]:
    names: list[str] = []
    literals: list[str] = []
    for found in _QUOTED.finditer(text):
        quoted = next(filter(None, found.groups()))
        if found[1] and (route := _ROUTE.search(quoted)):
            names.append(f"/{route[1]}")
        elif found[1] and (name := _NAME.fullmatch(quoted)) and quoted not in _VALUES:
            is_file = re.search(r"\.(?:py|js|ts|json|csv|txt|toml|ya?ml|md|log|db)$", quoted)
            (literals if is_file else names).append(
                quoted if is_file else name[1].rpartition(".")[2]
            )
        else:
            literals.append(quoted.strip("\"'"))
    prose = _QUOTED.sub(" ", text)
    names += [f"/{route}" for route in _ROUTE.findall(prose)] + _BARE_NAME.findall(prose)
    prose = _BARE_NAME.sub(" ", _ROUTE.sub(" ", prose))
    literals += _NUMBER.findall(prose)
    prose = _NUMBER.sub(" ", prose).strip()
    return list(dict.fromkeys(names)), list(dict.fromkeys(literals)), prose


@cache
def _empty_stems() -> set[str]:
    return stems(_SAYS_NOTHING)


@cache
def _constructs() -> list[Construct]:
    table = tomllib.loads((Path(__file__).parent / "data/constructs.toml").read_text("utf-8"))
    return [
        Construct(label, re.compile(rf"(?:{cue})\w*", re.I), re.compile(code, re.I), need)
        for label, (cue, code, need) in table.items()
    ]
