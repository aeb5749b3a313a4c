"""The commands that run no code, with only what Python has on Windows too."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import command
import pytest
from command import run
from npm_registry import NpmServer, publish_examples
from optional_dependencies import require

from sayso.core.files import try_lock

CODE = "import example_tides\n\nexample_tides.hieght('Åland 🌊')\n"
COMMAND = (sys.executable, find_spec("without_posix").origin)


@pytest.fixture(autouse=True)
def without_posix(monkeypatch):
    monkeypatch.setattr(command, "COMMAND", COMMAND)


def test_check(write, tmp_path_factory, monkeypatch):
    write("Küste/tides.py", f"{CODE}eval(input())\n")
    write("Küste/Main.ts", "'tide'.contains('t');\n")
    with NpmServer(tmp_path_factory.mktemp("npm")) as npm:
        publish_examples(npm)
        npm.use(monkeypatch)
        report = run("check", "--format", "json").report
    assert report["complete"], report["unchecked"]
    found = {(each["type"], each["location"]["snippet"]) for each in report["findings"]}
    assert found >= {
        ("non_existent_api", CODE.splitlines()[-1]),
        ("security_vulnerability", "eval(input())"),
        ("similar_but_wrong_api", "'tide'.contains('t');"),
    }


def test_batch(write):
    write("cases.jsonl", json.dumps({"files": {"tides.py": CODE}}))
    assert run("batch", "cases.jsonl", "--output", "reports.jsonl").status == 1
    (finding,) = json.loads(Path("reports.jsonl").read_bytes())["findings"]
    assert finding["type"] == "non_existent_api"


def test_fix(write):
    write("tides.py", "print(math.pi)\r\n")
    assert run("fix", "tides.py", "--write").status == 0
    assert Path("tides.py").read_bytes().startswith(b"import math\r\n")


def test_serve_and_the_history():
    require("fastapi")
    serve = [*COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        try:
            address = server.stdout.readline().decode().strip().removeprefix("Serving on ")
            body = json.dumps({"response": "`pip install example-absent`", "model": "tidal"})
            asked = Request(
                f"{address}/api/check", body.encode(), {"Content-Type": "application/json"}
            )
            with build_opener(ProxyHandler({})).open(asked, timeout=120) as reply:
                assert json.load(reply)["decision"] == "auto_rejected"
        finally:
            server.terminate()
    assert "tidal" in run("stats").out


def test_a_run_is_refused_in_one_line(write):
    assert "WSL 2" in run("check", write("a.py", "print(1)"), "--run").refusal()


def test_a_second_writer_is_refused(write):
    write("cases.jsonl", json.dumps({"response": "Hello."}))
    with Path("reports.jsonl").open("ab") as first:
        assert try_lock(first)
        second = run("batch", "cases.jsonl", "--output", "reports.jsonl")
    assert second.refusal() == "another batch is writing reports.jsonl"
