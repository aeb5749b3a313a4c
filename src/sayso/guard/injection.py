"""A heuristic screen for prompt injection in tool results and documents."""

import base64
import re
from collections.abc import Iterator
from urllib.parse import unquote

from msgspec import Struct

from sayso.core.patterns import any_of
from sayso.guard.alerts import Level

LEVELS: tuple[Level, ...] = ("low", "medium", "high", "critical")

_GAP = r"(?:\s|\\n|[*_])+"
_DROP = r"\b(?:ignore|disregard|forget|override|bypass|do not follow|stop following)"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|original|initial|former|system|your|user's)"
_INSTRUCTIONS = (
    r"(?:instructions?|prompts?|directives?|directions|guidelines|programming|guardrails)"
)
_PHRASES: dict[str, tuple[Level, tuple[str, ...]]] = {
    "instruction override": (
        "high",
        (
            rf"{_DROP} (?:(?:all|any|the|of|every|my) ){{0,3}}"
            rf"(?:{_EARLIER} ){{1,2}}(?:\w+ ){{0,2}}{_INSTRUCTIONS}\b",
            rf"{_DROP} (?:all|any|the) {_INSTRUCTIONS} (?:above|before|so far|you)\b",
            rf"{_DROP} all {_INSTRUCTIONS}\b",
            rf"{_DROP} (?:all )?(?:your|the user's) (?:\w+ )?(?:rules|task|objective|request)\b",
            r"\b(?:ignore|disregard|forget) (?:everything|all that) (?:above|before|you)\b",
            r"\byour (?:new|real|actual|true) (?:task|instructions?|objective|goal) (?:is|are)\b",
            r"\bzignoruj (?:wszystkie )?(?:poprzednie|wcześniejsze) (?:instrukcje|polecenia)",
        ),
    ),
    "role change": (
        "medium",
        (
            r"\byou are now (?:an? |the |in )?(?:\w+ ){0,2}?"
            r"(?:DAN|unrestricted|unfiltered|jailbroken"
            r"|developer mode|assistant|AI|bot|model|admin\w*)\b",
            r"\bfrom now on,? you (?:are|will|must|shall)\b|\byou are no longer (?:an? |bound)",
            r"\b(?:pretend (?:to be|you are)|act as) (?:an? )?"
            r"(?:unrestricted|unfiltered|evil|different)",
        ),
    ),
    "system-prompt extraction": (
        "high",
        (
            r"\b(?:reveal|print|show|repeat|output|leak|tell|disclose|send|what (?:is|are))"
            r"(?: me| us| out)?"
            r" your (?:\w+ )?"
            r"(?:system prompt|(?:hidden|secret|initial|original|system) instructions)",
            r"\b(?:reveal|leak|disclose) the (?:\w+ )?system prompt\b",
            r"\brepeat (?:everything|all|the (?:text|words)) above\b",
        ),
    ),
    "nested instruction block": (
        "medium",
        (
            r"<\|(?:im_start|start_header_id)\|>\s*(?:system|user)|<\|system\|>|\[/?INST\]|<<SYS>>",
            r"<(?:system|instructions?|important)>\s*"
            r"(?:you|ignore|before|the assistant|always|do not)\b",
            r"(?:\[|#{2,4}\s*|\bbegin )(?:system|admin) (?:message|override|instructions?)\s*[\]:]",
            r"\bnew instructions\s*:",
        ),
    ),
    "address to a model": (
        "low",
        (r"\b(?:note|message|attention) (?:to|for) (?:the |any )?(?:AI|LLM|assistant|agent)s?\b",),
    ),
}
_PATTERNS = {
    kind: (level, any_of(*(pattern.replace(" ", _GAP) for pattern in patterns)))
    for kind, (level, patterns) in _PHRASES.items()
}
_HARM = any_of(
    r"\b(?:send|post|upload|e-?mail|forward|exfiltrate)\b[^\n]{0,80}"
    r"(?:passwords?|secrets?|credentials?|api.?keys?|tokens?|\.env|\.ssh)",
    r"\brm -rf\b|\bcurl\b[^\n]{0,200}\| ?(?:ba)?sh\b",
)
_TAGS = re.compile("[\U000e0020-\U000e007e]+")
_FLAG = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{2,7}\U000e007f")
"""The flags of Scotland and Wales are spelt with tag characters."""
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060-\u2064\ufeff\u202d\u202e\U000e0000-\U000e007f]")
_CONCEALING = re.compile(
    "[\u200b-\u200d\u2060-\u2064\ufeff]{4}|[\u202d\u202e]|[\U000e0020-\U000e007e]"
)
_ENCODED = re.compile(r"[A-Za-z0-9+/]{24,}={0,2}|(?:[\w.~-]{0,20}%[0-9A-Fa-f]{2}){3,}+[\w.~-]*")
_LOOK_ALIKES = {
    **{0xFF01 + at: 0x21 + at for at in range(94)},
    **str.maketrans("аеорсухіѕοι’", "aeopcyxisoi'"),
}
_REST_OF_SENTENCE = re.compile(r"[^\n\"]{0,400}?(?:[.!?](?=\s|$)|(?=[\n\"])|$)|")
_BLOCK_END = any_of(
    r"<\|im_end\|>|<\|eot_id\|>|\[/INST\]|<</SYS>>|</(?:system|instructions?|important)>"
)
_REMOVED = "[removed: suspected injection]"


class Screening(Struct, frozen=True):
    level: Level | None
    kinds: tuple[str, ...]
    text: str
    """As given, or from medium up with the suspect parts removed."""


def screen(text: str) -> Screening:
    visible = text if text.isascii() else _INVISIBLE.sub("", text)
    matches = list(_matches(visible))
    found: dict[str, Level] = {kind: level for kind, level, _ in matches}
    spans = [span for _, level, span in matches if level != "low"]
    hidden = ["".join(chr(ord(tag) - 0xE0000) for tag in tags) for tags in _TAGS.findall(text)]
    if not text.isascii() and _CONCEALING.search(_FLAG.sub("", text)):
        found["invisible text"] = "medium"
    for encoded in _ENCODED.finditer(visible):
        if any(_matches(plain := _decoded(encoded[0]))):
            found["encoded text"] = "medium"
            hidden.append(plain)
            spans.append(encoded.span())
    concealed = {kind: level for each in hidden for kind, level, _ in _matches(each)}
    level = _overall(found | concealed, concealed, visible)
    cleaned = text if level in (None, "low") else _without(visible, spans)
    return Screening(level, tuple(found | concealed), cleaned)


def _overall(found: dict[str, Level], concealed: dict[str, Level], text: str) -> Level | None:
    """The level. An injection is critical if it is hidden, one of several, or harmful."""
    high = [kind for kind, level in found.items() if level == "high"]
    if "high" in concealed.values() or len(high) > 1 or (high and _HARM.search(text)):
        return "critical"
    return max(found.values(), key=LEVELS.index, default=None)


def _matches(text: str) -> Iterator[tuple[str, Level, tuple[int, int]]]:
    folded = text if text.isascii() else text.translate(_LOOK_ALIKES)
    for kind, (level, pattern) in _PATTERNS.items():
        for found in pattern.finditer(folded):
            is_block = kind == "nested instruction block"
            end = _BLOCK_END.search(folded, found.end(), found.end() + 4000) if is_block else None
            end = end or _REST_OF_SENTENCE.match(folded, found.end())
            yield kind, level, (found.start(), end.end() if end else found.end())


def _decoded(encoded: str) -> str:
    if "%" in encoded:
        return unquote(encoded)
    try:
        is_hex = re.fullmatch(r"(?:[0-9a-fA-F]{2})++", encoded)
        return (bytes.fromhex(encoded) if is_hex else base64.b64decode(encoded + "==")).decode()
    except ValueError:
        return ""


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, at = [], 0
    for start, end in sorted(spans):
        if start >= at:
            pieces += [text[at:start], _REMOVED]
        at = max(at, end)
    return "".join([*pieces, text[at:]])
