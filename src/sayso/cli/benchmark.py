"""`sayso benchmark`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sayso.cli.benchmark_options import COMMAND_OPTIONS, model_options, shared_options
from sayso.cli.options import PATH, output_option
from sayso.cli.output import is_file_output, note, refuse_overwriting, show
from sayso.cli.progress import progress
from sayso.cli.status import INCOMPLETE, PASSED
from sayso.core.errors import InputError

if TYPE_CHECKING:
    from sayso.benchmarks.harness import Harness
    from sayso.benchmarks.interface import AnyBenchmark
    from sayso.benchmarks.records import AnyRun


@click.group(short_help="Measure how much models hallucinate, and how well detectors notice.")
def benchmark() -> None:
    """Measure models and detectors on faithbench, summaries, confabulation, code or your cases."""


@benchmark.command(short_help="Call models on a benchmark, and score what they write.")
@click.argument("name")
@model_options
@shared_options
def run(name: str, **given: Any) -> int:
    """Call each model on the benchmark NAME, and save its result under results/NAME/.

    The same command resumes a run that was interrupted, and retries the calls that failed.
    Exits 3 if any did, or if a reply could not be read.
    """
    selected = _configured(name, given)
    if not selected.options.models:
        raise InputError("name a model with --model or --preset, or use `benchmark evaluate`")
    with _harness(selected, given) as harness:
        runs = harness.run_models()
    return _show(selected, runs, given)


@benchmark.command(short_help="Score detectors on a benchmark, or saved results again.")
@click.argument("name")
@click.argument("saved", nargs=-1, type=PATH)
@shared_options
def evaluate(name: str, saved: tuple[Path, ...], **given: Any) -> int:
    """Score detectors on faithbench or cases, or the SAVED results of any benchmark.

    SAVED holds result files or folders. A benchmark without labels takes results/NAME/.
    Exits 3 if an item failed.
    """
    from sayso.benchmarks.rescoring import rescore_runs, saved_runs

    selected = _configured(name, given)
    if not saved and selected.detector_candidates():
        with _harness(selected, given) as harness:
            runs = harness.run_detectors()
        return _show(selected, runs, given)
    for flag in ("data", "limit", "challenging"):
        if given[flag]:
            raise InputError(f"saved results are scored whole, so --{flag} does not apply")
    folder = Path(selected.options.results).expanduser() / name
    if not saved and not folder.is_dir():
        raise InputError(f"there are no results in {folder}; `benchmark run {name}` makes them")
    runs = saved_runs(saved or [folder], type(selected))
    if given["detectors"]:
        with _harness(selected, given) as harness:
            runs = rescore_runs(runs, given["detectors"], harness.judge_again)
    return _show(selected, runs, given, saved)


@benchmark.command(short_help="Write the saved results as one HTML file.")
@click.option(
    "--results", type=PATH, default="results", show_default=True, help="Where results are kept."
)
@output_option("The file to write.", default="leaderboard.html", show_default=True)
def leaderboard(results: Path, output: Path) -> int:
    """Rank every saved result on a page that needs no server and no network."""
    from sayso.benchmarks.leaderboard.page import standalone_html

    page = standalone_html(results)
    show(page, output, list(results.glob("*/*.json")))
    if is_file_output(output):
        empty = "" if any(results.glob("*/*.json")) else f", but there are no results in {results}"
        note(f"Wrote {output}{empty}")
    return PASSED


def _configured(name: str, given: dict[str, Any]) -> "AnyBenchmark":
    from sayso.benchmarks.catalog import find_benchmark
    from sayso.benchmarks.config import configure_benchmark

    kind = find_benchmark(name)
    flags = {}
    for option in click.get_current_context().command.params:
        field, value = str(option.name), given.get(str(option.name))
        if value is not None and value != () and field not in COMMAND_OPTIONS:
            if field not in kind.options_type.__struct_fields__:
                raise InputError(f"{option.opts[0]} does not apply to `{name}`")
            flags[field] = value
    return configure_benchmark(kind, flags, given["config"], given.get("presets", ()))


@contextmanager
def _harness(selected: "AnyBenchmark", given: dict[str, Any]) -> Iterator["Harness"]:
    from sayso.benchmarks.harness import Harness
    from sayso.benchmarks.options import BenchmarkOptions
    from sayso.core.config import load_settings

    # The `llm.concurrency` setting applies unless the user chose a number of workers.
    workers = selected.options.workers
    is_chosen = given["workers"] or workers != BenchmarkOptions().workers
    calls = {"concurrency": is_chosen and workers, "timeout": selected.options.timeout}
    llm = {name: value for name, value in calls.items() if value}
    settings = load_settings({"offline": given["offline"], "run": given.get("run"), "llm": llm})
    data = selected.options.data
    refuse_overwriting(given["output"], [Path(data).expanduser()] if data else ())
    with Harness(selected, settings, note, progress, given["restart"]) as harness:
        try:
            yield harness
        except (KeyboardInterrupt, SystemExit):
            note("Stopped. Run the same command to resume.")
            raise


def _show(
    selected: "AnyBenchmark",
    runs: "Sequence[AnyRun]",
    given: dict[str, Any],
    saved: Sequence[Path] = (),
) -> int:
    from sayso.benchmarks.results import files_in
    from sayso.benchmarks.scores import failure_notes, scores_of, scores_text
    from sayso.render.json import render_json

    scores = scores_of(selected, runs)
    text = render_json(scores) if given["format_"] == "json" else scores_text(scores)
    inputs = [*files_in(saved), *map(Path, filter(None, (selected.options.data, given["config"])))]
    if text:
        show(text, given["output"], inputs)
    notes = list(failure_notes(runs))
    unusable = list(selected.unusable_replies(runs))
    for each in (*unusable, *notes):
        note(each)
    if notes:
        note("Repeat the command that made these results to retry what failed, or add --restart.")
    return INCOMPLETE if notes or unusable else PASSED
