"""Recall and false alarms of the code check on labelled case files.

    python benchmarks/accuracy.py [--show] benchmarks/cases/python-libraries.jsonl ...

A finding counts if it is medium or worse and says that a name, package or argument is wrong.
On a faulty case it must also be at the labelled lines.
"""

import argparse
import json
from pathlib import Path

import services
from labels import print_score, read_cases

import sayso


def measure(checker, path, show):
    rows = read_cases(path)
    reports = checker.check_many([sayso.Case(files=row["files"]) for row in rows])
    print_score(path.name, rows, [json.loads(each.to_json()) for each in reports], show)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="list the wrong cases")
    arguments = parser.parse_args()
    with sayso.Checker() as checker:
        for path in arguments.files:
            measure(checker, path, arguments.show)


if __name__ == "__main__":
    services.turn_off()
    main()
