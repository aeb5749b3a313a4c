"""Splits text into words and stems them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from Stemmer import Stemmer

UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\u0e00-\u0e7f"
"""Scripts that are compared a character at a time."""

_LETTER = rf"[^\W\d_{UNSPACED}]"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0980-\u0dff"
_WORD = re.compile(
    rf"[{UNSPACED}]|\d+(?:[.,]\d+)*|(?:[A-Za-z]+|{_LETTER}|[{_MARKS}])++(?:['’]{_LETTER}{{1,2}}\b)?"
)
_ASCII_WORD = re.compile(r"[A-Za-z]+(?:'[A-Za-z]{1,2}\b)?|\d+(?:[.,]\d+)*", re.ASCII)
"""The same words, found several times faster."""
_REACH = 5
_LONG_NAME = re.compile(r"\b(?!The )[A-Z][a-z]+(?: (?:of |and |for )?[A-Z][a-z]+){1,5}")

NEGATIONS = frozenset("not no never none neither nor without cannot nobody nothing".split())
FUNCTION_WORDS = NEGATIONS | frozenset(
    """a an the and or but if then than that this these those there here it its itself they them
    their theirs themselves he him his himself she her hers herself we us our ours you your yours
    yourself i me my is are was were be been being am has have had having do does did doing done
    will would shall should can could may might must of in on at to for from by with as into onto
    about over under between among through during within upon via per up down out off so such
    who whom whose which what when where why how while whereas whether because since although
    though also too very just both each either any some other another own same s t etc""".split()
)
_IRREGULAR = {
    form: forms.split()[0]
    for forms in """say said,make made,take took taken,give gave given,go went gone goes,
    get got gotten,find found,tell told,think thought,buy bought,bring brought,pay paid,sell sold,
    hold held,keep kept,leave left,lose lost,meet met,run ran,see saw seen,send sent,win won,
    spend spent,speak spoke spoken,write wrote written,begin began begun,become became,come came,
    build built,choose chose chosen,fall fell fallen,rise rose risen,grow grew grown,lead led,
    know knew known,show shown,feel felt,fight fought,catch caught,teach taught,seek sought,
    break broke broken,drive drove driven,eat ate eaten,fly flew flown,steal stole stolen,
    shoot shot,strike struck,flee fled,wear wore worn,die died dying dies death dead,
    child children,man men,woman women,person people,foot feet,tooth teeth,life lives,
    use used using uses,percent pct""".split(",")
    for form in forms.split()
}
_BRITISH = re.compile(r"(?<=...o)u(?=r)|(?<=...[iy])s(?=e[drs]?$|ing$|ation)")
"""The u of "colour" and the s of "organise"."""


class StemmedWord(NamedTuple):
    start: int
    end: int
    text: str
    stem: str
    content: bool
    """It carries meaning of its own, which `the` and `of` do not."""


def words_of(text: str) -> list[StemmedWord]:
    every = _pattern_for(text).finditer(text)
    return [StemmedWord._make((*found.span(), found[0], *_read(found[0]))) for found in every]


def stems_of(text: str) -> list[str]:
    return [stem for stem, _ in tagged_stems(text)]


def content_stems(text: str) -> list[str]:
    return [stem for stem, content in tagged_stems(text) if content]


def tagged_stems(text: str) -> list[tuple[str, bool]]:
    """Each word's stem, and whether it carries meaning."""
    return list(map(_read, _pattern_for(text).findall(text)))


def context_weights(start: int, end: int, words: Sequence[StemmedWord]) -> dict[str, float]:
    """Weight the words on both sides of a span by their closeness to it."""
    before = [word for word in words if word.end <= start][::-1]
    after = [word for word in words if word.start >= end]
    weights: dict[str, float] = {}
    for side, name in ((before, "<"), (after, ">")):
        content = [word for word in side if word.content and not word.text[0].isdigit()]
        for distance, word in enumerate(content[:_REACH]):
            weights[word.stem] = max(weights.get(word.stem, 0), 0.8**distance)
        if side:
            weights[name + side[0].stem] = 0.5
    return weights


def initials_of(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """The initials of each name of several words, and where the name stands."""
    for name in _LONG_NAME.finditer(text):
        yield "".join(word[0] for word in name[0].split() if word[0].isupper()), name.span()


def _pattern_for(text: str) -> re.Pattern[str]:
    return _ASCII_WORD if text.isascii() else _WORD


@lru_cache(maxsize=1 << 14)
def _read(word: str) -> tuple[str, bool]:
    word = word.casefold().replace("’", "'")
    if not word.isascii() and len(word) > 1:
        decomposed = unicodedata.normalize("NFKD", word)
        word = "".join(c for c in decomposed if not "\u0300" <= c <= "\u036f")
    if word.endswith("n't") or word == "cannot":
        return "not", False
    word = word.partition("'")[0]
    if word in FUNCTION_WORDS or "\u3040" <= word[:1] <= "\u309f":  # Hiragana is mostly grammar.
        return word, False
    if word[:1].isdigit():
        return word.replace(",", ""), True
    word = _BRITISH.sub(lambda found: "z" if found[0] == "s" else "", _IRREGULAR.get(word, word))
    # Threads cannot share a stemmer, and a new one costs next to nothing.
    return str(Stemmer("english", 0).stemWord(word)), True
