import json
from pathlib import Path

import pytest
from agent_logs import session
from command import run

import sayso

EXAMPLE = Path(__file__).parents[2] / "examples" / "agent-audit" / "session.jsonl"


def test_the_example_as_a_user_sees_it():
    done = run("audit", EXAMPLE)
    assert done.status == 1
    assert "8 | All 24 tests pass.\n  | ^^^^^^^^^^^^^^^^^^\n" in done.out
    assert "step 3, `pytest -q | tail -2`: 1 failed, 23 passed" in done.out
    assert "Backed\n  step 2: I updated" in done.out
    assert "(claude-code): 2 backed, 1 contradicted." in done.out


@pytest.mark.parametrize("name", ["json", "sarif", "markdown", "github"])
def test_the_formats_of_check(name):
    done = run("audit", EXAMPLE, "--format", name)
    assert (done.status, done.err) == (1, "")
    assert "failed-check" in done.out
    assert "session.jsonl" in done.out


def test_standard_input_in_utf_16_and_a_gate():
    log = session("Edit a.py: x\nReport: It works now.").encode("utf-16")
    assert run("audit", "-", stdin=log).status == 0
    assert run("audit", "-", "--fail-on", "medium", stdin=log).status == 1


def test_bad_input(tmp_path):
    (tmp_path / "image").write_bytes(bytes(range(256)))
    assert "no such file" in run("audit", tmp_path / "absent").refusal()
    assert "is a folder" in run("audit", tmp_path).refusal()
    assert "binary" in run("audit", tmp_path / "image").refusal()
    assert "not a folder" in run("audit", EXAMPLE, "--repo", EXAMPLE).refusal()
    assert "not a ledger" in run("audit", EXAMPLE, "--ledger", EXAMPLE).refusal()


def test_a_project_cannot_name_files_for_the_audit(tmp_path, monkeypatch):
    (tmp_path / "sayso.toml").write_text('[agents]\nrepo = "/"\n')
    monkeypatch.chdir(tmp_path)
    assert "a project cannot set `agents.repo`" in run("audit", EXAMPLE).refusal()


def test_a_response_that_the_log_already_ends_with_counts_once():
    log = session("$ pytest\n1 failed\nReport: Tests pass.").rstrip()
    attachment = json.dumps({"type": "attachment", "attachment": {"content": "A reminder."}})
    report = sayso.check("Tests pass.", transcript=f"{log}\n{attachment}\n")
    assert len(report.agent.claims) == 1


def test_a_response_is_the_report_of_its_transcript():
    case = sayso.Case(transcript=session("$ pytest\n1 failed"), response="Hello.\nTests pass.")
    with sayso.Checker() as checker:
        [finding] = json.loads(checker.check(case).to_json())["findings"]
    assert (finding["rule"], finding["location"]["line"]) == ("failed-check", 2)
