import json
from pathlib import Path

import pytest
from agent_logs import session
from command import run

import sayso
from sayso.history.entry import entry_for
from sayso.history.redaction import without_text

EXAMPLE = Path(__file__).parents[2] / "examples" / "agent-audit" / "session.jsonl"


def test_the_example_as_a_user_sees_it():
    done = run("audit", EXAMPLE)
    assert done.status == 1
    assert "8 | All 24 tests pass.\n  | ^^^^^^^^^^^^^^^^^^\n" in done.out
    assert "step 3, `pytest -q | tail -2`: 1 failed, 23 passed" in done.out
    assert "to round to cents.\n    = step 2: wrote to " in done.out
    assert "what it did (3 tool calls, claude-code log).\nClaims: 2 backed, 1 contra" in done.out


def test_a_history_without_text_keeps_no_evidence():
    report = sayso.check(transcript=session("$ pytest secret.py\n1 passed\nReport: Tests pass."))
    assert "secret" in report.to_json()
    assert "secret" not in without_text(entry_for(sayso.Case(), "cli", report)).report.to_json()


def test_a_piped_log_needs_no_dash():
    assert run("audit", stdin=EXAMPLE.read_bytes()).status == 1
    assert "pipe one in" in run("audit").refusal()


def test_backed_claims_show_their_evidence_and_lead_ins_are_none():
    work = "Edit a.py: x = 2\n$ pytest\n=== 3 passed in 1s ===\n"
    said = "Report: I replaced it with:\n```\nx = 2\n```\nI updated `a.py`:\n\nThe tests pass."
    claims = sayso.check(transcript=session(work + said)).agent.claims
    assert [(claim.text, claim.evidence) for claim in claims] == [
        ("I updated `a.py`:", "wrote to a.py"),
        ("The tests pass.", "ran `pytest`: 3 passed in 1s"),
    ]


@pytest.mark.parametrize("name", ["json", "sarif", "markdown", "github"])
def test_the_formats_of_check(name):
    done = run("audit", EXAMPLE, "--format", name)
    assert (done.status, done.err) == (1, "")
    assert "failed-check" in done.out
    assert "session.jsonl" in done.out


def test_standard_input_in_utf_16_and_a_gate():
    log = session("Edit a.py: x\nReport: It works now.").encode("utf-16")
    assert run("audit", "-", stdin=log).status == 4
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
