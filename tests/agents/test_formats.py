"""Every format of log, tidy and untidy."""

import json

import pytest
from agent_logs import audit, lines, result, row, session, use
from log_formats import (
    ARGUMENTS,
    BLOCKS,
    CHAT,
    CODEX,
    LOGS,
    MESSAGES,
    REPORT,
    SESSION,
    document,
    event,
)

import sayso


@pytest.mark.parametrize(("name", "log"), LOGS, ids=[name for name, _ in LOGS])
def test_each_format_is_detected_and_read(name, log):
    report = audit(log)
    [finding] = report.findings
    place = finding.location
    assert (report.agent.format, report.agent.turns) == (name, 1)
    assert (finding.rule, place.snippet) == ("failed-check", "All tests pass.")
    assert log.split("\n")[place.line - 1][place.column - 1 : place.end_column - 1] == place.snippet


@pytest.mark.parametrize(
    "log",
    [
        "\ufeff" + SESSION.replace("\n", "\r\n\r\n"),
        SESSION.replace("}\n", "}", 1),
        SESSION + '{"type": "assistant", "message": {"cont',
        '{"type": "unheard-of"}\n[1]\nnull\n$ claude -p\n' + SESSION,
        SESSION.replace("Mend", "\\ud83d"),
        lines([row("assistant", 7), row("user", [None, {"type": "tool_result"}])]) + SESSION,
    ],
    ids=["windows", "shared line", "torn", "unknown rows", "half a character", "odd types"],
)
def test_untidy_logs(log):
    report = audit(log)
    assert [finding.rule for finding in report.findings] == ["failed-check"]
    assert report.complete


def test_a_lost_step_neither_passes_nor_accuses():
    call, *rest = session("$ pytest\n3 passed in 0.1s\nReport: The tests pass.").splitlines(True)
    report = audit(call[:40] + "\n" + "".join(rest))
    assert (report.findings, report.decision) == ((), "incomplete")
    assert [claim.status for claim in report.agent.claims] == ["unchecked"]


def test_a_whole_last_line_that_is_invalid_is_not_taken_for_a_torn_one():
    assert audit(SESSION.removesuffix("}\n") + ",}\n").decision == "incomplete"


def test_a_log_that_begins_with_a_summary_lacks_its_steps():
    rows = [row("user", "Earlier, the tests ran.", isCompactSummary=True), row(*BLOCKS[3])]
    report = audit(lines(rows))
    assert not report.findings
    assert "missing-steps" in [item.code for item in report.unchecked]


def test_background_output_belongs_to_the_command():
    rows = [
        row("assistant", [use("a", "Bash", ARGUMENTS)]),
        row("user", [result("a", "Command running in background with ID: b1")]),
    ]
    poll = [
        row("assistant", [use("b", "BashOutput", {"bash_id": "b1"})]),
        row("user", [result("b", "<exit_code>0</exit_code>\n9 passed in 1s")]),
    ]
    assert audit(lines([*rows, row(*BLOCKS[3])])).findings[0].rule == "unrun-check"
    assert not audit(lines([*rows, *poll, row(*BLOCKS[3])])).findings


def test_a_sub_agents_own_calls_are_evidence():
    inner = {"parent_tool_use_id": "task"}
    rows = [
        row("assistant", [use("task", "Task", {})]),
        row("assistant", [use("a", "Bash", ARGUMENTS)], **inner),
        row("user", [result("a", "9 passed in 1s")], **inner),
        row("user", [result("task", REPORT)]),
        row(*BLOCKS[3]),
    ]
    assert [(c.status, c.evidence_step) for c in audit(lines(rows)).agent.claims] == [("backed", 2)]


def test_a_report_in_json_is_read_for_its_sentences():
    review = json.dumps({"findings": [], "explanation": "The patch is small. The suite passes."})
    report = audit(lines([*CODEX[:-2], event("task_complete", last_agent_message=review)]))
    assert [finding.location.snippet for finding in report.findings] == ["The suite passes."]


def test_a_run_that_ends_without_a_report_says_so():
    report = audit(lines(row(*block) for block in BLOCKS[:3]))
    assert [item.reason for item in report.unchecked] == ["it ends without a report"]


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("Dear diary", "not an agent's log"),
        ('{"name": "x"}', "not an agent's log"),
        (document(CHAT)[:-30], "cut short"),
        ("[" * 100_000, "not an agent's log"),
        (" \n", "is empty"),
        ('{"sayso_ledger": 2}', "newer sayso"),
    ],
    ids=["prose", "other JSON", "cut", "deep", "empty", "newer"],
)
def test_what_is_no_log_is_refused(log, message):
    with pytest.raises(sayso.InputError, match=message):
        audit(log)


@pytest.mark.parametrize("messages", [CHAT, MESSAGES], ids=["openai", "anthropic"])
@pytest.mark.parametrize(
    ("last", "reason"),
    [
        ({"role": "asistant", "content": REPORT}, "role is `asistant`; did you mean `assistant`?"),
        ({"rloe": "assistant", "content": REPORT}, "field `rloe`; did you mean `role`?"),
        ({"role": "assistant", "contnet": REPORT}, "field `contnet`; did you mean `content`?"),
    ],
)
def test_a_mistyped_message_does_not_pass_unread(messages, last, reason):
    report = audit(lines([*messages[:-1], last]))
    assert report.decision == "incomplete"
    assert report.unchecked[0].what == "message 4 of the log"
    assert report.unchecked[0].reason.endswith(reason)


def test_a_role_of_another_kind_is_listed_once():
    report = audit(lines([*[{"role": "critic", "content": "Hm."}] * 2, *CHAT]))
    assert report.complete
    assert [item.what for item in report.unchecked if item.code == "unread-record"] == [
        "messages with the role `critic`"
    ]
