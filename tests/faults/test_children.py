"""A child process that dies or hangs never passes the code, and never accuses it."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from sandbox_fixtures import running_checker

import sayso
from sayso.cli.main import sayso as command_line
from sayso.core.errors import UnavailableError


@pytest.fixture
def dying(write):
    program = Path(write("dying", "#!/bin/sh\nkill -9 $$\n")).absolute()
    program.chmod(0o755)
    return program


@pytest.fixture(params=["languages.python.ty.server", "languages.python.analyses.ruff"])
def dead_tool(request, dying, monkeypatch):
    monkeypatch.setattr(f"sayso.code.{request.param}._executable", lambda: str(dying))


@pytest.mark.parametrize("command", ["check", "generate", "batch", "benchmark"])
def test_a_dead_tool_makes_each_command_incomplete(command, arguments, dead_tool):
    done = CliRunner().invoke(command_line, arguments(command), standalone_mode=False)
    assert (done.exception, done.return_value) == (None, 3)


def test_a_repair_that_cannot_be_checked_does_not_pass(arguments, dead_tool):
    before = Path("fixable.py").read_text()
    done = CliRunner().invoke(command_line, [*arguments("fix"), "--write"], standalone_mode=False)
    assert (done.exception, done.return_value) == (None, 3)
    assert Path("fixable.py").read_text().replace("import json\n", "") == before


def test_an_index_is_not_replaced_by_a_partial_one(arguments, dying, monkeypatch, write):
    monkeypatch.setattr("sayso.code.languages.python.ty.server._executable", lambda: str(dying))
    words = [*arguments("index"), "--output", write("index.json", "earlier")]
    done = CliRunner().invoke(command_line, words, standalone_mode=False)
    assert isinstance(done.exception, UnavailableError)
    assert Path("index.json").read_text() == "earlier"


def test_a_run_that_is_killed_from_outside(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    code = "import time\n\nopen('started', 'w').close()\ntime.sleep(60)\n"
    others = set(psutil.Process().children(recursive=True))
    with (
        running_checker(tmp_path, sandbox={"seconds": 60}) as checker,
        ThreadPoolExecutor(1) as pool,
    ):
        checking = pool.submit(checker.check, sayso.Case(files={"main.py": code}))
        while not any(tmp_path.glob("sayso-run-*/box/work/started")):
            assert not checking.done()
            time.sleep(0.02)
        ours = set(psutil.Process().children(recursive=True)) - others
        max(ours, key=lambda process: len(process.parents())).kill()
        report = checking.result()
    assert (report.decision, report.findings) == ("incomplete", ())
    assert list(tmp_path.glob("sayso-run-*")) == []
