"""`benchmarks/snapshots`, on a part that needs no packages and digests that the tests alter."""

import json
import subprocess
import sys

import pytest
from docs_parser import ROOT

PART = "examples/agents"


def snapshots(*arguments):
    command = [sys.executable, ROOT / "benchmarks" / "snapshots", "--cold", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("digests")
    assert snapshots(PART, "--digests", folder, "--store").returncode == 0
    return (folder / f"{PART}.jsonl").read_text("utf-8")


@pytest.fixture
def digests(stored):
    return {row["id"]: row for row in map(json.loads, stored.splitlines())}


@pytest.fixture
def compare(digests, tmp_path):
    def compare(*flags):
        (tmp_path / "examples").mkdir(exist_ok=True)
        lines = "".join(json.dumps(row) + "\n" for row in digests.values())
        (tmp_path / f"{PART}.jsonl").write_text(lines)
        return snapshots(PART, "--digests", tmp_path, *flags)

    return compare


def test_a_second_run_gives_the_same(compare):
    done = compare()
    assert done.returncode == 0
    assert "Findings: 0 gained, 0 lost, 0 changed" in done.stdout


def test_findings_gained_lost_and_changed(digests, compare):
    digests["failed-check accepted"]["findings"].append(
        digests["failed-check flagged"]["findings"].pop()
    )
    digests["stale-check flagged"]["findings"][0] += " Once."
    done = compare("--findings-only")
    assert done.returncode == 1
    assert "Findings: 1 gained, 1 lost, 1 changed" in done.stdout
    assert f"gained in {PART} failed-check flagged" in done.stdout
    assert f"lost in {PART} failed-check accepted" in done.stdout
    assert f"changed in {PART} stale-check flagged" in done.stdout


def test_verdicts_fail_the_run_unless_only_findings_count(digests, compare):
    digests["failed-check flagged"] |= {"decision": "unverified", "unchecked": {"some-code": 2}}
    done = compare()
    assert done.returncode == 1
    assert "Decision: differs in 1 cases" in done.stdout
    assert "Coverage: differs in 0 cases" in done.stdout
    assert "-2 some-code" in done.stdout
    assert compare("--findings-only").returncode == 0


def test_a_case_that_was_never_stored_fails_the_run(digests, compare):
    del digests["failed-check accepted"]
    done = compare("--findings-only")
    assert done.returncode == 1
    assert "failed-check accepted: not stored" in done.stdout


def test_a_mistyped_part_is_refused():
    done = snapshots("exampels")
    assert done.returncode == 2
    assert "no part starts with `exampels`" in done.stderr
