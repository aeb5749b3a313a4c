"""Sums over the roll-up."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import BigInteger, Connection, cast, func, select

from sayso.history.categories import CATEGORIES
from sayso.history.period import Period
from sayso.history.rates import RATE_COUNTS, AnswerRate, answer_rate
from sayso.history.rollup import ANY
from sayso.history.schema import daily

Sums = dict[tuple[Any, ...], Counter[str]]


class Totals:
    """Sums over the daily roll-up for one period."""

    def __init__(self, connection: Connection, period: Period) -> None:
        self._connection = connection
        self.period = period
        self.scopes = [period.category] if period.category else list(CATEGORIES)

    def sums(
        self,
        facet: str,
        by: Sequence[str],
        counts: Sequence[str] = RATE_COUNTS,
        scopes: Collection[str] = (ANY,),
        most: int | None = None,
    ) -> Sums:
        """Sum the counts, grouped by `by`. `most` keeps the top rows by the first count."""
        keys = [daily.c[name] for name in by]
        totals = [cast(func.sum(daily.c[name]), BigInteger) for name in counts]
        query = select(*keys, *totals).where(
            daily.c.facet == facet, daily.c.scope.in_(scopes), daily.c.day >= self.period.first_day
        )
        if self.period.provider:
            query = query.where(daily.c.provider == self.period.provider)
        if most:
            query = query.order_by(totals[0].desc(), *keys).limit(most)
        sums: Sums = defaultdict(Counter)
        for row in self._connection.execute(query.group_by(*keys)):
            values = (value or 0 for value in row[len(by) :])
            sums[row[: len(by)]] = Counter(dict(zip(counts, values, strict=True)))
        return sums

    def rates(self, facet: str, by: str) -> list[AnswerRate]:
        """Return the rates of the period's category, among the answers checked for it."""
        category = self.period.category or ANY
        subject = CATEGORIES[category].subject if category else ANY
        checked = self.sums(facet, [by], scopes=[subject])
        flagged = checked if category == subject else self.sums(facet, [by], scopes=[category])
        rates = [answer_rate(str(key[0]), counts, flagged[key]) for key, counts in checked.items()]
        return sorted(rates, key=lambda rate: (-rate.total, -rate.unverified, rate.name))
