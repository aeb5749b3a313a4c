"""A report in brief, with nothing in it that depends on the machine or the moment."""

import hashlib
import json
import re
from collections import Counter

# What 0.1.0 reported. A field that is added later changes no stored finding.
DETAILS = """type confidence method message location evidence suggestion docs_url edits category
subtype invented""".split()
# A loopback server's address, and the time and the interpreter of a run.
VARYING = re.compile(r"127\.0\.0\.1:\d+|[\d.]+(?= s of CPU)|(?<=under Python )3\.\d+\.\d+")


def digests_of(reports):
    """Return the digests by case id."""
    return {
        name: {"findings": sorted(map(_finding, report["findings"])), **_verdict(report)}
        for name, report in reports.items()
    }


def digests_by_file(report):
    """Return a project's verdict under `.`, and the findings of each file that has some.

    Messages are left out, as they may quote the project's code.
    """
    digests = {".": {"findings": [], **_verdict(report)}}
    for finding in report["findings"]:
        digest = digests.setdefault(finding["location"]["file"] or ".", {"findings": []})
        digest["findings"].append(_finding(finding).partition(": ")[0])
        digest["findings"].sort()
    return digests


def load(folder, part):
    path = folder / f"{part}.jsonl"
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    return {digest.pop("id"): digest for digest in map(json.loads, lines)}


def store(folder, part, digests):
    path = folder / f"{part}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = ({"id": name, **digests[name]} for name in sorted(digests))
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")


def _finding(finding):
    """Return `FILE:LINE:COLUMN RULE SEVERITY #HASH: MESSAGE`. The hash covers the other fields."""
    at = finding["location"]
    details = _portable(json.dumps([finding[field] for field in DETAILS], sort_keys=True))
    return (
        f"{at['file'] or 'answer'}:{at['line']}:{at['column']} {finding['rule']}"
        f" {finding['severity']} #{hashlib.sha256(details.encode()).hexdigest()[:6]}:"
        f" {_portable(finding['message'])}"
    )


def _verdict(report):
    """Return the decision, coverage and unknown counts. Reports of 0.1.0 have only the first."""
    unchecked = Counter()
    for entry in report["unchecked"]:
        unchecked[entry.get("code") or "no-code"] += len(entry.get("locations", ())) or 1
    return {
        "decision": report["decision"],
        "coverage": report.get("coverage") or {},
        "unchecked": dict(sorted(unchecked.items())),
    }


def _portable(text):
    return VARYING.sub("_", text)
