"""What becomes of a check whose credentials the history masked."""

import pytest

import sayso
from sayso.history import pending_checks
from sayso.history.entry import entry_for
from sayso.history.queries import find_record
from sayso.history.recording import record

TOKEN = "ghp_" + "r7Kq2vLx9wTb4Nz8Hc3Ym6Pd1Fs5Gj0AeUoW"
WITH_A_SECRET = f'import json\n\nKEY = "{TOKEN}"\nprint(json.dumps(KEY))\n'


@pytest.fixture(scope="module")
def checker():
    with sayso.Checker(offline=True) as checker:
        yield checker


def stored(history, checker, **fields):
    case = sayso.Case(**fields)
    [entry] = record(history, [entry_for(case, "cli", checker.check(case))])
    return find_record(history, entry.id)


def rules(report):
    return [each.rule for each in report.findings]


def masked_lines(report):
    return [at.line for each in report.unchecked if each.code == "masked" for at in each.locations]


def test_the_finding_is_kept_and_a_recheck_does_not_approve(history, checker):
    found = stored(history, checker, files={"a.py": WITH_A_SECRET})
    assert rules(found.report) == ["hardcoded-secret"]
    assert found.case.files == {"a.py": WITH_A_SECRET.replace(TOKEN, "ghp" + "*" * 37)}
    again = checker.check(found.case)
    assert (again.decision, rules(again), masked_lines(again)) == ("unverified", [], [3])


def test_a_recheck_finds_the_faults_of_other_lines(history, checker):
    found = stored(history, checker, files={"a.py": f"{WITH_A_SECRET}json.parse(KEY)\n"})
    assert rules(checker.check(found.case)) == ["foreign-api"]


def test_stars_in_place_of_a_name_are_no_syntax_error(history, checker):
    code = "def show(sha256digest):\n    token = sha256digest\n    print(token)\n"
    found = stored(history, checker, files={"a.py": code})
    assert "token = sha*********" in found.case.files["a.py"]
    assert rules(found.report) == rules(checker.check(found.case)) == []
    assert rules(checker.check(sayso.Case(files=found.case.files))) == ["syntax-error"]


def test_a_credential_in_the_prompt_alone_changes_no_recheck(history, checker):
    code = "import json\n\nprint(json.dumps(1))\n"
    found = stored(history, checker, files={"a.py": code}, prompt=f"Use {TOKEN}")
    assert TOKEN not in found.case.prompt
    assert checker.check(found.case).decision == "auto_approved"


def test_a_check_that_is_taken_over_does_not_approve(history, checker):
    answer = f"```python\n{WITH_A_SECRET}```"
    pieces = [{"token": answer[at : at + 4], "logprob": -0.1} for at in range(0, len(answer), 4)]
    case = sayso.Case(response=answer, logprobs=pieces)
    pending_checks.enqueue(history, [entry_for(case, "proxy")], "first")
    pending_checks.release(history, "first")
    [taken] = pending_checks.take_over(history, "second", 1)
    assert (TOKEN in taken.case.response, taken.case.logprobs) == (False, None)
    record(history, [taken.with_report(checker.check(taken.case))])
    found = find_record(history, taken.id)
    assert (found.interaction.status, masked_lines(found.report)) == ("unverified", [4])


def test_names_and_keyed_values_are_masked_and_the_caller_gets_its_own_back(history, checker):
    name, expect = f"{TOKEN}.py", {"password": "r7Kq2vLx0z"}
    case = sayso.Case(id=TOKEN, files={name: "import json\njson.parse(1)\n"}, expect=expect)
    given = entry_for(case, "cli", checker.check(case))
    assert record(history, [given]) == [given]
    found = find_record(history, given.id)
    assert "q2vLx" not in repr(found)
    assert list(found.case.files) == [found.report.findings[0].location.file]
