"""Every back end that this system has passes the suite that `sayso doctor` runs."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from command import run
from optional_dependencies import require_that
from sandbox_fixtures import require_sandbox

import sayso
from sayso.sandbox.conformance import CHECKS, python_job, run_python
from sayso.sandbox.interface import Launch, Limits, ScratchFolder
from sayso.sandbox.runner import Sandbox, backends

NAMES = [backend.name for backend in backends()]
NOBODY = "65534"


def opened(name):
    sandbox = Sandbox(next(each for each in backends() if each.name == name))
    require_that(sandbox.obstacle(), name)
    return sandbox


@pytest.fixture(scope="module", params=NAMES)
def sandbox(request):
    return opened(request.param)


@pytest.mark.parametrize("claim", CHECKS)
def test_limit_holds(sandbox, claim):
    assert CHECKS[claim](sandbox)


@pytest.mark.skipif(os.geteuid() != 0, reason="the tests above already ran as an ordinary user")
@pytest.mark.parametrize("name", NAMES)
def test_doctor_proves_every_limit_for_an_ordinary_user(name):
    opened(name), opened("bubblewrap")
    # Python may be in root's home. A private view of the files opens the way to it.
    needed = {Path(each).resolve() for each in (sys.base_prefix, sys.prefix, *sayso.__path__)}
    closed = {up for path in needed for up in path.parents if not up.stat().st_mode & 1}
    view = ["--dev-bind", "/", "/", "--perms", "1777", "--tmpfs", "/tmp"]
    for folder in sorted(closed):
        view += ["--tmpfs", folder]
    for path in sorted(needed):
        view += [part for up in reversed(path.parents) for part in ("--dir", up)]
        view += ["--ro-bind", path, path]
    step_down = ["setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"]
    done = subprocess.run(
        [shutil.which("bwrap"), *view, *step_down, sys.executable, "-m", "sayso", "doctor"],
        env={"PATH": "/usr/bin:/bin", "HOME": "/tmp", "SAYSO_SANDBOX": f"backend={name}"},
        cwd="/",
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert f"Limits under {name}" in done.stdout, done.stderr
    assert f"{len(CHECKS)} of {len(CHECKS)} hold." in done.stdout
    assert done.returncode == 0


@pytest.mark.skipif("landlock" not in NAMES, reason="Landlock is Linux's")
def test_landlock_of_ubuntu_24_04_refuses_signals_since_it_cannot_confine_them():
    sandbox = opened("landlock")
    sandbox.backend.version = 4
    result = run_python(sandbox, "import os; print('ran'); os.kill(os.getpid(), 0)")
    assert result.stdout == "ran\n"
    assert "PermissionError" in result.stderr


class Unconfined:
    name = "none"

    def launch(self, job, limits, box: ScratchFolder):
        return Launch(command=list(job.command), top=str(box.path), helpers=0)


@pytest.mark.parametrize("word", ["network", "read-only", "hidden"])
def test_a_proof_fails_where_there_is_no_boundary(word):
    [check] = [check for claim, check in CHECKS.items() if word in claim]
    assert not check(Sandbox(Unconfined()))


def test_runs_queue_and_all_finish():
    sandbox = require_sandbox()
    with ThreadPoolExecutor(20) as pool:
        results = list(pool.map(lambda n: run_python(sandbox, f"print({n})"), range(20)))
    assert [each.stdout for each in results] == [f"{n}\n" for n in range(20)]


def test_only_regular_files_are_collected(sandbox, tmp_path):
    (tmp_path / "private").write_text("not for the job")
    source = (
        "import os\nopen('../plain', 'w').write('result')\nos.mkfifo('../pipe')\n"
        f"os.symlink({str(tmp_path / 'private')!r}, '../link')"
    )
    result = sandbox.run(python_job(source, collect=["plain", "pipe", "link"]), Limits())
    assert (result.status, result.collected) == (0, {"plain": "result"})


def test_a_deleted_file_counts_against_the_disk(sandbox):
    source = (
        "import tempfile, time\nheld = [tempfile.TemporaryFile() for _ in range(6)]\n"
        "for file in held:\n    file.write(b'x' * (1 << 20))\ntime.sleep(3)"
    )
    assert run_python(sandbox, source, disk=2).stopped_by == "disk"


def test_the_temporary_folder_is_removed(sandbox, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result = run_python(sandbox, "import os; os.mkdir('locked', 0); open('a', 'w')")
    assert (result.status, list(tmp_path.iterdir())) == (0, [])


@pytest.mark.skipif("bubblewrap" not in NAMES, reason="bubblewrap is Linux's")
def test_without_a_sandbox_nothing_runs(tmp_path, monkeypatch):
    (tmp_path / "main.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("SAYSO_SANDBOX", "backend=bubblewrap")
    refusal = run("check", tmp_path / "main.py", "--run").refusal()
    assert "nothing is run" in refusal
    assert "apt-get install bubblewrap" in refusal
    assert not (tmp_path / "ran").exists()
    assert run("doctor").status == 1


@pytest.mark.skipif("landlock" not in NAMES, reason="Landlock is Linux's")
def test_landlock_takes_over_when_bubblewrap_cannot_start(tmp_path, monkeypatch):
    opened("landlock")
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'setting up uid map: denied' >&2\nexit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    (tmp_path / "main.py").write_text("print(6 * 7)\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    [ran] = run("check", tmp_path / "main.py", "--run", "--format", "json").report["code"]["runs"]
    assert (ran["sandbox"], ran["stdout"]) == ("landlock", "42\n")
