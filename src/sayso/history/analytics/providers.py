"""Compares each provider with the others."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from sayso.history.analytics.overview import quality_of
from sayso.history.analytics.totals import Totals
from sayso.history.categories import CATEGORIES
from sayso.history.database import HistoryStore
from sayso.history.entry import UNKNOWN
from sayso.history.period import Period
from sayso.history.rates import RATE_COUNTS, AnswerRate, Rate, answer_rate, rate_of
from sayso.history.rollup import ANY

_MIN_ANSWERS = 30
_MAX_NOTES = 4
_HIGH_RATE = 0.2
_RULE_WARNINGS = {
    "non-existent-package": "named a package that does not exist",
    "quarantined-package": "named a package that was quarantined as malware",
    "non-existent-reference": "cited a work that does not exist",
}


class Provider(Struct, frozen=True, kw_only=True):
    name: str
    hallucinations: AnswerRate
    quality: float | None
    """100 less the mean score."""
    unverified: int
    unchecked: int
    models: list[AnswerRate]
    strengths: list[str]
    warnings: list[str]


class _Contrast(NamedTuple):
    topic: str
    own: Rate
    others: Rate

    def __str__(self) -> str:
        return f"{self.topic}: {self.own.rate:.1%} faulty, against {self.others.rate:.1%} elsewhere"


def providers(history: HistoryStore, period: Period) -> list[Provider]:
    """Return the providers, most checked first. Each is compared with all the others."""
    with history.reading() as connection:
        totals = Totals(connection, Period(days=period.days))
        whole = totals.sums("all", ["provider"], [*RATE_COUNTS, "score"])
        models = totals.sums("all", ["provider", "model"])
        decisions = totals.sums("decision", ["provider", "name"], ["checks"])
        by_rule = ["provider", "name", "scope"]
        rules = totals.sums("rule", by_rule, ["flagged", "critical"], CATEGORIES)
        topics = _rates_by_topic(totals)
    names = sorted({key[0] for key in decisions}, key=lambda name: (-whole[name,]["checks"], name))
    rule_warnings: dict[str, list[str]] = defaultdict(list)
    vulnerabilities: dict[str, int] = defaultdict(int)
    for (name, rule, category), counts in sorted(rules.items()):
        vulnerabilities[name] += counts["critical"] if category == "security" else 0
        if rule in _RULE_WARNINGS and (answers := counts["flagged"]):
            rule_warnings[name].append(f"{answers:,} of its answers {_RULE_WARNINGS[rule]}")
    found = []
    for name in names if not period.provider else set(names) & {period.provider}:
        counts = whole[name,]
        rate = answer_rate(name, counts)
        contrasts = sorted(_contrasts(name, topics), key=_difference)
        better = [str(each) for each in contrasts if each.own.high < each.others.low]
        worse = [str(each) for each in reversed(contrasts) if each.own.low > each.others.high]
        own_models = [answer_rate(model, n) for (of, model), n in models.items() if of == name]
        found.append(
            Provider(
                name=name,
                hallucinations=rate,
                quality=quality_of(counts["score"], counts["checks"]),
                unverified=rate.unverified,
                unchecked=decisions[name, "unchecked"]["checks"],
                models=sorted(own_models, key=lambda model: (-model.total, model.name)),
                strengths=better[:_MAX_NOTES],
                warnings=[
                    *_general_warnings(rate, vulnerabilities[name]),
                    *rule_warnings[name],
                    *worse[:_MAX_NOTES],
                ],
            )
        )
    return found


def _general_warnings(rate: AnswerRate, vulnerabilities: int) -> Iterator[str]:
    if rate.total < _MIN_ANSWERS:
        yield f"Too few checked answers to judge: {rate.total}, of the {_MIN_ANSWERS} needed"
    elif rate.low > _HIGH_RATE:
        yield f"More than {_HIGH_RATE:.0%} of its answers hallucinate"
    if rate.unverified > rate.total:
        yield f"Most of its answers are unverified, and outside its rate: {rate.unverified:,}"
    if vulnerabilities:
        yield f"Critical security findings: {vulnerabilities:,}"


def _rates_by_topic(totals: Totals) -> dict[str, list[Rate]]:
    """Return each provider's rate, by topic."""
    topics = defaultdict(list)
    for facet, wording in (("language", "In {}"), ("task", "On {}")):
        for (provider, name), counts in totals.sums(facet, ["provider", "name"]).items():
            if name != UNKNOWN:
                rate = rate_of(provider, counts["flagged"], counts["checks"])
                topics[wording.format(name)].append(rate)
    scoped = totals.sums("all", ["provider", "scope"], scopes={ANY, "code", *CATEGORIES})
    for provider in {key[0] for key in scoped}:
        for name, category in CATEGORIES.items():
            flagged, checks = scoped[provider, name], scoped[provider, category.subject]
            rate = rate_of(provider, flagged["flagged"], checks["checks"])
            topics[name.capitalize()].append(rate)
    return topics


def _contrasts(provider: str, topics: dict[str, list[Rate]]) -> Iterator[_Contrast]:
    for topic, rates in topics.items():
        own = next((rate for rate in rates if rate.name == provider), None)
        rest = [rate for rate in rates if rate is not own]
        others = rate_of("others", sum(r.count for r in rest), sum(r.total for r in rest))
        if own and min(own.total, others.total) >= _MIN_ANSWERS:
            yield _Contrast(topic, own, others)


def _difference(contrast: _Contrast) -> tuple[float, str]:
    return (contrast.own.rate or 0) - (contrast.others.rate or 0), contrast.topic
