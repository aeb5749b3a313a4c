"""Finds the saved runs to score again. No model is asked to write."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from sayso.benchmarks.interface import AnyBenchmark
from sayso.benchmarks.records import AnyRun
from sayso.benchmarks.results import comparable, files_in, latest, read_run
from sayso.core.errors import InputError


def saved_runs(paths: Sequence[Path], kind: type[AnyBenchmark]) -> list[AnyRun]:
    """Return each candidate's last run on each set of items."""
    runs = [read_run(file, kind) for file in files_in(paths)]
    if not runs:
        raise InputError(f"{paths[0]} holds no results; `benchmark run {kind.name}` makes them")
    return [run for group in comparable(runs) for run in latest(group)]


def rescore_runs(
    runs: Sequence[AnyRun], detectors: Sequence[str], judge: Callable[[AnyRun, str], AnyRun]
) -> list[AnyRun]:
    """Rescore the runs with each of the detectors."""
    versions: dict[str, list[AnyRun]] = defaultdict(list)
    for run in runs:
        if run.candidate.judge:
            versions[run.id].append(run)
    if not versions:
        raise InputError("these results hold no summaries for another detector to judge")
    judged = []
    for detector in dict.fromkeys(detectors):
        for alike in versions.values():
            best = max(alike, key=lambda run: (len(run.outcomes), run.candidate.judge == detector))
            judged.append(judge(best, detector))
    return judged
