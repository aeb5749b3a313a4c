"""Nothing is lost or repeated, and nothing foreign is mixed in."""

import json
import re
import subprocess
import threading
from pathlib import Path

import pytest
from benchmark_data import DECLINE, benchmark, questions, rows_of, saved
from command import COMMAND
from provider_server import KEY, Failure, Stall

from sayso.benchmarks.confabulation import Confabulation

RUN = ("run", "confabulation", "--model", "gpt-4o", "--data", "questions.jsonl", "--format", "json")


def page_of(request):
    return int(re.search(r"page (\d+)", request.prompt)[1])


def answer(request):
    return DECLINE if page_of(request) % 3 == 0 else "In 1921."


def failing_on(*pages):
    refusal = Failure(400, f"too long for the key {KEY}")
    return lambda request: refusal if page_of(request) in pages else answer(request)


def checkpoint():
    [path] = Path("results/confabulation/unfinished").glob("*/checkpoint.jsonl")
    return path


def pages_asked(server):
    pages = sorted(map(page_of, server.requests))
    server.requests.clear()
    return pages


def test_a_killed_run_resumes_to_the_same_result(server):
    questions(24)
    server.script = answer
    whole = benchmark(*RUN, "--results", "elsewhere")
    stalled = threading.Semaphore(0)

    def answer_half(request):
        if page_of(request) < 12:
            return answer(request)
        stalled.release()
        return Stall()

    server.script = answer_half
    with subprocess.Popen([*COMMAND, "benchmark", *RUN, "--workers", "2"]) as process:
        try:
            assert all(stalled.acquire(timeout=100) for _ in range(2))
            assert "another process is already running gpt-4o" in benchmark(*RUN).refusal()
        finally:
            process.kill()
    with checkpoint().open("ab") as file:
        file.write(b'{"id":"12","outcome":{"gro')
    pages_asked(server)
    server.script = answer
    resumed = benchmark(*RUN, "--workers", 3, "--timeout", 50)
    assert pages_asked(server) == list(range(12, 24))
    assert "12 of 24 are done" in resumed.err

    def unnamed(run):
        return re.sub(r'"run": ".*"', "", run.out)

    assert unnamed(resumed) == unnamed(whole)
    [uninterrupted] = Path("elsewhere/confabulation").iterdir()
    assert (
        saved("confabulation")[0]["outcomes"] == json.loads(uninterrupted.read_text())["outcomes"]
    )
    assert not Path("results/confabulation/unfinished").exists()


def test_failed_calls_are_counted_apart_and_retried(server):
    questions()
    server.script = failing_on(1, 2)
    first = benchmark(*RUN)
    row = rows_of(first)["gpt-4o (t=0)"]
    assert (first.status, row["scored"], row["failed"]) == (3, 6, 2)
    assert row["confabulation_rate"] == pytest.approx(2 / 3)
    assert "2 of 8 failed" in first.err
    written = [path.read_bytes() for path in Path("results").rglob("*") if path.is_file()]
    assert not any(KEY.encode() in data for data in [*written, first.err.encode()])
    pages_asked(server)
    server.script = answer
    assert (benchmark(*RUN).status, pages_asked(server)) == (0, [1, 2])
    [result] = saved("confabulation")
    assert (result["format"], len(result["outcomes"]), result["failures"]) == (2, 8, {})


def test_a_finished_model_is_not_called_again_while_another_is_unfinished(server):
    questions(2)
    server.script = lambda request: Failure(400) if request.model == "b" else answer(request)
    assert benchmark(*RUN, "--model", "ollama:b").status == 3
    server.requests.clear()
    server.script = answer
    assert len(rows_of(benchmark(*RUN, "--model", "ollama:b"))) == 2
    assert [request.model for request in server.requests] == ["b", "b"]
    assert len(saved("confabulation")) == 2


def test_a_slow_call_times_out_alone(server):
    questions(2)
    server.script = lambda request: Stall() if page_of(request) == 1 else answer(request)
    assert benchmark(*RUN, "--timeout", 0.5).status == 3
    assert "1" in saved("confabulation")[0]["failures"]


def test_a_dead_service_is_given_up_on_and_the_untried_go_first(server):
    questions(24)
    server.script = failing_on(*range(20))
    first = benchmark(*RUN, "--workers", 1)
    assert (first.status, pages_asked(server), saved("confabulation")) == (3, [*range(20)], [])
    assert "24 of 24 failed" in first.err
    assert rows_of(benchmark(*RUN, "--workers", 1))["gpt-4o (t=0)"]["scored"] == 4


def test_a_new_run_really_calls_the_model(server):
    questions(2)
    server.script = answer
    benchmark(*RUN)
    benchmark(*RUN)
    assert (pages_asked(server), len(saved("confabulation"))) == ([0, 0, 1, 1], 2)


@pytest.mark.parametrize("change", ["data", "settings", "restart"])
def test_a_checkpoint_of_something_else_is_not_mixed_in(server, change):
    data = Path(questions(3))
    server.script = failing_on(2)
    benchmark(*RUN)
    pages_asked(server)
    if change == "data":
        data.write_text(data.read_text().replace("Who built it", "Who paid"))
    if change == "settings":
        Path("sayso.toml").write_text("[grounding.cutoffs.fast]\ndoubtful = 0.6\nunsupported = 0.1")
    second = benchmark(*RUN, *["--restart"] * (change == "restart"))
    assert pages_asked(server) == [0, 1, 2]
    assert ("is not resumed" in second.err) == (change != "restart")


def test_a_checkpoint_in_another_format_is_left_alone(server):
    questions(2)
    server.script = failing_on(1)
    benchmark(*RUN)
    newer = checkpoint().read_text().replace('"format":2', '"format":3')
    checkpoint().write_text(newer)
    assert "in another format; --restart replaces it" in benchmark(*RUN).refusal()
    assert checkpoint().read_text() == newer


def test_a_crash_on_one_item_costs_that_item_alone(server, monkeypatch):
    questions(4)
    server.script, work = answer, Confabulation.work

    def crash_on_one(self, item, *more):
        return 1 / 0 if item.id == "1" else work(self, item, *more)

    monkeypatch.setattr(Confabulation, "work", crash_on_one)
    assert (benchmark(*RUN, "--batch-size", 4).status, pages_asked(server)) == (3, [0, 2, 3])
    assert "internal error, ZeroDivisionError" in saved("confabulation")[0]["failures"]["1"]
