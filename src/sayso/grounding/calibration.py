"""Fits a detector's cutoffs to a user's own labelled answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from sayso.core.cache import Cache
from sayso.core.case import Case, validated
from sayso.core.casefile import BadCase, read_cases
from sayso.core.errors import InputError, UnavailableError
from sayso.core.extras import install_command, is_installed
from sayso.core.grounding import Calibration, Cutoffs, Rates
from sayso.core.settings import Settings
from sayso.grounding.check import GroundingCheck
from sayso.grounding.decision import REFUTED
from sayso.grounding.detectors import DEFAULT, EXTRA_OF
from sayso.grounding.detectors.interface import CUTOFFS

_FEWEST = 10
_FOLDS = 5
_BLOCK_COST = 3
"""Blocking a clean answer is taken to be as bad as this many needless warnings."""


class _Scored(NamedTuple):
    support: float
    faulty: bool
    fold: int


def calibrated(path: Path, settings: Settings, cache: Cache, miss_cost: float) -> Calibration:
    """The cutoffs of least cost, where a miss costs `miss_cost` false alarms."""
    check = GroundingCheck(settings, cache)
    detector = settings.detector or (DEFAULT if is_installed("models") else "fast")
    if (extra := EXTRA_OF[detector]) and not is_installed(extra):
        raise InputError(f"the {detector} detector needs: {install_command(extra)}")
    answers = list(_scored(_labelled(path), check, detector))
    doubtful = _cheapest(answers, miss_cost)
    unsupported = min(doubtful, _cheapest(answers, miss_cost / _BLOCK_COST))
    in_force = settings.grounding.cutoffs.get(detector, CUTOFFS).doubtful
    unseen = [_cheapest([a for a in answers if a.fold != f], miss_cost) for f in range(_FOLDS)]
    return Calibration(
        detector=detector,
        cutoffs=Cutoffs(doubtful=doubtful, unsupported=unsupported),
        miss_cost=miss_cost,
        before=_rates(answers, [in_force] * _FOLDS),
        after=_rates(answers, unseen),
    )


def _labelled(path: Path) -> list[Case]:
    """Read and validate every case first, since scoring takes a while."""
    cases = []
    for number, case in enumerate(read_cases(path), start=1):
        if isinstance(case, BadCase):
            raise InputError(f"{path}, {case.error}")
        where = f"{path}, case {number}"
        if not isinstance(case.expect, dict) or not isinstance(case.expect.get("faulty"), bool):
            raise InputError(f'{where}: give it "expect": {{"faulty": true}} or false')
        if not case.sources:
            raise InputError(f"{where}: it has no sources")
        try:
            cases.append(validated(case))
        except InputError as error:
            raise InputError(f"{where}: {error}") from error
    faulty = sum(case.expect["faulty"] for case in cases)
    if min(faulty, len(cases) - faulty) < _FEWEST:
        raise InputError(
            f"{path} has {faulty} faulty and {len(cases) - faulty} clean answers; "
            f"at least {_FEWEST} of each are needed"
        )
    return cases


def _scored(cases: Sequence[Case], check: GroundingCheck, detector: str) -> Iterator[_Scored]:
    # Answers to the same sources are alike, so they are left out together.
    groups: dict[str, int] = {}
    for case in cases:
        groups.setdefault(repr(case.sources), len(groups))
    for number, case in enumerate(cases):
        outcome = check.check(case, detector)
        section = outcome.sections.get("grounding")
        if section and (section.detector != detector or any(u.failed for u in outcome.unchecked)):
            raise UnavailableError(next(u.reason for u in outcome.unchecked if u.failed))
        support = 1.0 if section is None or section.support is None else section.support
        group = groups[repr(case.sources)] if len(groups) >= _FOLDS else number
        yield _Scored(support, case.expect["faulty"], group % _FOLDS)


def _cheapest(answers: Sequence[_Scored], miss_cost: float) -> float:
    """A cutoff midway between two answers, and never so low that a refuted claim would pass."""
    flagging: Counter[float] = Counter({REFUTED: 0, 1.0: 0})
    for answer in answers:
        flagging[max(REFUTED, answer.support)] += -round(100 * miss_cost) if answer.faulty else 100
    cost, options = 0, []
    for below, above in pairwise(sorted(flagging)):
        cost += flagging[below]
        options.append((cost, round((below + above) / 2, 5)))
    return min(options)[1]


def _rates(answers: Sequence[_Scored], cutoffs: Sequence[float]) -> Rates:
    flagged = Counter(a.faulty for a in answers if a.support < cutoffs[a.fold])
    total = Counter(answer.faulty for answer in answers)
    return Rates(
        caught=flagged[True], faulty=total[True], alarms=flagged[False], clean=total[False]
    )
