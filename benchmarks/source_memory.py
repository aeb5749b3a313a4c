"""Measures the peak memory of a check against one large source, as a multiple of its size.

    python benchmarks/source_memory.py [--megabytes 10] [SHAPE ...]

Each source is generated with a fixed seed, and checked by `sayso check` in a process of its own.
The idle figure is the same check against a source of the same shape and 2 kB.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import services

MEGABYTE = 1024 * 1024
ANSWER = """\
Northgate had revenue of 41,230. Westfield is open. Its staff was 987,654,321.

The ZQX Harbour Trust said that "every branch will close before the winter".
"""
"""It makes the check build every index: rows, flags, figures, initials and quotations."""
BRANCHES = {"Eastbrook": 41230, "Westfield": 18750, "Northgate": 9300}
SYLLABLES = [start + end for start in "bcdfghklmnprstvw" for end in ("a", "el", "in", "o", "ur")]

Record = dict[str, object]


def word(rng: random.Random) -> str:
    return "".join(rng.choices(SYLLABLES, k=rng.randint(1, 4)))


def records(rng: random.Random) -> Iterator[Record]:
    """Yield records whose names and figures are nearly all new: the worst case for an index."""
    others = ((f"{word(rng)} {word(rng)}".title(), rng.randrange(10**7)) for _ in count())
    for branches in (BRANCHES.items(), others):
        for branch, revenue in branches:
            region, staff = rng.choice(["North", "South"]), rng.randrange(500)
            row = {"branch": branch, "revenue": revenue, "region": region, "staff": staff}
            yield row | {"open": rng.random() < 0.8}


def as_csv(rng: random.Random) -> Iterator[str]:
    yield "branch,revenue,region,staff,open\n"
    yield from (",".join(map(str, each.values())) + "\n" for each in records(rng))


def as_survey(rng: random.Random) -> Iterator[str]:
    """Yield one-digit cells under long names, which each row's text repeats."""
    names = [f"rating of the {word(rng)} {word(rng)} service" for _ in range(20)]
    yield ",".join(["branch", "revenue", *names]) + "\n"
    for each in records(rng):
        yield f"{each['branch']},{each['revenue']},{','.join(rng.choices('12345', k=20))}\n"


def as_works(rng: random.Random) -> Iterator[str]:
    """Yield a bibliography, which the citation check reads as well."""
    yield "title,authors,year,journal,doi\n"
    for number in count():
        title = " ".join(word(rng) for _ in range(8))
        authors = f"{word(rng)} A; {word(rng)} B".title()
        yield f"{title},{authors},2020,Journal of {word(rng)},10.5555/{number}\n"


def as_json(rng: random.Random) -> Iterator[str]:
    yield '{"title": "Branches", "branches": [{}'
    yield from ("," + json.dumps(each, separators=(",", ":")) for each in records(rng))


def as_text(rng: random.Random) -> Iterator[str]:
    for each in records(rng):
        sentence = f"{each['branch']} had revenue of {each['revenue']} from the {word(rng)}."
        yield sentence + rng.choice([" ", " ", "\n", "\n\n"])


def as_html(rng: random.Random) -> Iterator[str]:
    yield "<html><body><table><tr><th>branch<th>revenue<th>region<th>staff<th>open"
    for each in records(rng):
        yield "<tr>" + "".join(f"<td>{value}</td>" for value in each.values()) + "</tr>\n"


SHAPES: dict[str, tuple[Callable[[random.Random], Iterator[str]], str]] = {
    "table.csv": (as_csv, ""),
    "survey.csv": (as_survey, ""),
    "works.csv": (as_works, ""),
    "records.json": (as_json, "]}"),
    "prose.txt": (as_text, "\N{GRINNING FACE}"),  # With it, Python stores four bytes a letter.
    "page.html": (as_html, "</table></body></html>"),
}


def write(path: Path, size: int) -> None:
    parts, ending = SHAPES[path.name]
    with path.open("w", encoding="utf-8") as file:
        for part in parts(random.Random(0)):
            if (size := size - file.write(part)) <= 0:
                break
        file.write(ending)


def measure(source: Path, size: int) -> tuple[float, float]:
    """Return the peak resident megabytes and the CPU seconds of one check."""
    write(source, size)
    (answer := source.with_name("answer.md")).write_text(ANSWER)
    command = ["check", str(answer), "--source", str(source), "--detector", "fast"]
    child = subprocess.Popen([sys.executable, "-m", "sayso", *command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 1:
        sys.exit(f"the check against {source.name} should fail, and exited {child.returncode}")
    unit = MEGABYTE if sys.platform == "darwin" else 1024
    return usage.ru_maxrss / unit, usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES), help=", ".join(SHAPES))
    parser.add_argument("--megabytes", type=float, default=10)
    arguments = parser.parse_args()
    print("| Source | Idle, MB | Peak, MB | Times its size | CPU, s |\n|---|---|---|---|---|")
    for name in arguments.shapes:
        with tempfile.TemporaryDirectory() as folder:
            idle, _ = measure(Path(folder, name), 2000)
            peak, seconds = measure(Path(folder, name), int(arguments.megabytes * MEGABYTE))
        times = (peak - idle) / arguments.megabytes
        print(f"| {name} | {idle:.0f} | {peak:.0f} | {times:.1f} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    services.turn_off()
    main()
