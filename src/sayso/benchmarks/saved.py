"""Finds the saved runs to score again. No model is asked to write."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sayso.benchmarks.interface import Benchmark
from sayso.benchmarks.records import Run
from sayso.benchmarks.results import comparable, files_in, latest, read_run
from sayso.core.errors import InputError


def saved_runs(paths: Sequence[Path], kind: type[Benchmark[Any, Any, Any]]) -> list[Run[Any]]:
    """Return each candidate's last run on each set of items."""
    runs = [read_run(file, kind) for file in files_in(paths)]
    if not runs:
        raise InputError(f"{paths[0]} holds no results; `benchmark run {kind.name}` makes them")
    return [run for group in comparable(runs) for run in latest(group)]


def judged_by(
    runs: Sequence[Run[Any]], detectors: Sequence[str], judge: Callable[[Run[Any], str], Run[Any]]
) -> list[Run[Any]]:
    """Rescore the runs with each of the detectors."""
    versions: dict[str, list[Run[Any]]] = {}
    for run in runs:
        if run.entrant.judge:
            versions.setdefault(run.id, []).append(run)
    if not versions:
        raise InputError("these results hold no summaries for another detector to judge")
    judged = []
    for detector in dict.fromkeys(detectors):
        for alike in versions.values():
            best = max(alike, key=lambda run: (len(run.outcomes), run.entrant.judge == detector))
            judged.append(judge(best, detector))
    return judged
