"""The acceptance criteria in the text of an issue."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from sayso.core.errors import InputError
from sayso.core.text import read_text
from sayso.grounding.sentences import sentence_spans
from sayso.input.markdown.reader import read_markdown

_ITEM = re.compile(
    r"([ \t>]*)(?:[-*+•–]|\d{1,3}[.)]|(?:AC|R|REQ)[- ]?\d+[.:)])\s+(\[[ xX]?\]\s*)?(.*)"
)
_HEADING = re.compile(r"#{1,6}\s++(.*[^\s#])?[\s#]*+|\*\*([^*]+?):?\*\*:?|([^.!?]{1,60}):")
_COMMENT = re.compile(r"<!--.*?(?:(-->)|\Z)", re.DOTALL)
_SCENARIO = re.compile(r"given\b.*\bthen\b", re.IGNORECASE)
_UNDERLINE = re.compile(r"[-=]{3,}")
_ASKS = re.compile(
    r"acceptance|criteria|requirement|done when|definition of done|expected behaviou?r|must|should",
    re.IGNORECASE,
)
_ASKS_NOTHING = re.compile(
    r"out of scope|non-?goals?|reproduc|background|context|checklist|environment|notes?\b|actual"
    r"|current behaviou?r|alternatives|references|nice to have",
    re.IGNORECASE,
)
_OBLIGES = re.compile(r"\b(?:must|should|shall|needs? to|has to|have to)\b", re.IGNORECASE)
_STEP = re.compile(r"(?:when|then|and|but)\b", re.IGNORECASE)


class _Passage(Struct):
    text: str
    heading: str
    indent: int = 0
    is_item: bool = False
    is_box: bool = False


def read_criteria(path: Path) -> list[str]:
    if criteria := criteria_in(read_text(path)):
        return criteria
    raise InputError(f"{path} has no acceptance criteria; list them under a heading of that name")


def criteria_in(issue: str) -> list[str]:
    """From a section of criteria, else check boxes, else a list and sentences with `must`."""
    text = _COMMENT.sub(lambda found: "" if found[1] else found[0], issue)
    passages = [each for each in _passages(text) if not _ASKS_NOTHING.search(each.heading)]
    asked = [each for each in passages if _ASKS.search(each.heading)]
    scenarios = [each for each in passages if _SCENARIO.match(each.text)]
    listed = [each for each in asked if each.is_item or _SCENARIO.match(each.text)]
    if chosen := listed or [each for each in passages if each.is_box] or scenarios:
        return _distinct(_with_parents(chosen))
    if asked:
        return _distinct(part for each in asked for part in _sentences(each.text))
    prose = (part for each in passages if not each.is_item for part in _sentences(each.text))
    obliging = [part for part in prose if _OBLIGES.search(part)]
    return _distinct(iter([*obliging, *_with_parents([p for p in passages if p.is_item])]))


def _passages(text: str) -> list[_Passage]:
    passages: list[_Passage] = []
    heading, previous = "", -1
    for line in read_markdown(text).prose:
        words, item = line.text.strip(" \t>\xa0"), _ITEM.fullmatch(line.text.replace("\xa0", " "))
        follows = bool(passages) and line.number == previous + 1
        previous = line.number
        if _UNDERLINE.fullmatch(words):
            heading, previous = passages.pop().text if follows else heading, -1
        elif item and not (follows and _is_next_step(passages[-1], item[3])):
            indent = len(item[1].expandtabs())
            passages.append(_Passage(item[3], heading, indent, True, bool(item[2])))
        elif not item and (title := _HEADING.fullmatch(words)):
            heading, previous = next(filter(None, title.groups()), ""), -1
        elif follows and not words.lower().startswith("given "):
            passages[-1].text += f" {item[3] if item else words}"
        else:
            passages.append(_Passage(words, heading))
    return passages


def _is_next_step(passage: _Passage, text: str) -> bool:
    return passage.text.lower().startswith("given ") and bool(_STEP.match(text))


def _with_parents(items: list[_Passage]) -> Iterator[str]:
    """An item that ends in a colon only opens the items under it."""
    opening: _Passage | None = None
    for item, following in zip(items, [*items[1:], None], strict=False):
        if opening and item.indent <= opening.indent:
            opening = None
        if item.text.rstrip("* ").endswith(":") and following and following.indent > item.indent:
            opening = item
        else:
            yield f"{opening.text} {item.text}" if opening else item.text


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _distinct(criteria: Iterator[str]) -> list[str]:
    unmarked = (re.sub(r"\*\*(?=\w|`)(.{1,500}?)\*\*", r"\1", each) for each in criteria)
    plain = (" ".join(each.split()) for each in unmarked)
    return list(dict.fromkeys(each for each in plain if each and not each.startswith("~~")))
