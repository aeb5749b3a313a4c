"""Scores reports, as parsed JSON, against the labels of the case files."""

import json

from sayso.code.rules.quality import RULES

API_TYPES = {
    "incorrect_parameters",
    "non_existent_api",
    "non_existent_package",
    "similar_but_wrong_api",
    "undefined_name",
    "version_incompatibility",
}
QUALITY = {rule.name for rule in RULES}


def read_cases(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def fault_of(expect):
    """Return what the label says is wrong, or None for a correct case."""
    if "rule" in expect:
        return expect["rule"]
    if "missing" in expect:
        return "a missing requirement" if expect["missing"] else None
    return expect.get("why", "a fault") if expect["faulty"] else None


def matches_label(finding, expect):
    """Whether the finding catches a faulty case, or is a false alarm on a correct one."""
    is_serious = finding["severity"] not in ("low", "info")
    if expect.get("rule"):
        return finding["rule"] == expect["rule"]
    if "rule" in expect:
        return is_serious and finding["rule"] in QUALITY
    if "missing" in expect:
        return finding["rule"] == "missing-requirement"
    at = finding["location"]
    first, last = expect.get("lines", (0, float("inf")))
    is_in_place = at["file"] == expect.get("file", at["file"]) and first <= at["line"] <= last
    return is_serious and is_in_place and finding["type"] in API_TYPES


def print_score(name, cases, reports, show):
    """Print recall and false alarms. With `show`, list the wrong cases too."""
    flagged, blocked = {True: [], False: []}, 0
    for case, report in zip(cases, reports, strict=True):
        fault = fault_of(case["expect"])
        hits = [each for each in report["findings"] if matches_label(each, case["expect"])]
        flagged[bool(fault)].append(bool(hits))
        blocked += not fault and not report["ok"]
        if show and bool(fault) != bool(hits):
            print(" ", case["id"], hits[0]["message"] if hits else f"missed: {fault}")
    print(
        f"{name}: caught {sum(flagged[True])} of {len(flagged[True])} faulty;"
        f" of {len(flagged[False])} correct, {sum(flagged[False])} false alarms and {blocked} not"
        f" approved; {sum(not each['complete'] for each in reports)} incomplete"
    )
