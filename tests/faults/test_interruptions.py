"""Ctrl-C and other signals, while a command waits for something that will not come."""

import os
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from command import COMMAND
from provider_server import Stall
from sandbox_fixtures import OWN_PYTHON, require_sandbox


@pytest.fixture
def interrupt(tmp_path_factory):
    """Signals a command once it `is_busy`, and sees that it leaves nothing behind."""
    scratch = tmp_path_factory.mktemp("scratch")

    def interrupt(words, is_busy, number=signal.SIGINT):
        # The time-outs never come, so only the signal can end it.
        variables = os.environ | {"TMPDIR": str(scratch), "SAYSO_NETWORK_TIMEOUT": "600"}
        with subprocess.Popen(
            [*COMMAND, *words],
            env=variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
        ) as process:
            try:
                while not is_busy(scratch):
                    assert process.poll() is None, process.stderr.read()
                    time.sleep(0.02)
                children = psutil.Process(process.pid).children(recursive=True)
                # A terminal sends Ctrl-C to the whole group.
                (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
                out, errors = process.communicate(timeout=50)
            finally:
                process.kill()
        assert (process.returncode, out) == (128 + number, "")
        assert "error" not in errors.lower() and "Traceback" not in errors
        _, left = psutil.wait_procs(children, timeout=0.2)
        assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []
        assert list(scratch.iterdir()) == []

    return interrupt


def files_here():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("command", ["check", "fix", "benchmark", "index"])
def test_while_the_index_is_silent(command, arguments, interrupt, registry, write):
    write("out", "earlier")
    before = files_here()
    registry.fail("hang")
    words = [*arguments(command), "--output", "out", *["--write"] * (command == "fix")]
    interrupt(words, lambda _: registry.requests)
    assert files_here() == before


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_other_signals_end_a_batch(number, arguments, interrupt, registry):
    registry.fail("hang")
    interrupt(arguments("batch"), lambda _: registry.requests, number)


def test_while_the_model_is_silent_and_ty_is_warm(arguments, interrupt, model, write):
    write("out", "earlier")
    model.script = ["```python\nimport json\njson.parse('1')\n```", Stall()]
    interrupt([*arguments("generate"), "--output", "out"], lambda _: model.requests[1:])
    assert Path("out").read_text() == "earlier"


def test_while_a_log_is_read(interrupt):
    os.mkfifo("log")
    opened = []

    def is_reading(_):
        try:
            opened.append(os.open("log", os.O_WRONLY | os.O_NONBLOCK))
        except OSError:  # Nobody has the other end yet.
            return False
        return True

    interrupt(["audit", "log"], is_reading)
    os.close(opened[0])


def test_during_a_run(interrupt, write):
    require_sandbox()
    write("slow.py", "import time\n\nopen('started', 'w').close()\ntime.sleep(60)\n")
    words = ["check", "slow.py", "--run", "--python-version", OWN_PYTHON]
    interrupt(words, lambda scratch: any(scratch.glob("sayso-run-*/box/work/started")))
