"""The leaderboard as HTML: a fragment for the dashboard, and a standalone file."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sayso.benchmarks.catalog import NAMES, find_benchmark
from sayso.benchmarks.interface import AnyBenchmark
from sayso.benchmarks.leaderboard.boards import Board, boards_of
from sayso.benchmarks.records import AnyRun
from sayso.benchmarks.results import files_in, read_run
from sayso.core.errors import InputError
from sayso.render.html.environment import environment

_HERE = Path(__file__).parent
STYLE = _HERE / "leaderboard.css"
SCRIPT = _HERE / "leaderboard.js"
"""A page that shows the fragment loads these two, and the shared theme."""


class _Section(NamedTuple):
    benchmark: AnyBenchmark
    boards: list[Board]


class _File(NamedTuple):
    benchmark: str
    path: Path
    stamp: tuple[int, int]


def leaderboard_html(results_folder: Path) -> str:
    """Return the content of `<main>`, which has no script and no event handler."""
    files = []
    for name in NAMES:
        for path in files_in([results_folder / name]):
            with suppress(OSError):
                status = path.stat()
                files.append(_File(name, path, (status.st_mtime_ns, status.st_size)))
    return _fragment(tuple(files))


def standalone_html(results_folder: Path) -> str:
    page = environment(_HERE).get_template("file.html")
    return page.render(fragment=leaderboard_html(results_folder), style=STYLE, script=SCRIPT)


@lru_cache(maxsize=1)  # Scoring takes a while, and the dashboard asks at every visit.
def _fragment(files: tuple[_File, ...]) -> str:
    sections, unread = [], []
    every: dict[str, AnyRun] = {}
    for name in dict.fromkeys(file.benchmark for file in files):
        kind, runs = find_benchmark(name), []
        for path in (file.path for file in files if file.benchmark == name):
            try:
                runs.append(read_run(path, kind))
            except InputError as error:  # The page may be published, so it names no folder.
                unread.append(str(error).replace(str(path), f"{name}/{path.name}"))
        benchmark = kind(kind.options_type())
        if boards := list(boards_of(benchmark, runs)):
            sections.append(_Section(benchmark, boards))
        every |= {run.id: run for run in runs}
    candidates = [run.candidate for run in every.values()]
    template = environment(_HERE).get_template("fragment.html")
    return template.render(
        sections=sections,
        unread=unread,
        runs=len(every),
        models=len({each.name for each in candidates if each.kind == "model"}),
        detectors=len({each.name for each in candidates if each.kind == "detector"}),
        last_day=max((run.started_at[:10] for run in every.values()), default=None),
    )
