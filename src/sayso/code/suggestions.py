"""Suggests the known name that is most like one that does not exist."""

import re
from collections.abc import Iterable

_CLOSE = 75
_BETWEEN_WORDS = re.compile(r"_|(?<=[a-z])(?=[A-Z])")


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """The most alike public name, by spelling or by the words in it, if any is close."""
    from rapidfuzz import fuzz

    mine = _words(name)

    def likeness(candidate: str) -> tuple[float, float]:
        theirs = _words(candidate)
        spelling = fuzz.ratio("".join(mine), "".join(theirs))
        reordered = fuzz.token_sort_ratio(" ".join(mine), " ".join(theirs)) if theirs[1:] else 0
        short, long = sorted((mine, theirs), key=len)
        contained = (
            len(long) == len(short) + 1 and set(short) < set(long) and len("".join(short)) > 3
        )
        return max(spelling, reordered, _CLOSE * contained), fuzz.ratio(name, candidate)

    public = sorted(each for each in candidates if not each.startswith("_") and each != name)
    best = max(public, key=likeness, default=None)
    return best if best and likeness(best)[0] >= _CLOSE else None


def _words(name: str) -> list[str]:
    return [word.lower() for word in _BETWEEN_WORDS.split(name) if word]
