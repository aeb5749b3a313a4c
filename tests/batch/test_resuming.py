import os
import signal
import subprocess
import threading
from pathlib import Path

import pytest
from batch_fixtures import batch_running, case, lines_written, reports_in
from command import COMMAND, run
from dask_cluster import wait_until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs signals and file limits")

OUTPUT, JOURNAL = Path("out.jsonl"), Path("out.jsonl.sayso-resume")
NAMES = [str(number) for number in range(200)]
TALLY = "Checked 200: 199 approved, 1 blocked.\n"


def again(*flags):
    return run("batch", "in.jsonl", "--output", OUTPUT, *flags)


@pytest.fixture(autouse=True)
def cases(write):
    packages = {"3": "example-absent", "150": "example-charts"}
    write("in.jsonl", "\n".join(case(name, packages.get(name, "example-tides")) for name in NAMES))


@pytest.fixture
def stalled(registry):
    """A batch that has written two groups, and waits for the index in the third."""
    asked, go = threading.Event(), threading.Event()
    registry.fail(lambda _: asked.set() or go.wait(60), "example-charts")
    with batch_running("--workers", "1") as process:
        wait_until(lambda: asked.is_set() and lines_written(JOURNAL) == 3)
        registry.recover()
        process.go = go.set
        yield process
        go.set()


@pytest.fixture
def earlier(stalled):
    """The reports that a killed batch left."""
    stalled.kill()
    stalled.wait()
    return reports_in()


def assert_whole(kept):
    """Reports have random ids, so an equal one was not made again."""
    reports = reports_in()
    assert [report["case_id"] for report in reports] == NAMES
    assert reports[: len(kept)] == kept
    assert not JOURNAL.exists()


def test_a_killed_batch_resumes_past_torn_lines_and_a_finished_one_starts_afresh(earlier):
    for file in (OUTPUT, JOURNAL):
        file.write_bytes(file.read_bytes() + b'{"sche')
    assert again() == (1, "", f"Resuming: 128 reports in out.jsonl are kept.\n{TALLY}")
    assert_whole(earlier)
    assert again() == (1, "", TALLY)
    assert_whole([])
    assert reports_in()[0] != earlier[0]


def test_ctrl_c_says_how_to_resume_and_a_second_batch_is_refused(stalled):
    assert again().refusal() == "another batch is writing out.jsonl"
    kept = reports_in()
    stalled.send_signal(signal.SIGINT)
    assert stalled.stderr.readline() == "Stopped after 128; run the same command to resume.\n"
    stalled.go()
    assert stalled.wait() == 130
    assert again().status == 1
    assert_whole(kept)


def test_a_full_disk_loses_nothing(write):
    import resource

    def limited():
        resource.setrlimit(resource.RLIMIT_FSIZE, (64_000, 64_000))

    command = [*COMMAND, "batch", "in.jsonl", "--output", OUTPUT]
    full = subprocess.run(command, capture_output=True, text=True, preexec_fn=limited)
    assert (full.returncode, OUTPUT.stat().st_size) == (2, 64_000)
    assert full.stderr.endswith("error: cannot write out.jsonl: file too large\n")
    first = OUTPUT.read_text().partition("\n")[0]
    assert again().err.startswith("Resuming: 64 reports")
    assert_whole([])
    assert OUTPUT.read_text().startswith(first)


def test_nothing_stale_is_kept(earlier, write, monkeypatch, registry):
    saved = {file: file.read_bytes() for file in (OUTPUT, JOURNAL, Path("in.jsonl"))}

    def after(changes, *flags):
        for file, content in (saved | changes).items():
            file.write_bytes(content)
        notice = again(*flags).err.splitlines()[0]
        assert [report["case_id"] for report in reports_in()] == NAMES[: lines_written()]
        return notice, sum(report in earlier for report in reports_in()), lines_written()

    cases = saved[Path("in.jsonl")]
    edited = cases.replace(case("70").encode(), case("70", "example-absent").encode())
    changed = "Resuming: 64 reports in out.jsonl are kept; the cases after them have changed."
    assert after({Path("in.jsonl"): edited}) == (changed, 64, 200)
    assert not reports_in()[70]["ok"]
    assert after({Path("in.jsonl"): b"\n".join(cases.split(b"\n")[:100])}) == (changed, 64, 100)
    assert after({OUTPUT: saved[OUTPUT][:-1]})[1:] == (64, 200)
    assert after({JOURNAL: saved[JOURNAL].replace(b'"version":1', b'"version":2')})[1:] == (0, 200)
    afresh = ("Starting again: out.jsonl was begun with other settings.", 0, 200)
    assert after({}, "--fail-on", "low") == afresh
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", f"{registry.address}/other/")
    assert after({}) == afresh


def test_an_output_that_is_not_a_file_is_just_written():
    result = run("batch", "in.jsonl", "--output", "/dev/stdout")
    assert ([report["case_id"] for report in result.lines], result.err) == (NAMES, TALLY)


def test_an_empty_list_of_sources_is_another_case(earlier):
    cases = Path("in.jsonl")
    cases.write_text(cases.read_text().replace('"id": "70"', '"id": "70", "sources": []'))
    assert again().err.startswith("Resuming: 64 reports in out.jsonl are kept; the cases after")


@pytest.mark.usefixtures("earlier")
def test_another_min_coverage_starts_again():
    assert again("--min-coverage", "0.5").err.startswith("Starting again")
