"""Shows what a change does to the stored reports, and exits with 1 if it does anything.

    python benchmarks/snapshots [--store] [PART...]

The parts are the labelled cases, the rules' examples and some released projects, all checked
against pinned releases. benchmarks/cases/README.md says more.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parents[1]))
sys.path.insert(2, str(Path(__file__).parents[2] / "tests"))

import digests
import services
from changes import Changes
from labels import print_score
from parts import Runner, all_parts, labelled_cases
from pinned.front import KEPT, Front

from sayso.core.cache import Cache

STORED = Path(__file__).with_name("stored")
# Apart from those of the tests, so that a run finds the cache that the last one filled.
PORTS = range(24740, 24748)


def parse_arguments(parts):
    parser = argparse.ArgumentParser(
        prog="python benchmarks/snapshots",
        description=__doc__.partition("\n")[0],
        epilog=f"The parts: {', '.join(parts)}.",
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help="a part's name or its start, such as `cases`")
    add("--store", action="store_true", help="store the new digests")
    add("--digests", type=Path, default=STORED, metavar="FOLDER", help="keep the digests here")
    add("--findings-only", action="store_true", help="let only the findings fail the run")
    add("--show", action="store_true", help="list every difference, miss and false alarm")
    add("--python", default=sys.executable, help="check with the sayso that this Python has")
    add("--reports", type=Path, metavar="FOLDER", help="write the whole reports here")
    add("--trust-cache", action="store_true", help="reuse what earlier code put in the cache")
    add("--cold", action="store_true", help="start from an empty cache, and keep none")
    arguments = parser.parse_args()
    for start in arguments.parts:
        if not any(name.startswith(start) for name in parts):
            parser.error(f"no part starts with `{start}`; --help lists them")
    try:
        ask = [arguments.python, "-P", "-c", "import sayso; print(sayso.__file__)"]
        arguments.source = Path(subprocess.check_output(ask, text=True).strip()).parent
    except (OSError, subprocess.CalledProcessError):
        parser.error(f"{arguments.python} is not a Python that has sayso installed")
    arguments.python = os.path.abspath(arguments.python)  # noqa: PTH100 (must not follow links)
    return arguments


def isolate(front, folder):
    """Shut out the developer's settings and environment, here and in every child process."""
    for name in list(os.environ):
        if name.startswith(("SAYSO_", "VIRTUAL_ENV", "CONDA_PREFIX")):
            del os.environ[name]
    services.turn_off()
    os.environ.update(front.environment(), XDG_CONFIG_HOME=str(folder))


def run(parts, arguments):
    """Yield each part's name and reports, as they finish."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "work"
        folder.mkdir()
        kept, ports = (Path(scratch), [0]) if arguments.cold else (KEPT, PORTS)
        source = None if arguments.trust_cache else arguments.source
        with (
            Front(ports=ports, kept=kept, source=source) as front,
            ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool,
        ):
            isolate(front, folder)
            runner = Runner(arguments.python, folder, Cache(str(kept / "upstream")))
            yield from zip(parts, pool.map(lambda part: part(runner), parts.values()), strict=True)
    if front.unpinned:
        print(f"Not pinned, and so taken for absent: {', '.join(sorted(front.unpinned))}")


def main():
    started, parts, labelled = time.perf_counter(), all_parts(), labelled_cases()
    arguments = parse_arguments(parts)
    picked = tuple(arguments.parts or [""])
    parts = {name: part for name, part in parts.items() if name.startswith(picked)}
    changes, current, failures = Changes(), {}, []
    for name, reports in run(parts, arguments):
        is_project = name.startswith("projects/")
        if name in labelled:
            print_score(name, labelled[name], list(reports.values()), arguments.show)
        else:
            found = sum(len(report["findings"]) for report in reports.values())
            print(f"{name}: {found} findings" + ("" if is_project else f" in {len(reports)} cases"))
        current[name] = (
            digests.digests_by_file(reports["."]) if is_project else digests.digests_of(reports)
        )
        changes.compare(name, digests.load(arguments.digests, name), current[name])
        failures += [
            f"{name} {case} is incomplete: {entry['what']}: {entry['reason']}"
            for case, report in reports.items()
            for entry in report["unchecked"]
            if entry["failed"]
        ]
        if arguments.reports:
            path = arguments.reports / f"{name}.json"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(reports, indent=1), "utf-8")
    changes.print(arguments.show)
    print(f"Took {time.perf_counter() - started:.0f} s.")
    if failures:
        return "\n".join([*failures, "Incomplete reports prove nothing, and are never stored."])
    if arguments.store:
        for name, own in current.items():
            digests.store(arguments.digests, name, own)
    elif changes.differ(arguments.findings_only):
        return "The reports differ from the stored ones. If that is meant, run again with --store."
    return 0


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    sys.exit(main())
