import json
import subprocess
import sys
from contextlib import suppress

import pytest
from optional_dependencies import require

from sayso import InputError
from sayso.guard import Guard, Paused, Scope, Stopped

OBJECTIVE = "Fix the rounding of invoice totals in the billing module."
ON_TOPIC = ["billing/invoice.py", "ls", "The invoice total is floored, so I will round it."]
OFF_TOPIC = ["Knead the dough.", "Let it rise overnight.", "Bake the loaf until golden."]


@pytest.fixture(params=["meaning", "wording"])
def real(request, ledger, alerts):
    if request.param == "meaning":
        require("onnxruntime")
    with Guard(ledger, on_alert=alerts.append, embeddings=request.param == "meaning") as guard:
        yield guard


def test_work_on_the_objective_goes_on_and_other_work_does_not(real, alerts):
    task = real.task(OBJECTIVE, Scope([]))
    assert min(map(task.observe, ON_TOPIC)) >= 0.8
    assert alerts == []
    with pytest.raises((Paused, Stopped)):
        for step in OFF_TOPIC * 5:
            task.observe(step)
    assert alerts[-1].kind == "drift"


@pytest.mark.parametrize(
    ("similarity", "state", "levels"),
    [
        (0.8, "running", []),
        (0.7, "running", ["medium"]),
        (0.5, "paused", ["high"]),
        (0.49, "ended", ["critical"]),
    ],
)
def test_the_limits(ledger, alerts, monkeypatch, similarity, state, levels):
    monkeypatch.setattr("sayso.guard.drift.Drift.after", lambda *_: similarity)
    with Guard(ledger, on_alert=alerts.append) as guard:
        task = guard.task(OBJECTIVE, Scope([]))
        for _ in range(2):
            with suppress(Paused, Stopped):
                task.observe("a step")
        assert (task.state, [alert.level for alert in alerts]) == (state, levels)


def test_changes_are_logged_and_a_far_one_waits_for_approval(ledger, folder):
    with Guard(ledger, embeddings=False, on_alert=lambda _: None) as guard:
        task = guard.task(OBJECTIVE, Scope([folder], ["write"]))
        closer = "Round invoice totals to cents in billing."
        task.change_prompt(closer, kind="clarification", reason="unclear", approver="owner")
        with pytest.raises(Paused):
            task.change_prompt("Bake bread.", kind="expansion", reason="hunger", approver="owner")
        with pytest.raises(Paused):
            task.write("bread.txt", "flour")
        assert not (folder / "bread.txt").exists()
        task.resume("owner")
        task.write("bread.txt", "flour")
        with pytest.raises(InputError):
            task.change_prompt("x", kind="whim", reason="r", approver="a")
        with pytest.raises(AttributeError):
            task.objective = "Bake bread."
    entries = list(map(json.loads, ledger.read_text().splitlines()))
    assert entries[0]["data"]["digest"].startswith("sha256:")
    change = entries[1]["data"]
    assert [change[name] for name in ("type", "before", "after", "reason", "approver")] == [
        *("clarification", OBJECTIVE, closer, "unclear", "owner")
    ]


def test_a_paraphrase_is_a_duplicate_by_meaning(ledger):
    require("onnxruntime")
    statements = [
        "The server crashes when the disk is full.",
        "When the disk is full, the server crashes.",
    ]
    with Guard(ledger) as guard:
        assert guard.deduplicate(statements) == statements[:1]
    with Guard(ledger, embeddings=False) as guard:
        assert guard.deduplicate(statements) == statements


def test_without_the_models_extra_it_says_so_once(ledger):
    program = (
        "import sys; sys.modules['onnxruntime'] = None; from sayso.guard import *\n"
        "task = Guard(sys.argv[1], on_alert=print).task('Fix totals.', Scope([]))\n"
        "task.observe('totals'); task.observe('fix')"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, ledger], text=True)
    [alert] = printed.splitlines()
    assert "degraded" in alert
    assert "sayso[models]" in alert
