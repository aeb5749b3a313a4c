"""The tables about the code itself: overall, by kind, and by repair strategy."""

from collections.abc import Iterable, Mapping, Sequence

from sayso.benchmarks.bootstrap import Sample
from sayso.benchmarks.code.answers import CodeOutcome, CodeRun
from sayso.benchmarks.tables import (
    COUNTS,
    Column,
    Measure,
    ScoreRow,
    ScoreTable,
    row_of,
    weight_slider,
    weight_stops,
)

_RATES = (
    Column("hallucination_rate", "Hallucination", better="low"),
    Column("non_implementation_rate", "Non-implementation", better="low"),
    Column("fragile_rate", "Fragile", better="low"),
)
_DETAILS = (
    Column("lines", "Lines hallucinated", better="low"),
    Column("missing", "Criteria missing", better="low"),
    Column("uncertain", "Uncertain", "count"),
    Column("no code", "No code", "count"),
    Column("broken", "Broken", "count"),
    Column("unchecked", "Unchecked", "count"),
    Column("cut off", "Cut off", "count"),
)
_KIND_COUNTS = ("scored", "unverified")
_REPAIR = (
    Column("faulty", "Faulty", better="low"),
    Column("unverified", "Unverified", "count"),
    Column("change", "Against plain", better="low"),
    Column("calls", "Calls", "ratio"),
    Column("tokens", "Tokens", "count"),
)


def tables(runs: Sequence[CodeRun], weight: float, seed: int) -> list[ScoreTable]:
    samples = [(run, _sample(run.outcomes.values(), seed)) for run in runs]
    details = ScoreTable(
        title="In detail",
        subject="Model",
        columns=_DETAILS,
        rows=tuple(row_of(run, _details(sample)) for run, sample in samples),
        notes=("Answers with no code, broken or unchecked are not in the hallucination rate.",),
    )
    repair = [_repair(runs, seed)] if any(run.candidate.variant for run in runs) else []
    return [_overall(samples, weight), details, _by_kind(runs, seed), *repair]


def _overall(samples: Sequence[tuple[CodeRun, Sample]], weight: float) -> ScoreTable:
    stops = weight_stops(weight)
    rows = []
    for run, sample in samples:
        weighted = tuple(
            sample.mix([(stop, "hallucinated", "judged"), (1 - stop, "undone", "scored")])
            for stop in stops
        )
        cells = {"weighted": weighted[stops.index(weight)], **_rates(sample)}
        rows.append(row_of(run, cells, weighted, sample.totals["unverified"]))
    return ScoreTable(
        title="Hallucination and non-implementation",
        subject="Model",
        columns=(Column("weighted", "Weighted score", better="low"), *_RATES, *COUNTS),
        rows=tuple(rows),
        notes=(
            "Each is a share of answers. Fragile is unsafe, unportable, private or deprecated.",
            "An unverified answer showed no fault, but too little of it could be checked to count.",
        ),
        ranked_by="weighted",
        slider=weight_slider(weight, "hallucination", "non-implementation"),
    )


def _by_kind(runs: Sequence[CodeRun], seed: int) -> ScoreTable:
    rows = []
    for kind in sorted({answer.kind for run in runs for answer in run.outcomes.values()}):
        for run in runs:
            answers = [each for each in run.outcomes.values() if each.kind == kind]
            sample = _sample(answers, seed)
            cells = _rates(sample) | {key: Measure(sample.totals[key]) for key in _KIND_COUNTS}
            name = f"{kind}: {run.candidate.label}" if runs[1:] else kind
            rows.append(ScoreRow(name=name, run=run.id, cells=cells))
    columns = (*_RATES, *(each for each in COUNTS if each.key in _KIND_COUNTS))
    return ScoreTable(title="By kind", subject="Kind", columns=columns, rows=tuple(rows))


def _repair(runs: Sequence[CodeRun], seed: int) -> ScoreTable:
    plain = {run.candidate.name: run for run in runs if not run.candidate.variant}
    rows = []
    for run in runs:
        sample = _sample(run.outcomes.values(), seed)
        cells = {
            "faulty": sample.rate("faulty", "decided"),
            "calls": Measure(sample.mean("calls", "all").value),
            "tokens": Measure(sample.mean("tokens", "all").value),
        }
        if run.candidate.variant and (base := plain.get(run.candidate.name)):
            cells["change"] = _change(base, run, seed)
        rows.append(row_of(run, cells, unverified=sample.totals["unverified"]))
    notes = (
        "Faulty is hallucinated or not implemented. The change is on the prompts that both have.",
        "Calls and tokens are for each prompt, over all attempts.",
    )
    return ScoreTable(
        title="Repair", subject="Model", columns=_REPAIR, rows=tuple(rows), notes=notes
    )


def _change(base: CodeRun, run: CodeRun, seed: int) -> Measure:
    pairs = [
        (_counts(base.outcomes[name]), _counts(answer))
        for name, answer in run.outcomes.items()
        if name in base.outcomes
    ]
    counts = [
        {"before": before["faulty"], "after": after["faulty"], "pairs": 1}
        for before, after in pairs
        if before["decided"] and after["decided"]
    ]

    def difference(sums: Mapping[str, int]) -> float | None:
        return (sums["after"] - sums["before"]) / sums["pairs"] if sums["pairs"] else None

    found = Sample(enumerate(counts), seed).measure(difference)
    # When all pairs change alike, the bootstrap gives a misleading interval of zero width.
    return Measure(found.value) if found.low == found.high else found


def _rates(sample: Sample) -> dict[str, Measure]:
    return {
        "hallucination_rate": sample.rate("hallucinated", "judged"),
        "non_implementation_rate": sample.rate("undone", "scored"),
        "fragile_rate": sample.rate("fragile", "read"),
    }


def _details(sample: Sample) -> dict[str, Measure]:
    return {
        **{each.key: Measure(sample.totals[each.key]) for each in _DETAILS},
        "lines": sample.rate("hallucinated lines", "lines"),
        "missing": sample.rate("missing", "criteria"),
    }


def _sample(answers: Iterable[CodeOutcome], seed: int) -> Sample:
    return Sample(enumerate(map(_counts, answers)), seed)


def _counts(answer: CodeOutcome) -> dict[str, int]:
    verdict = answer.verdict
    is_judged = verdict.status in ("hallucinated", "clean")
    is_faulty = verdict.status == "hallucinated" or verdict.undone
    is_unverified = verdict.status == "unchecked" and not verdict.undone
    return {
        "all": 1,
        "scored": not is_unverified,
        "unverified": is_unverified,
        verdict.status: 1,
        "judged": is_judged,
        "undone": verdict.undone,
        "fragile": verdict.fragile,
        "read": is_judged or verdict.fragile,
        "faulty": is_faulty,
        "decided": is_judged or is_faulty,
        "lines": verdict.lines * is_judged,
        "hallucinated lines": verdict.hallucinated_lines,
        "criteria": verdict.criteria,
        "missing": verdict.missing,
        "uncertain": verdict.uncertain,
        "cut off": answer.cut_off,
        "calls": answer.calls,
        "tokens": answer.tokens,
    }
