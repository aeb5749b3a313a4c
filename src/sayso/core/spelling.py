"""Finds what a mistyped name probably meant."""

from collections.abc import Collection, Iterable

from sayso.core.errors import InputError


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Return a "did you mean" clause for an error message, or "" if nothing is close."""
    from difflib import get_close_matches

    by_lower_case = {name.lower(): name for name in known}
    close = get_close_matches(word.lower(), by_lower_case, n=1)
    return f"; did you mean `{by_lower_case[close[0]]}`?" if close else ""


def require_known(name: str, known: Collection[str], what: str) -> str:
    """Return the name, or raise InputError with the nearest known one, or else all of them."""
    if name not in known:
        hint = did_you_mean(name, known) or f"; choose from {', '.join(known)}"
        raise InputError(f"there is no {what}{hint}")
    return name


def typo_of(word: str, known: Iterable[str]) -> str | None:
    """Return the known name that differs from `word` by one typo or only in case.

    It is stricter than `did_you_mean`, for places where an unknown name may well be meant.
    """
    from rapidfuzz.distance import OSA

    for name in known:
        typed, meant = word.lower(), name.lower()
        # A short name is one letter away from many real words: `doi` and `doc`, `id` and `uid`.
        could_be = len(meant) > 3 or sorted(typed) == sorted(meant)
        if could_be and OSA.distance(typed, meant, score_cutoff=1) <= 1:
            return name
    return None
