"""Whether two names are of one journal or conference."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from sayso.citations.normalise import folded

_SMALL = frozenset("the of and for in on a an de la le der die und fur des du et y di".split())
_NOT_A_VENUE = re.compile(
    r"(?i)\W*(?:pubmed|pmc|medline|arxiv|corr|(?:bio|med)rxiv|preprint|online|published|updated|doi|web)\b"
)


def same_venue(cited: str, known: Sequence[str]) -> bool:
    """True unless they plainly differ. Abbreviations and acronyms agree with their full names."""
    if _NOT_A_VENUE.match(cited):
        return True
    return any(
        _abbreviates(ours, theirs) or _abbreviates(theirs, ours)
        for ours in _forms(cited)
        for name in known
        for theirs in _forms(name)
    )


def _forms(name: str) -> Iterator[tuple[str, ...]]:
    """The whole name, and its parts: "Lancet (London, England)", "JAMA : the journal of…"."""
    for part in dict.fromkeys([name, *re.split(r"[:=(),]|\.  |(?<=\w{6})\. ", name)]):
        if words := tuple(w for w in folded(part).split() if w not in _SMALL and not w.isdigit()):
            yield words


def _abbreviates(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    if len(short) > len(long) or len(long) > 30:
        return "".join(short) == "".join(long)
    if len(short) == 1 and len(short[0]) <= 8 and len(long) > 1 and _spells(short[0], long, 0):
        return True
    remaining = iter(long)
    is_in_order = all(any(_shortens(word, full) for full in remaining) for word in short)
    # "Lancet" may be meant for "Lancet Oncology", but "Medicine" names no journal that ends so.
    is_most = 2 * len(short) > len(long) or len(short) > 2
    return is_in_order and (is_most or _shortens(short[0], long[0]))


def _shortens(word: str, full: str) -> bool:
    """By cutting, as "Med", or by leaving letters out, as "Natl"."""
    if full.startswith(word):
        return True
    letters = iter(full)
    is_contraction = word[0] == full[0] and word[-1] in full[-2:] and len(word) <= 5
    return is_contraction and all(letter in letters for letter in word)


@lru_cache(maxsize=4096)
def _spells(acronym: str, words: tuple[str, ...], used: int) -> bool:
    """Whether the starts of the words spell the acronym, as for NEJM and NeurIPS."""
    if not acronym:
        return used >= 3 or (used == 2 and not words)
    return any(
        word.startswith(acronym[:length]) and _spells(acronym[length:], words[at + 1 :], used + 1)
        for at, word in enumerate(words)
        for length in range(1, min(4, len(acronym)) + 1)
    )
