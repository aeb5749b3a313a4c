"""Output that nobody reads, or for which there is no room."""

import os
import subprocess
from pathlib import Path

import pytest
from command import COMMAND, run
from optional_dependencies import require_that

from sayso.core.files import atomic_writer

WRITERS = ["check", "audit", "fix", "generate", "benchmark", "report", "export", "index"]
# The small disk exists only for the command. What is on it is copied in, and out again.
ON_A_SMALL_DISK = """
mkdir mount && mount -t tmpfs -o size=256k tmpfs mount && cp -a disk/. mount || exit 99
{}
"$@"; status=$?
rm -r disk && cp -a mount disk && rm -f disk/filler; exit $status
"""
FAULTS = {
    "no space left on device": "head -c 262144 /dev/zero > mount/filler 2> /dev/null",
    "read-only file system": "mount -o remount,ro mount",
}


def run_into(output, *words, errors=subprocess.PIPE):
    done = subprocess.run([*COMMAND, *words], stdout=output, stderr=errors, text=True, timeout=120)
    return done.returncode, done.stderr


def run_on_a_bad_disk(cause, *words):
    Path("disk").mkdir(exist_ok=True)
    script = ON_A_SMALL_DISK.format(FAULTS[cause])
    try:
        command = ["unshare", "-rm", "sh", "-c", script, "sh", *COMMAND, *words]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    except FileNotFoundError:
        require_that("unshare is missing", "a mount namespace")
    has_none = done.returncode == 99 or done.stderr.startswith("unshare:")
    require_that(done.stderr if has_none else None, "a mount namespace")
    assert "Traceback" not in done.stderr and "internal error" not in done.stderr
    return done


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.fixture
def full_device():
    require_that(None if Path("/dev/full").is_char_device() else "there is none", "/dev/full")
    with Path("/dev/full").open("wb") as file:
        yield file


@pytest.mark.parametrize("command", [*WRITERS, "batch"])
def test_a_closed_pipe_is_no_verdict(command, arguments, closed_pipe):
    status, errors = run_into(closed_pipe, *arguments(command))
    assert status == 141
    assert "error" not in errors.lower()


@pytest.mark.parametrize("words", ["check clean.py", "batch cases.jsonl", "rules"])
def test_standard_output_with_no_room(words, full_device):
    message = "error: cannot write standard output: no space left on device\n"
    assert run_into(full_device, *words.split()) == (2, message)


def test_an_error_that_cannot_be_told_keeps_its_status(full_device):
    assert run_into(full_device, "check", "absent.py", errors=full_device)[0] == 2


def test_a_repair_is_saved_although_nobody_reads_its_diff(closed_pipe):
    assert run_into(closed_pipe, "fix", "fixable.py", "--write") == (141, "")
    assert "import json" in Path("fixable.py").read_text()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        *((command, "no space left on device") for command in WRITERS),
        *((command, "read-only file system") for command in ("check", "generate", "batch")),
    ],
)
def test_an_earlier_output_outlives_a_bad_disk(command, cause, arguments, write, model):
    write("disk/out", "earlier")
    done = run_on_a_bad_disk(cause, *arguments(command), "--output", "mount/out")
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1] == f"error: cannot write mount/out: {cause}"
    assert {path.name: path.read_text() for path in Path("disk").iterdir()} == {"out": "earlier"}
    assert ("json.loads" in done.stdout) == bool(model.requests)  # What was paid for is shown.


@pytest.mark.parametrize("cause", FAULTS)
def test_a_file_that_cannot_be_repaired_is_left_whole(cause, write):
    before = Path("fixable.py").read_text()
    write("disk/a.py", before)
    done = run_on_a_bad_disk(cause, "fix", "mount/a.py", "--write")
    assert (done.returncode, "+import json" in done.stdout) == (2, True)
    assert {path.name: path.read_text() for path in Path("disk").iterdir()} == {"a.py": before}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_cache_on_a_bad_disk_passes_nothing(cause, monkeypatch):
    monkeypatch.setenv("SAYSO_HOME", str(Path("mount").absolute()))
    done = run_on_a_bad_disk(cause, "check", "clean.py")
    assert (done.returncode, cause in done.stdout.lower()) == (3, True)
    assert not [path for path in Path("disk").rglob("*") if path.is_file()]


@pytest.mark.parametrize("cause", FAULTS)
def test_results_on_a_bad_disk(cause, arguments):
    done = run_on_a_bad_disk(cause, *arguments("benchmark"), "--results", "mount")
    assert (done.returncode, done.stderr.endswith(f"{cause}\n")) == (2, True)


def test_an_interrupted_write_leaves_the_earlier_file(write):
    path = Path(write("folder/out", "earlier"))
    with pytest.raises(KeyboardInterrupt), atomic_writer(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [each.read_text() for each in path.parent.iterdir()] == ["earlier"]


def test_output_goes_through_a_link_and_keeps_the_mode(write):
    Path(write("kept/out", "earlier")).chmod(0o640)
    Path("link").symlink_to("kept/out")
    assert run("audit", "log.json", "--output", "link").status == 0
    assert Path("link").is_symlink() and "Approved" in Path("kept/out").read_text()
    assert Path("kept/out").stat().st_mode & 0o777 == 0o640
    assert "Approved" in run("audit", "log.json", "--output", "/dev/stdout").out
