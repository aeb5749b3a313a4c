import hmac
import json
import re

import pytest
from msgspec.structs import replace
from provider_server import Provider, Raw
from sample_answers import (
    CHAT,
    CLEAN,
    FAITHFUL,
    INJECTION,
    INVENTED,
    NO_PACKAGE,
    SOURCE,
    TWICE_WRONG,
    UNFAITHFUL,
)
from sqlalchemy import update

from sayso.history import schema
from sayso.history.events import event_names
from sayso.history.queries import list_events
from sayso.history.recording import record
from sayso.history.webhook import Webhook

DEPRECATED = "```python\nfrom datetime import datetime\n\nprint(datetime.utcnow())\n```"
IMPOSSIBLE = "## References\n\n1. Lee K. Tides of Mars. arXiv:2113.00001"
ACCEPTED, FAILED = Raw("{}", "application/json"), Raw("{}", "application/json", 500)


def events(history, name=None):
    return list_events(history, name, None, 500).items


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ([CLEAN], "CODE.VALIDATED.SUCCESS"),
        ([DEPRECATED], "CODE.VALIDATED.WARNING"),
        ([INVENTED], "GATE.REVIEW_REQUESTED"),
        ([TWICE_WRONG], "CODE.VALIDATION.FAILED"),
        ([NO_PACKAGE], "CODE.VALIDATION.FAILED CODE.VALIDATION.PACKAGE_HALLUCINATION_DETECTED"),
        ([INJECTION], "CODE.VALIDATION.FAILED GATE.SECURITY_SCAN.CRITICAL_VULNERABILITY_FOUND"),
        ([FAITHFUL, SOURCE], "PROSE.VALIDATED.SUCCESS"),
        ([UNFAITHFUL, SOURCE], "GATE.REVIEW_REQUESTED PROSE.VALIDATION.CONTRADICTION_DETECTED"),
        ([IMPOSSIBLE], "PROSE.VALIDATION.FAILED PROSE.VALIDATION.FABRICATED_REFERENCE_DETECTED"),
        (
            [f"{FAITHFUL}\n\n{TWICE_WRONG}", SOURCE],
            "CODE.VALIDATION.FAILED PROSE.VALIDATED.SUCCESS",
        ),
        ([CHAT], ""),
        ([FAITHFUL], "CHECK.UNVERIFIED"),
    ],
)
def test_the_events_of_a_report(entry, answer, expected):
    assert list(event_names(entry(*answer).report)) == expected.split()


def test_an_unverified_answer_is_no_success_even_where_a_part_was_confirmed(entry):
    report = replace(entry(CLEAN).report, ok=False, decision="unverified")
    assert list(event_names(report)) == ["CHECK.UNVERIFIED"]


def test_unverified_answers_do_not_dilute_an_alert_and_are_counted_in_it(history, entry):
    record(history, [entry(each, model="m", days_ago=3) for each in [INVENTED, *[CLEAN] * 59]])
    record(history, [entry(each, model="m") for each in [CLEAN, INVENTED, *[FAITHFUL] * 9] * 10])
    [now] = (each.data["now"] for each in events(history, "alert.rate_jump"))
    assert (now["rate"], now["total"], now["unverified"]) == (0.5, 20, 90)
    coverage = events(history, "check.unverified")[0].data["coverage"]
    assert coverage == {"confirmed": 0, "refuted": 0, "unknown": 1}


def test_low_confidence_and_outages(entry):
    tokens = re.findall(r"\w+|\W", CLEAN)
    unsure = [{"token": each, "logprob": -3 if each == "loads" else 0} for each in tokens]
    assert "CODE.GENERATED.LOW_CONFIDENCE" in event_names(entry(CLEAN, logprobs=unsure).report)
    incomplete = replace(entry(CLEAN).report, complete=False, ok=False, decision="incomplete")
    assert list(event_names(incomplete)) == list(event_names(None)) == ["CHECK.INCOMPLETE"]


@pytest.mark.parametrize(("version", "alerts"), [("1.0", 1), ("1.1", 0)])
def test_a_jump_gives_one_alert_unless_sayso_itself_changed(history, entry, version, alerts):
    usual = [INVENTED, *[CLEAN] * 59]
    record(history, [entry(each, model="m", version="1.0", days_ago=3) for each in usual])
    for _ in range(3):
        record(
            history, [entry(each, model="m", version=version) for each in [CLEAN, INVENTED] * 10]
        )
    raised = events(history, "alert.rate_jump")
    assert [(each.data["model"], each.data["now"]["rate"]) for each in raised] == [
        ("m", 0.5)
    ] * alerts


def make_due(history):
    with history.writing() as connection:
        pending = schema.events.c.delivery == "pending"
        connection.execute(update(schema.events).where(pending).values(due_at=0))


def test_the_webhook_gets_signed_events_and_no_text(open_history, entry):
    with Provider([FAILED, ACCEPTED]) as hook:
        history = open_history(webhook_url=hook.url, webhook_secret="s", webhook_events=["gate.*"])
        given, _ = record(history, [entry(INVENTED, model="m"), entry(CLEAN)])
        webhook = Webhook(history)
        for _ in range(2):
            webhook.deliver_due(60)
        assert len(hook.requests) == 1
        make_due(history)
        webhook.deliver_due(60)
        first, second = hook.requests
    body = json.loads(second.body)
    assert first.body == second.body and b"json.parse" not in first.body
    assert (body["name"], body["interaction_id"]) == ("GATE.REVIEW_REQUESTED", given.id)
    assert (body["data"]["model"], body["data"]["rules"]) == ("m", ["foreign-api"])
    signature = hmac.new(b"s", second.body, "sha256").hexdigest()
    assert second.headers["x-sayso-signature"] == f"sha256={signature}"
    assert [each.delivery for each in events(history)] == [None, "delivered"]


def test_a_webhook_that_never_answers_well_is_given_up(open_history, entry):
    with Provider([FAILED]) as hook:
        history = open_history(webhook_url=hook.url)
        record(history, [entry(CLEAN)])
        for _ in range(12):
            Webhook(history).deliver_due(60)
            make_due(history)
        assert (len(hook.requests), events(history)[0].delivery) == (9, "failed")
