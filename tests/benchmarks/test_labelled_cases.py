import json
import re
from pathlib import Path

import pytest
from benchmark_data import benchmark, faithful, lines, rows_of, saved, source, unfaithful

import sayso
from sayso.benchmarks.fingerprint import digest


def evaluate(*cases):
    return benchmark("evaluate", "cases", "--data", lines("my.jsonl", cases), "--format", "json")


def prose(response, **expect):
    return {"response": response, "sources": [source("Alder")], "expect": expect}


def test_detectors_are_scored_against_the_labels():
    good, bad = faithful("Alder"), unfaithful("Alder")
    done = evaluate(
        *[prose(bad, faulty=True)] * 2,
        prose(good, faulty=True),
        prose(good, faulty=False),
        prose(bad, faulty=False),
        prose(" ", faulty=False),
    )
    row = rows_of(done)["fast"]
    assert (row["faulty_recall"], row["false_alarms"]) == (pytest.approx(2 / 3), 0.5)
    assert (row["cost"], row["scored"], row["failed"], done.status) == (80, 5, 1, 3)
    assert "1 of 6 failed: nothing to check" in done.err


def test_a_finding_counts_only_for_the_labelled_kind_and_place():
    code = {"main.py": "count = 1\nprint(cuont)\n"}
    both = f"It holds 4,000 books about farming. {unfaithful('Alder')}"
    evaluate(
        {"files": code, "expect": {"faulty": True, "file": "main.py", "lines": [2, 2]}},
        {"files": code, "expect": {"faulty": True, "file": "main.py", "lines": [1, 1]}},
        {"files": code, "expect": {"faulty": True, "family": "api"}},
        {"files": code, "expect": {"faulty": True, "family": "claim"}},
        prose(both, faulty=True, quote="opened in 1987"),
        prose(both, faulty=True, quote="4,000 books"),
    )
    assert [each["flagged"] for each in saved("cases")[0]["outcomes"].values()] == [True, False] * 3


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ({"response": "x"}, 'case 1: give it "expect": {"faulty": true} or false'),
        (prose("x", faulty=True, family="code"), "`family` cannot be 'code'; choose from"),
        ({"respons": "x"}, "line 1: case: unknown field `respons`"),
    ],
)
def test_a_case_without_a_usable_label_is_refused(case, cause):
    assert cause in evaluate(case).refusal()


def test_an_unverified_case_is_outside_the_rates_and_beside_them():
    good, bad = faithful("Alder"), unfaithful("Alder")
    unsourced = [
        prose(bad, faulty=faulty) | {"sources": []} for faulty in (True, False, False, False)
    ]
    done = evaluate(
        prose(bad, faulty=True), prose(bad, faulty=False), prose(good, faulty=False), *unsourced
    )
    row = rows_of(done)["fast"]
    assert (row["faulty_recall"], row["false_alarms"]) == (1, 0.5)
    assert (row["scored"], row["unverified"], row["failed"], done.status) == (3, 4, 0, 0)
    assert "Unverified" in benchmark("evaluate", "cases", "results/cases").out
    benchmark("leaderboard")
    page = Path("leaderboard.html").read_text("utf-8")
    assert re.search(r'data-title="Unverified">\s*<span class="badge warn">4<', page)
    assert 'data-rank="–"' in page


def test_a_source_keeps_the_digest_that_format_1_gave_it():
    case = sayso.Case(response="a", sources=[sayso.Source(id="1", text="b")])
    assert digest(case) == "17e743976c03d4f1"


def test_a_result_in_format_1_opens_and_is_of_the_same_items():
    cases = (
        prose(unfaithful("Alder"), faulty=True),
        {"files": {"a.py": "x = 1"}, "expect": {"faulty": False}},
    )
    before = rows_of(evaluate(*cases))
    [path] = Path("results/cases").glob("*.json")
    result = json.loads(path.read_text("utf-8")) | {"format": 1}
    assert result["dataset"]["digest"] == "0edcacf88d8b681d"  # As sayso 0.1.0 gives it.
    for outcome in result["outcomes"].values():
        del outcome["unverified"]
    path.write_text(json.dumps(result))
    assert rows_of(benchmark("evaluate", "cases", path, "--format", "json")) == before
