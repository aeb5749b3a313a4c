"""Reads what a program's comments expect of its lines, and what a check made of them.

`#! confirmed` expects a line to have claims, all of them confirmed. `#! unknown: CODE` expects an
unknown claim with that code. Any other word is a rule. JavaScript writes `//!`, and several marks
are parted by commas.
"""

import re
from collections import defaultdict

from sayso.core.claims import Confirmed, Unknown

_MARKS = re.compile(r"(?:#|//)! (.+)")


def marks_in(program):
    """Each mark, as its line number and its text."""
    found = ((number, _MARKS.search(line)) for number, line in enumerate(program.split("\n"), 1))
    return {(number, mark) for number, marks in found if marks for mark in marks[1].split(", ")}


def is_result(mark):
    return mark == "confirmed" or mark.startswith("unknown: ")


def assert_results(program, claims):
    """Every `confirmed` and `unknown` mark of the program holds."""
    by_line = defaultdict(list)
    for claim in claims:
        by_line[claim.location.line].append(claim)
    for line, mark in sorted(marks_in(program)):
        results = [claim.result for claim in by_line[line]]
        true = {f"unknown: {each.code}" for each in results if isinstance(each, Unknown)}
        if results and all(isinstance(each, Confirmed) for each in results):
            true.add("confirmed")
        told = [(claim.kind, claim.name, claim.result) for claim in by_line[line]]
        assert not is_result(mark) or mark in true, f"line {line} is not {mark}: {told}"
