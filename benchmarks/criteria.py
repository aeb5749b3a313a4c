"""Measures how well acceptance criteria are matched to code.

python benchmarks/criteria.py benchmarks/cases/requirements*.jsonl [--run] [--show]
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import sayso


def measure(checker: sayso.Checker, path: Path, show: bool) -> None:
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    reports = checker.check_many([sayso.Case(**row) for row in rows])
    counts: Counter[tuple[str, str]] = Counter()
    approved: Counter[bool] = Counter()
    for row, report in zip(rows, reports, strict=True):
        approved[bool(row["expect"]["missing"])] += report.ok
        for number, traced in enumerate(report.code.requirements):
            truth = "missing" if number in row["expect"]["missing"] else "implemented"
            counts[truth, traced.status] += 1
            if show and traced.status != truth:
                print(
                    f"  {row['id']}: {truth}, but {traced.status}: {traced.text} ({traced.reason})"
                )
    right = counts["missing", "missing"] + counts["implemented", "implemented"]
    decided = sum(count for (_, status), count in counts.items() if status != "uncertain")
    print(f"{path.name}: {len(rows)} tasks, {counts.total()} criteria")
    for truth in ("implemented", "missing"):
        marks = (
            f"{counts[truth, each]} {each}" for each in ("implemented", "uncertain", "missing")
        )
        print(f"  truly {truth}: marked {', '.join(marks)}")
    print(f"  right: {right / counts.total():.1%} of all, {right / decided:.1%} of those decided")
    print(f"  approved without review: {approved[False]} whole tasks, {approved[True]} cut ones")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--run", action="store_true", help="run each task's tests too")
    parser.add_argument("--show", action="store_true", help="list what was not marked rightly")
    arguments = parser.parse_args()
    with sayso.Checker(run=arguments.run) as checker:
        for path in arguments.cases:
            measure(checker, path, arguments.show)


if __name__ == "__main__":
    main()
