"""Recall of each quality rule, and false alarms, on labelled cases.

    python benchmarks/quality_recall.py benchmarks/cases/quality.jsonl

A false alarm is a finding of medium severity or above in a sound case.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import services
from labels import matches_label, read_cases

import sayso


def main():
    cases = [sayso.Case(**row) for row in read_cases(Path(sys.argv[1]))]
    with sayso.Checker(offline=True) as checker:
        reports = checker.check_many(cases)
    outcomes = defaultdict(list)
    for case, report in zip(cases, reports, strict=True):
        rule = case.expect["rule"]
        findings = json.loads(report.to_json())["findings"]
        found = [each for each in findings if matches_label(each, case.expect)]
        outcomes[rule].append({each["severity"] for each in found})
        if bool(found) != bool(rule):
            print(f"wrong: {case.id}", *(f"{each['severity']} {each['rule']}" for each in found))
    print("| Rule | Cases | Found | As critical |\n|---|---|---|---|")
    for rule, found in outcomes.items():
        critical = sum("critical" in each for each in found)
        print(f"| {rule or 'sound'} | {len(found)} | {sum(map(bool, found))} | {critical} |")


if __name__ == "__main__":
    services.turn_off()
    main()
