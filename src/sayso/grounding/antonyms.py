"""Common words of opposite meaning, for noticing that one has replaced the other."""

from collections import defaultdict
from functools import cache, lru_cache

from sayso.grounding.words import stems_of

_SIDES = """
increase rise raise grow growth gain up higher high more boost expand climb above maximum most /
decrease fall lower drop decline reduce cut down low less fewer shrink below minimum least,
improve better best strengthen strong / worsen worse worst weaken weak deteriorate,
before earlier early prior previous / after later late next,
start begin first open / end last close,
accept approve agree allow permit support confirm admit /
reject refuse disagree deny oppose forbid ban,
win succeed success pass profit / lose loss fail failure, include add with / exclude remove without,
good positive happy like love enjoy praise / bad negative poor sad hate criticize,
easy simple / hard difficult complex, cheap affordable free / expensive costly paid,
large big long major / small short minor,
fast quick / slow, new young / old, hot warm / cold cool,
buy / sell, enable / disable, safe / dangerous, true / false, always / never, public / private,
required mandatory / optional, same similar / different, north / south,
east / west, indoor / outdoor,
import / export, arrive / leave depart, help / hinder, guilty / innocent, alive survive / die,
temporary / permanent, majority / minority, encourage / discourage, internal / external,
over / under, male / female, he his him / she her, weekday / weekend, morning / evening
"""
_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")


@lru_cache(maxsize=1 << 12)
def opposites_of(stem: str) -> frozenset[str]:
    """Stems that mean the opposite. Some are no words at all, and so match nothing."""
    found = set(_table().get(stem, ()))
    if len(stem) > 3:
        found.update(prefix + stem for prefix in _PREFIXES)
        found.update(
            stem[len(p) :] for p in _PREFIXES if stem.startswith(p) and len(stem) > len(p) + 3
        )
    return frozenset(found)


def synonyms_of(stem: str) -> set[str]:
    """The stems on the same side of an antonym pair as this one, itself included."""
    return {stem}.union(*(_table()[other] for other in _table().get(stem, ())))


@cache
def _table() -> dict[str, set[str]]:
    table = defaultdict(set)
    for pair in _SIDES.split(","):
        one, other = (stems_of(side) for side in pair.split("/"))
        for side, opposite in ((one, other), (other, one)):
            for stem in side:
                table[stem].update(opposite)
    return dict(table)
