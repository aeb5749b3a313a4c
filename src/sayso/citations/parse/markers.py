"""Finds citation markers in prose, such as `[2]` and "(Smith, 2020)"."""

import re
from collections.abc import Iterator

from sayso.citations.authors import SURNAME, WORD, Author
from sayso.citations.record import record
from sayso.citations.reference import CitationMarker

_NUMBERS = r"\^?\d{1,3}(?: ?[,;–—-] ?\^?\d{1,3}){0,30}"
_BRACKETED = re.compile(
    rf"\\?[\[【](?i:(?:refs?\.?|source) )?({_NUMBERS})(?:†[^】]{{0,40}})?\\?[\]】]"
)
_RAISED = re.compile(
    rf"<sup>({_NUMBERS})</sup>|(?:(?<=[.,;])|(?<=[a-z]{{4}}))([⁰¹²³⁴-⁹]+(?:[,˒⁻–-][⁰¹²³⁴-⁹]+)*)"
)
_ROUND = re.compile(rf"(?<=\w )\(({_NUMBERS})\)(?=[.,;]|\s*$)", re.MULTILINE)
_KEYED = re.compile(r"\[([\^@]?[^\[\]\n]{1,200})\](?![(:])")
_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹˒⁻", "0123456789,-")
_HOLDS_DATA = re.compile(
    r"(?i:\b(?:ci|cri|iqr|interval|range|list|array|vector|index|shape|returns?|gives|is|of)|[=:])\s*$"
)
_AUTHOR_YEAR = re.compile(
    rf"(?<![\w-])(?P<first>{SURNAME})(?P<more> et\.? al\.?| and colleagues|"
    rf"(?:, {WORD}){{0,4}},? (?:and|&) {SURNAME})?(?:['’]s)?(?P<gap>,? |,? ?\()"
    r"(?P<year>(?:1[89]|2\d)\d\d)[a-z]?(?=[);,\]:])"
)
_YEAR_IN_BRACKETS = re.compile(r"[12]\d{3}[a-z]?[);,\]:]")
_NOT_A_NAME = frozenset(
    "January February March April May June July August September October November December Jan Feb "
    "Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Spring Summer Autumn Fall Winter Since Until In As "
    "See The However Also While Although But And From By Per Both Later Recently Similarly".split()
)


def find_markers(prose: str) -> Iterator[CitationMarker]:
    """Yield the markers. `prose` has its code and its list of references blanked out."""
    for found in _BRACKETED.finditer(prose):
        before, after = prose[max(0, found.start() - 12) : found.start()], prose[found.end() :][:2]
        # `argv[1] holds` is an index, and `CI [12, 45]` a pair of numbers.
        is_index = before[-1:].isalnum() and re.match(r" ?\w", after)
        is_data = _HOLDS_DATA.search(before) or re.search(r"\b0\b", found[1])
        if not is_data or found[1].isdigit() or "^" in found[1]:
            yield from _numbered(found, found[1], not (is_index or is_data or after[:1] == "("))
    for found in _RAISED.finditer(prose):
        yield from _numbered(found, (found[1] or found[2]).translate(_DIGITS), False)
    if not _BRACKETED.search(prose):
        for found in _ROUND.finditer(prose):
            yield from _numbered(found, found[1], False)
    for found in _KEYED.finditer(prose):
        if not re.fullmatch(_NUMBERS, found[1]):
            keys = re.findall(r"(?<![\w.])@[\w:./-]*\w", found[1]) or re.split(r"[,;] ?", found[1])
            for key in keys:
                yield CitationMarker(found.span(), key, bool(re.match(r"@|\^\w+$", key)))
    yield from _author_years(prose)


def _numbered(found: re.Match[str], numbers: str, is_sure: bool) -> Iterator[CitationMarker]:
    note = "^" if numbers.startswith("^") else ""
    for part in re.split("[,;]", numbers):
        ends = [int(number) for number in re.findall(r"\d+", part)]
        for number in range(ends[0], ends[-1] + 1) if 0 <= ends[-1] - ends[0] <= 100 else ():
            yield CitationMarker(found.span(), f"{note}{number}", is_sure)


def _author_years(prose: str) -> Iterator[CitationMarker]:
    # Names are slow to look for, so only the text just before a year is searched.
    done = 0
    for year in _YEAR_IN_BRACKETS.finditer(prose):
        found = _AUTHOR_YEAR.search(prose, max(done, year.start() - 120), year.end())
        done = year.end()
        if not found:
            continue
        words, start = found["first"].split(), found.start()
        while words and words[0] in _NOT_A_NAME:
            start += len(words.pop(0)) + 1
        before = prose[max(0, start - 300) : start]
        is_enclosed = max(map(before.rfind, "([")) > max(map(before.rfind, ")]"))
        is_narrative = "(" in found["gap"]
        if not words or words[-1] in _NOT_A_NAME or not (is_enclosed or is_narrative):
            continue
        more = found["more"] or ""
        # "Tom and Jerry (1940)" is no citation, but "Smith et al. (2020)" can only be one.
        has_et_al = bool(re.search(r"et\.? al|colleagues", more))
        is_sure = has_et_al or ("&" in more and not is_narrative)
        end = found.end() + (is_narrative and prose[found.end()] == ")")
        yield CitationMarker(
            (start, end),
            " ".join(prose[start:end].split()),
            is_sure,
            record("the answer", authors=[Author(" ".join(words))], dates=[found["year"]]),
            {"author": (start, found.end("first")), "year": found.span("year")},
        )
