"""Criteria, from a case or from an issue, traced to code."""

import json
import re

import pytest
from command import run
from sandbox_fixtures import running_checker

import sayso
from sayso.code.criteria.issue import criteria_in
from sayso.code.rules.missing_requirement import missing_requirement

BANK = '''\
import json


def deposit(balance, amount):
    """Logs the deposit, and retries on failure."""
    if amount < 0:
        raise ValueError("negative amount")
    return balance + amount


def withdraw(balance, amount):
    # sorted(history)
    monthly_interest = 0
    return balance - amount + monthly_interest


def close(balance):
    pass
'''


@pytest.mark.parametrize(
    ("criterion", "status", "line"),
    [
        ("Provide a function `deposit`", "implemented", 4),
        ("`deposit` raises ValueError for a negative amount", "implemented", 6),
        ("Do not use `eval`", "implemented", None),
        ("Provide a function `transfer`", "missing", None),
        ("Support a --dry-run flag", "missing", None),
        ("`close` empties the account", "missing", None),
        ("`withdraw` raises ValueError for a negative amount", "missing", None),
        ("Log every deposit", "missing", None),
        ("The history is sorted", "missing", None),
        ("`deposit` raises TypeError for a negative amount", "missing", None),
        ("Monthly interest on the balance", "uncertain", 11),
        ("Output is JSON", "uncertain", None),
        ("It is pleasant to use", "uncertain", None),
    ],
)
def test_each_criterion_is_marked_and_only_implemented_passes(check, criterion, status, line):
    report = check(BANK, criteria=[criterion])
    [traced] = report.code.requirements
    assert (traced.status, traced.code[0].line if traced.code else None) == (status, line)
    assert (f"1 requirement is {status}" in report.reasons) == (status != "implemented")
    assert ("missing-requirement" in {f.rule for f in report.findings}) == (status == "missing")


def test_uncertain_goes_to_review_whatever_the_score(check):
    report = check("print(1)", criteria=["It is pleasant to use"])
    assert (report.score, report.decision) == (0, "human_review_required")


def test_what_only_a_test_file_mentions_is_not_implemented(check):
    files = {"test_main.py": "def transfer():\n    return 1\ndef test_it():\n    assert transfer()"}
    assert (
        check("x = 1", files=files, criteria=["Add `transfer`"]).code.requirements[0].status
        == "missing"
    )


@pytest.mark.registry
def test_javascript_is_traced(check):
    code = "// export function parse\nexport const tidy = (names) => {\n  return names.sort();\n};"
    answer = f"```js\n{code}\n```"
    report = check(response=answer, criteria=["`tidy` sorts the names", "Export `parse`"])
    assert [(each.status, [at.line for at in each.code]) for each in report.code.requirements] == [
        ("implemented", [4]),
        ("missing", []),
    ]


def test_a_test_decides_what_constructs_cannot(tmp_path):
    code = "def shipping(total):\n    return 0 if total >= 50 else 5\n"
    criteria = ["Large orders ship free", "Members pay half"]
    tests = [
        {"input": [80], "expected_output": 0, "description": "a large order is free"},
        {"input": [10], "expected_output": 2.5, "description": "a member pays half"},
    ]
    with running_checker(tmp_path) as checker:
        report = checker.check(sayso.Case(files={"main.py": code}, criteria=criteria, tests=tests))
    assert [(each.status, each.tests) for each in report.code.requirements] == [
        ("implemented", ("test 1 (a large order is free)",)),
        ("missing", ()),
    ]


def test_the_examples_in_the_manual(check):
    cases = map(json.loads, re.findall(r"(?ms)^```json\n(.*?)^```", missing_requirement.docs))
    assert [[f.rule for f in check(**case).findings] for case in cases] == [
        ["missing-requirement"],
        [],
    ]


def test_the_rates_and_the_recommendations(check):
    code = "import json\n\ndef load(text):\n    return json.lods(text)\n"
    section = check(code, criteria=["Provide `load`", "Provide `save`"]).code
    rates = (section.hallucination_rate, section.non_implementation_rate, section.combined_rate)
    assert rates == (0.25, 0.5, 0.325)
    advice = {each.title: each for each in section.recommendations}
    [action] = advice["Replace APIs that do not exist"].actions
    assert ("json.loads" in action.text, action.place.line) == (True, 4)
    assert advice["Finish what is missing"].priority == "high"
    assert check(code).code.combined_rate is None


@pytest.mark.parametrize(
    "issue",
    [
        "# Title\nIt must work.\n## Acceptance criteria\n- Sort it\n- Save it\n## Notes\n- Later",
        "Steps to reproduce:\n1. Run\n\n**Requirements:**\n\n1. Sort\n   it\n2) **Save** it",
        "Intro\n\n- an aside\n\n- [ ] Sort it\n* [x] Save it\n<!-- - [ ] A template -->",
        "Done when\n---------\n\n• Sort it\r\n• Save it\r\n\n```\n- not this\n```",
        "AC1: Sort it\nAC2: Save it\n\n### Out of scope\n- Print it",
    ],
)
def test_an_issue_gives_its_criteria(issue):
    assert criteria_in(issue) == ["Sort it", "Save it"]


@pytest.mark.parametrize(
    ("issue", "criteria"),
    [
        ("Lists are slow. They must be cached. Thanks!", ["They must be cached."]),
        (
            "Given a cart\nWhen I pay\nThen it is empty",
            ["Given a cart When I pay Then it is empty"],
        ),
        ("- `load`:\n  - trims\n  - sorts\n- Save", ["`load`: trims", "`load`: sorts", "Save"]),
    ],
)
def test_other_ways_to_write_an_issue(issue, criteria):
    assert criteria_in(issue) == criteria


def test_the_issue_flag(tmp_path, monkeypatch):
    (tmp_path / "app").mkdir()
    (tmp_path / ".git").mkdir()
    (tmp_path / "app/bank.py").write_text(BANK)
    (tmp_path / "app/issue.md").write_text("- [ ] Provide `deposit`\n- [ ] Provide `transfer`\n")
    (tmp_path / "app/chat.md").write_text("Hello.")
    monkeypatch.chdir(tmp_path / "app")
    done = run("check", "bank.py", "--issue", "issue.md")
    assert done.status == 1
    assert (
        "implemented Provide `deposit`\n              the code has the definition: bank.py:4"
        in done.out
    )
    assert "missing     Provide `transfer`" in done.out
    assert "no acceptance criteria" in run("check", "bank.py", "--issue", "chat.md").refusal()
