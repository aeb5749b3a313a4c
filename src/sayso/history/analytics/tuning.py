"""Suggests rule severities and a review threshold from reviewers' verdicts."""

from collections import Counter

from msgspec import Struct
from sqlalchemy import func, select

from sayso.catalog import all_rules
from sayso.core.settings import Settings
from sayso.core.severity import MINOR_SEVERITIES
from sayso.history.database import HistoryStore
from sayso.history.rates import Rate, rate_of
from sayso.history.schema import findings, interactions

_MIN_OF_EACH = 10
_NEVER = 101


class Gate(Struct, frozen=True, kw_only=True):
    """How the reviewed answers would be decided with this review threshold."""

    threshold: int
    misses: int
    false_alarms: int
    cost: float


class Tuning(Struct, frozen=True, kw_only=True):
    miss_cost: float
    precision: list[Rate]
    """For each rule, the share of its reviewed findings that were confirmed."""
    faulty: int
    clean: int
    current: Gate
    suggested: Gate | None
    """Null until ten faulty and ten clean answers are reviewed."""
    rules_to_lower: list[str]
    """Rules that are wrong too often to be worth blocking on."""
    config: str
    """The suggestions as lines for sayso.toml. Empty when nothing should change."""


def tuning(history: HistoryStore) -> Tuning:
    by_rule = select(findings.c.rule, findings.c.verdict, func.count())
    by_rule = by_rule.where(findings.c.verdict.in_(["confirmed", "dismissed"]))
    by_score = select(interactions.c.faulty, interactions.c.score, func.count())
    by_score = by_score.where(interactions.c.faulty.in_([True, False]))
    with history.reading() as connection:
        judged = connection.execute(by_rule.group_by(findings.c.verdict, findings.c.rule))
        verdicts = Counter({(rule, verdict): n for rule, verdict, n in judged})
        scored = connection.execute(by_score.group_by(interactions.c.faulty, interactions.c.score))
        answers = [(faulty, score, n) for faulty, score, n in scored if score is not None]
    settings = history.settings
    precision = [
        rate_of(rule, right := verdicts[rule, "confirmed"], right + verdicts[rule, "dismissed"])
        for rule in sorted({rule for rule, _ in verdicts})
    ]
    faulty, clean = (sum(n for kind, _, n in answers if kind is each) for each in (True, False))
    current = _gate(settings.thresholds.review, answers, settings.miss_cost)
    gates = [_gate(each, answers, settings.miss_cost) for each in range(1, _NEVER + 1)]
    best = min(gates, key=lambda gate: (gate.cost, abs(gate.threshold - current.threshold)))
    suggested = best if min(faulty, clean) >= _MIN_OF_EACH else None
    # A finding is worth blocking on when it is right at least once in 1 + miss_cost times.
    imprecise = [rate.name for rate in precision if rate.high < 1 / (1 + settings.miss_cost)]
    to_lower = [rule for rule in imprecise if _can_be_lowered(rule, settings)]
    return Tuning(
        miss_cost=settings.miss_cost,
        precision=sorted(precision, key=lambda rate: -rate.total),
        faulty=faulty,
        clean=clean,
        current=current,
        suggested=suggested,
        rules_to_lower=to_lower,
        config=_config(suggested or current, to_lower, settings),
    )


def _gate(threshold: int, answers: list[tuple[bool, int, int]], miss_cost: float) -> Gate:
    misses = sum(n for faulty, score, n in answers if faulty and score < threshold)
    alarms = sum(n for faulty, score, n in answers if not faulty and score >= threshold)
    cost = miss_cost * misses + alarms
    return Gate(threshold=threshold, misses=misses, false_alarms=alarms, cost=cost)


def _can_be_lowered(name: str, settings: Settings) -> bool:
    rule = all_rules().get(name)
    return bool(rule and settings.rules.get(name, rule.severity) not in (*MINOR_SEVERITIES, "off"))


def _config(gate: Gate, to_lower: list[str], settings: Settings) -> str:
    lines = []
    if gate.threshold != settings.thresholds.review:
        lines += ["[thresholds]", f"review = {gate.threshold}"]
        lines += [f"reject = {gate.threshold}"] * (gate.threshold > settings.thresholds.reject)
    if to_lower:
        lines += ["[rules]", *(f'{rule} = "low"' for rule in to_lower)]
    return "\n".join(lines)
