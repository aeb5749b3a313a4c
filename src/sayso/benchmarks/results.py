"""Saved runs: one JSON file each, under `results/NAME/`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from sayso.benchmarks.fingerprint import digest
from sayso.benchmarks.interface import AnyBenchmark
from sayso.benchmarks.records import AnyRun, BenchmarkRun
from sayso.core import limits
from sayso.core.errors import InputError, cannot
from sayso.core.files import write_atomically
from sayso.core.text import read_text

FORMAT = 2
"""Format 1 is the same, but marks no outcome as unverified."""


class _Envelope(Struct):
    format: int
    benchmark: str


def save(run: AnyRun, benchmark: AnyBenchmark, folder: Path) -> Path:
    """Write the run atomically. A resumed run replaces only its own earlier file."""
    fields = {each.encode_name: getattr(run, each.name) for each in msgspec.structs.fields(run)}
    details = {name: fields.pop(name) for name in ("failures", "outcomes")}
    options = msgspec.structs.asdict(benchmark.options)
    for local in ("models", "data", "results"):  # They may spell out private paths or addresses.
        del options[local]
    tables = benchmark.tables([run])
    document = {"format": FORMAT, **fields, "options": options, "tables": tables, **details}
    candidate = run.candidate
    stem = f"{run.started_at[:10]} {candidate.task} {candidate.label[:80]} {candidate.judge or ''}"
    stem += f" {digest([run.id, candidate])[:8]}"
    path = folder / ("-".join(re.findall(r"[A-Za-z0-9.]+", stem)) + ".json")
    try:
        write_atomically(path, msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n")
    except OSError as error:
        raise cannot("write", path, error) from error
    return path


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Return the given files, and the JSON files in the given folders."""
    listed = (sorted(path.glob("*.json")) if path.is_dir() else [path] for path in paths)
    return list(dict.fromkeys(file for files in listed for file in files))


def read_run(path: Path, kind: type[AnyBenchmark]) -> AnyRun:
    text = read_text(path, limits.LOG_BYTES)
    run_type: Any = BenchmarkRun
    try:
        envelope = msgspec.json.decode(text, type=_Envelope)
        if not 1 <= envelope.format <= FORMAT:
            raise InputError(f"{path} is in result format {envelope.format}; upgrade sayso")
        if envelope.benchmark != kind.name:
            raise InputError(f"{path} is a result of `{envelope.benchmark}`, not `{kind.name}`")
        run: AnyRun = msgspec.json.decode(text, type=run_type[kind.outcome_type])
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"{path} is not a saved result: {error}") from error
    return run


def comparable(runs: Iterable[AnyRun]) -> list[list[AnyRun]]:
    """Group the runs by items, task and judge. Each group is oldest first."""
    groups: dict[object, list[AnyRun]] = {}
    for run in {(run.id, run.candidate): run for run in runs}.values():
        judge = run.candidate.judge
        key = (run.dataset.digest, run.candidate.task, judge, judge and run.candidate.judge_model)
        groups.setdefault(key, []).append(run)
    return [sorted(group, key=lambda run: (run.started_at, run.id)) for group in groups.values()]


def latest(runs: Sequence[AnyRun]) -> list[AnyRun]:
    """Return each candidate's last run. `runs` must be comparable, and oldest first."""
    return list({run.candidate: run for run in runs}.values())
