import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from agent_logs import audit
from command import run

from sayso import InputError
from sayso.guard import Guard, Refused, Scope


def record(ledger, folder, **options):
    with Guard(ledger, embeddings=False, **options) as guard:
        task = guard.task("Read the notes.", Scope([folder]))
        task.read("notes.txt")
        task.read("notes.txt", (1, 1))
        task.finish("The cache keeps entries for one hour.")
    return ledger.read_text().splitlines(keepends=True)


@pytest.mark.parametrize(
    ("tamper", "line", "message"),
    [
        (lambda e: [e[0], e[1].replace("Redis", "disk"), *e[2:]], 2, "entry 1 was edited"),
        (lambda e: [*e[:2], *e[3:]], 3, "entry 2 was removed"),
        (lambda e: e[2:], 1, "entries 0 to 1 were removed"),
        (lambda e: [e[0], e[2], e[1], *e[3:]], 2, "entry 2 is out of order"),
        (lambda e: [*e[:2], *e[1:]], 3, "entry 1 is out of order"),
        (lambda e: [e[0], e[1].replace("sayso_ledger", "x"), *e[2:]], 2, "entry 1 was edited"),
    ],
)
@pytest.mark.parametrize("algorithm", ["sha256", "sha512"])
def test_tampering_is_located(ledger, folder, alerts, algorithm, tamper, line, message):
    entries = record(ledger, folder, algorithm=algorithm)
    assert audit("".join(entries)).findings == ()
    ledger.write_text("".join(tamper(entries)))
    report = audit(ledger.read_text())
    first = report.findings[0]
    assert (first.rule, first.location.line, first.message) == ("broken-ledger", line, message)
    assert report.decision == "auto_rejected"
    with pytest.raises(Refused, match=f"line {line}: {message}"):
        Guard(ledger, algorithm=algorithm, on_alert=alerts.append)
    assert [alert.kind for alert in alerts] == ["chain"]


def test_a_key(ledger, folder, tmp_path):
    key = tmp_path / "key"
    key.write_text("sesame\n")
    keyed = "".join(record(ledger, folder, key="sesame"))
    assert [item.what for item in audit(keyed, key_file=str(key)).unchecked] == ["1 claim"]
    assert [item.what for item in audit(keyed).unchecked] == ["the ledger's hashes", "1 claim"]
    assert audit(keyed.replace("Redis", "disk"), key_file=str(key)).decision == "auto_rejected"
    forged = "".join(record(tmp_path / "forged", folder))
    assert "not written with one" in audit(forged, key_file=str(key)).findings[0].message
    with pytest.raises(InputError, match="no key was given"):
        Guard(ledger)
    with pytest.raises(Refused, match="key is wrong"):
        Guard(ledger, key="barley")


def test_a_result_is_reused_only_from_a_sound_chain(guard, task, ledger, alerts):
    task.finish("Nothing to do.")
    assert guard.result(task.number) == "Nothing to do."
    entries = ledger.read_text().splitlines(keepends=True)
    assert guard.verify() == json.loads(entries[-1])["hash"]
    ledger.write_text("".join(entries[:-1]))
    with pytest.raises(Refused, match="cut off"):
        guard.result(task.number)
    assert [(alert.kind, alert.level) for alert in alerts] == [("chain", "critical")]


def test_a_crash_leaves_its_intent_and_a_ledger_that_goes_on(ledger, folder):
    program = (
        "import os, sys; from sayso.guard import *\n"
        "task = Guard(sys.argv[1], embeddings=False).task('Pay.', Scope([], ['call']))\n"
        "task.call('pay', lambda: os._exit(9), {})"
    )
    assert subprocess.run([sys.executable, "-c", program, ledger], timeout=120).returncode == 9
    with ledger.open("a") as file:
        file.write('{"sayso_ledger": 1, "se')
    assert "the end of the ledger" in [item.what for item in audit(ledger.read_text()).unchecked]
    entries = list(map(json.loads, record(ledger, folder)))
    assert [entry["kind"] for entry in entries[:4]] == [
        "objective",
        "intent",
        "recovery",
        "objective",
    ]
    assert entries[-1]["task"] == 2
    report = audit(ledger.read_text())
    assert (report.findings, [item.what for item in report.unchecked]) == ((), ["1 claim"])


def test_other_files_and_a_busy_ledger_are_left_alone(guard, ledger, folder):
    with pytest.raises(InputError, match="not a ledger"):
        Guard(folder / "notes.txt")
    assert (folder / "notes.txt").read_text().endswith("Redis.\n")
    with pytest.raises(InputError, match="in use"):
        Guard(ledger)


def test_threads_share_a_guard(guard, folder, ledger):
    def work(number):
        task = guard.task("Write.", Scope([folder], ["write"]))
        task.write(f"{number}.txt", "x")
        task.finish(f"I wrote {number}.txt.")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(8)))
    report = audit(ledger.read_text())
    assert [claim.status for claim in report.agent.claims] == ["backed"] * 8
    assert report.ok


@pytest.mark.parametrize(
    ("spelling", "write", "read"), [("polish", "ZAPIS", "ODCZYTANO"), ("english", "WRITE", "READ")]
)
def test_markers_are_checked_against_the_ledger(ledger, folder, spelling, write, read):
    with Guard(ledger, markers=spelling, embeddings=False) as guard:
        objective = "Write a.txt, read notes.txt, print, and add."
        task = guard.task(objective, Scope([folder], ["read", "write", "run", "call"]))
        markers = [
            task.write("a.txt", "é").marker,
            task.read("notes.txt").marker,
            task.run([sys.executable, "-c", "print(1)"]).marker,
            task.call("add", lambda a: a + 1, {"a": 1}).marker,
        ]
    digest = hashlib.sha256("é".encode()).hexdigest()
    assert markers[0].startswith(f"==={write}===\nPath: a.txt\nContent Hash: sha256:{digest}\n")
    assert markers[0].endswith(f"Bytes Written: 2\n===END {write}===")
    assert markers[1].startswith(f"[{read}] notes.txt (lines 1-2)\nContent Hash: ")
    assert markers[3].startswith('[MCP: add]\nInput: {"a": 1}\nOutput Hash: ')
    text = "\n\n".join(markers)
    assert [c.status for c in audit(text, ledger=str(ledger)).agent.claims] == ["backed"] * 4
    for old, new in [
        (digest, digest[::-1]),
        ("Written: 2", "Written: 3"),
        ("1-2", "1-50"),
        ("Exit Code: 0", "Exit Code: 1"),
        ("MCP: add", "MCP: pay"),
    ]:
        findings = audit(text.replace(old, new), ledger=str(ledger)).findings
        assert [finding.rule for finding in findings] == ["forged-marker"]


def test_a_report_cites_earlier_tasks(guard, folder, ledger, alerts):
    with guard.task("Read the notes.", Scope([folder])) as first:
        first.read("notes.txt")
    report = "The cache lives in Redis [Task #1]. Logins expire after nine days [Task #1]."
    guard.task("Sum up.", Scope([folder])).finish(report)
    [finding] = audit(ledger.read_text()).findings
    assert finding.location.snippet.startswith("Logins")
    assert [alert.kind for alert in alerts] == ["evidence"]


def test_the_example_loop(ledger, monkeypatch):
    monkeypatch.setenv("SAYSO_OFFLINE", "1")
    loop = Path(__file__).parents[2] / "examples" / "agent-guard" / "loop.py"
    printed = subprocess.check_output([sys.executable, loop, ledger], text=True, timeout=120)
    assert printed.count("Refused: ") == 2
    assert printed.endswith("I fixed the discount in `prices.py`. The tests pass.\n")
    assert "Claims: 2 backed." in run("audit", ledger).out
