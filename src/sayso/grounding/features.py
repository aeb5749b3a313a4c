"""The features that the fitted detectors score a claim by."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, pairwise
from math import log1p

from sayso.grounding.comparison import ClaimComparison
from sayso.grounding.evidence import EvidenceIndex

Features = dict[str, float]


def features_of(
    compared: Sequence[ClaimComparison], evidence: EvidenceIndex, common: Mapping[str, float]
) -> list[Features]:
    """The features of each claim of one answer. `common` discounts harmless stems."""
    rows = [_word_features(c, evidence, common) | _detail_features(c) for c in compared]
    for place, row in enumerate(rows):
        around = (rows[max(0, place - 2) : place] + rows[place + 1 : place + 3]) or [row]
        row["neighbours_novel"] = sum(each["novel_share"] for each in around) / len(around)
        row["claims"] = log1p(min(len(rows), 12))
    return rows


def _word_features(
    compared: ClaimComparison, evidence: EvidenceIndex, common: Mapping[str, float]
) -> Features:
    def weight(stem: str) -> float:
        return 1 - common.get(stem, 0)

    units = [evidence.units[number] for number in compared.closest[:8]]
    stems = [word.stem for word in compared.words]
    content = [word.stem for word in compared.content if word.stem not in evidence.question_stems]
    total = sum(map(weight, content)) + 1
    novel = {word.stem for word in compared.novel}

    def uncovered(count: int) -> float:
        covered = novel.union(*(unit.content for unit in units[:count]))
        return sum(weight(stem) for stem in content if stem not in covered) / total

    pairs = list(pairwise(stems))
    given = {pair for unit in units for pair in unit.pairs.intersection(pairs)}
    run = longest = 0.0
    for stem in content:
        run = run + weight(stem) if stem in novel else 0
        longest = max(longest, run)
    # A word that stands where a source has another, between the same neighbours.
    slots = {(a, b, d): c for unit in units[:3] for a, b, c, d in _fours(unit.stems)}
    swapped = (c for a, b, c, d in _fours(stems) if slots.get((a, b, d), c) != c and c in content)
    amount = sum(map(weight, novel))
    return {
        "length": log1p(len(content)),
        "novel": log1p(amount),
        "novel_share": amount / total,
        "novel_run": log1p(longest),
        "outside_best": uncovered(1),
        "outside_best_three": uncovered(3),
        "new_pairs": sum(pair not in given for pair in pairs) / (len(pairs) + 1),
        "held": 1 - amount / total,
        "swapped": min(sum(map(weight, swapped)), 2),
        "record": any(unit.is_record for unit in units[:3] or islice(evidence.units, 1)),
    }


def _detail_features(compared: ClaimComparison) -> Features:
    absent = [f for f in compared.figures if f.found == "nowhere"]
    moved = [f for f in compared.figures if f.found != "nowhere" and f.conflict]
    return {
        "names": min(len(compared.names), 2),
        "absent_figure": any(not f.quantity.spelled for f in absent),
        "absent_count": any(f.quantity.spelled for f in absent),
        "changed_figure": min(2.5, max([0, *(f.fit for f in absent if f.conflict)])),
        "moved_figure": min(2.5, max([0, *(f.fit for f in moved)])),
        "misquote": bool(compared.misquotes),
        "opposite": any(r.instead and " " not in r.instead for r in compared.reversals),
        "negation_added": any(not reversal.instead for reversal in compared.reversals),
        "negation_dropped": any(" " in reversal.instead for reversal in compared.reversals),
        "flag_conflict": any(m.conflicts for m in compared.mentions),
        "flag_conflict_bare": any(m.conflicts and not m.described for m in compared.mentions),
        "flag_unknown": any(m.field.value is None for m in compared.mentions),
    }


def _fours(stems: Sequence[str]) -> Iterable[tuple[str, ...]]:
    return zip(stems, stems[1:], stems[2:], stems[3:], strict=False)
