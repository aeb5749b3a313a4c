"""Finds the saved runs to score again. No model is asked to write."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sayso.benchmarks.interface import Benchmark
from sayso.benchmarks.records import BenchmarkRun
from sayso.benchmarks.results import comparable, files_in, latest, read_run
from sayso.core.errors import InputError


def saved_runs(
    paths: Sequence[Path], kind: type[Benchmark[Any, Any, Any]]
) -> list[BenchmarkRun[Any]]:
    """Return each candidate's last run on each set of items."""
    runs = [read_run(file, kind) for file in files_in(paths)]
    if not runs:
        raise InputError(f"{paths[0]} holds no results; `benchmark run {kind.name}` makes them")
    return [run for group in comparable(runs) for run in latest(group)]


def rescore_runs(
    runs: Sequence[BenchmarkRun[Any]],
    detectors: Sequence[str],
    judge: Callable[[BenchmarkRun[Any], str], BenchmarkRun[Any]],
) -> list[BenchmarkRun[Any]]:
    """Rescore the runs with each of the detectors."""
    versions: dict[str, list[BenchmarkRun[Any]]] = {}
    for run in runs:
        if run.candidate.judge:
            versions.setdefault(run.id, []).append(run)
    if not versions:
        raise InputError("these results hold no summaries for another detector to judge")
    judged = []
    for detector in dict.fromkeys(detectors):
        for alike in versions.values():
            best = max(alike, key=lambda run: (len(run.outcomes), run.candidate.judge == detector))
            judged.append(judge(best, detector))
    return judged
