import json
import os
import signal
import socket
from pathlib import Path

import msgspec
import pytest
from batch_fixtures import batch_running, case, lines_written, reports_in, timeless
from command import run
from dask_cluster import Cluster, wait_until
from optional_dependencies import require

from sayso.batch.worker_settings import settings_on_worker, settings_to_send
from sayso.core.config import load_settings
from sayso.core.errors import InputError

require("distributed")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs signals")
EXPLAINED = "The roof cost $4,000.\n```python\nimport math\n```"


@pytest.fixture
def cluster(tmp_path_factory, registry, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path_factory.mktemp("hub")))
    with Cluster(tmp_path_factory.mktemp("cluster"), allowed_failures=1) as cluster:
        yield cluster


def batch_on(cluster, *flags):
    return run("batch", "in.jsonl", "--output", "out.jsonl", "--cluster", cluster.address, *flags)


def holder(cluster):
    return next((process for process, names in cluster.events("cases") if "held" in names), None)


def test_reports_are_those_of_a_local_run_although_a_worker_is_killed(cluster, write, own_home):
    unusual = [
        case("held", "example-absent"),
        '{"id": "torn", "respo',
        '{"id": "empty"}',
        json.dumps({"response": "```python\nimport example_tides\nexample_tides.depth()\n```"}),
        json.dumps({"response": "It cost 40 dollars.", "sources": ["It cost 30 dollars."]}),
        json.dumps({"response": EXPLAINED}),
        json.dumps({"response": EXPLAINED, "sources": []}),
        json.dumps({"response": f"{EXPLAINED}\n```ruby\nputs 1\n```"}),
    ]
    write("in.jsonl", "\n".join([*map(case, range(100)), *unusual, *map(case, range(100, 900))]))
    write("sayso.toml", '[rules]\nnon-existent-package = "medium"')
    cluster.add_workers(2)
    flags = "--fail-on", "medium", "--min-coverage", "0.9"
    with batch_running("--cluster", cluster.address, *flags) as batch:
        victim = wait_until(lambda: holder(cluster))
        wait_until(lines_written)
        started = [name for _, names in cluster.events("cases") for name in names]
        assert len(started) <= 5 * 64  # One group written, and two in flight for each thread.
        os.kill(victim, signal.SIGKILL)
        (cluster.folder / "go").touch()
        said = batch.stderr.read()
    assert (cluster.folder / "home/cache").exists()
    assert not (own_home / "cache").exists()
    assert len(set(cluster.events("checker"))) == 2
    local = run("batch", "in.jsonl", *flags)
    assert (timeless(reports_in()), said) == (timeless(local.lines), local.err)
    held = reports_in()[100]
    assert (held["findings"][0]["severity"], held["decision"]) == ("medium", "auto_rejected")
    without, empty, partial = reports_in()[105:108]
    assert (without["ok"], empty["decision"], partial["decision"]) == (True, *["unverified"] * 2)
    assert "`min_coverage` is 0.9" in partial["reasons"][-1]


def test_a_case_that_kills_every_worker_costs_its_own_line(cluster, write):
    names = [*range(10), "poison", *range(10, 140)]
    write("in.jsonl", "\n".join(map(case, names)))
    cluster.add_workers(2, restart=True)
    assert batch_on(cluster) == (2, "", "Checked 141: 140 approved, 1 bad.\n")
    assert [report["case_id"] for report in reports_in()] == list(map(str, names))
    assert reports_in()[10]["error"].startswith("2 workers died while checking this case")


def test_unusable_workers_are_refused_before_the_output_is_touched(cluster, write):
    write("in.jsonl", case(1))
    write("out.jsonl", "earlier")
    for fault, reason in [
        ("no sayso", "it needs sayso"),
        ("old sayso", "it has sayso 0.0.1"),
        ("old python", "it has Python 3.9"),
    ]:
        [worker] = cluster.add_workers(faults=[fault])
        refusal = batch_on(cluster).refusal()
        assert refusal.startswith("the worker at tcp://127.0.0.1:")
        assert reason in refusal
        worker.kill()
        worker.wait()
    assert Path("out.jsonl").read_text() == "earlier"


def test_a_cluster_that_fails_is_an_error_and_the_batch_resumes(cluster, write, monkeypatch):
    names = [*range(70), "held"]
    write("in.jsonl", "\n".join(map(case, names)))
    monkeypatch.setenv("SAYSO_NETWORK_TIMEOUT", "3")
    result = batch_on(cluster)
    assert (result.status, "has had no running workers for 3 s" in result.err) == (3, True)
    cluster.add_workers()
    with batch_running("--cluster", cluster.address, "--workers", "1") as batch:
        wait_until(lambda: holder(cluster))
        cluster.scheduler.kill()
        assert batch.stderr.read().splitlines() == [
            "Stopped after 64; run the same command to resume.",
            f"error: lost the scheduler at {cluster.address}",
        ]
        assert batch.wait() == 3
    assert run("batch", "in.jsonl", "--output", "out.jsonl").err.startswith("Resuming: 64 ")
    assert [report["case_id"] for report in reports_in()] == list(map(str, names))


def test_an_address_that_is_no_scheduler(write, monkeypatch):
    monkeypatch.setenv("SAYSO_NETWORK_TIMEOUT", "0.5")
    write("in.jsonl", case(1))
    assert "not a scheduler's address" in run("batch", "in.jsonl", "--cluster", "").refusal()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        result = run("batch", "in.jsonl", "--cluster", address)
    assert result == (3, "", f"error: no Dask scheduler answered at {address} within 0.5 s\n")


def test_policy_is_sent_and_paths_and_keys_are_not(write, tmp_path):
    tool = {"command": ["scan", "--token", "secret"], "languages": ["python"]}
    client = {
        "home": "/secret",
        "pubmed_key": "secret",
        "maven_url": "http://me:secret@127.0.0.1:1",
        "tools": {"scan": tool},
        "run": True,
        "sandbox": {"seconds": 9, "environment": {"TOKEN": "secret"}},
        "profile": write("field.toml", "version = 1"),
    }
    shipment = settings_to_send(load_settings(client))
    assert b"secret" not in msgspec.json.encode(shipment)
    worker = {
        "home": str(tmp_path / "worker"),
        "pubmed_key": "theirs",
        "go_url": "http://127.0.0.1:2",
        "maven_url": "http://127.0.0.1:3",
        "tools": {"scan": tool | {"command": ["/opt/scan"]}, "other": tool},
        "sandbox": {"environment": {"TOKEN": "theirs"}},
        "strict": True,
    }
    merged = settings_on_worker(shipment, load_settings(worker))
    assert (merged.run, merged.sandbox.seconds, merged.strict) == (True, 9, False)
    assert (merged.pubmed_key, merged.maven_url) == ("theirs", worker["maven_url"])
    assert merged.go_url == ""  # The client has it turned off.
    assert {name: each.command for name, each in merged.tools.items()} == {"scan": ("/opt/scan",)}
    assert Path(merged.citation_profile).is_relative_to(worker["home"])
    assert Path(merged.citation_profile).read_text() == "version = 1"
    with pytest.raises(InputError, match=r"you set `tools\.scan`, which is not sent"):
        settings_on_worker(shipment, load_settings(worker | {"tools": {}}))
