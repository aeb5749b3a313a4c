import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from benchmark_data import benchmark, faithful, questions, sample, saved
from provider_server import Stall

from sayso.benchmarks.faithbench.data import FAITHBENCH
from sayso.core.errors import UnavailableError


@pytest.fixture
def mirror(monkeypatch):
    """The folder of the pinned commit, served on loopback."""
    root = Path("mirror", FAITHBENCH.repository, FAITHBENCH.commit)
    (root / "data_for_release").mkdir(parents=True)
    for number in (*range(1, 13), 14, 15, 16):
        batch = json.dumps({"samples": [sample(number, "Alder", faithful)]})
        (root / f"data_for_release/batch_{number}.json").write_text(batch)
    handler = partial(SimpleHTTPRequestHandler, directory=Path("mirror").resolve())
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("SAYSO_BENCHMARK_DATA_URL", f"http://127.0.0.1:{server.server_port}")
        yield root
        server.shutdown()


def test_data_is_downloaded_once_at_the_pinned_commit(mirror):
    assert (
        "sayso is offline; pass --data"
        in benchmark("evaluate", "faithbench", "--offline").refusal()
    )
    assert "FaithBench: 15 items" in benchmark("evaluate", "faithbench").out
    assert "FaithBench: 15 items" in benchmark("evaluate", "faithbench", "--offline").out


@pytest.mark.parametrize(("text", "cause"), [(None, "answered 404"), ("<html>", "is not JSON")])
def test_half_a_download_is_not_kept(mirror, text, cause):
    last = mirror / "data_for_release/batch_16.json"
    whole = last.read_text()
    last.write_text(text) if text else last.unlink()
    with pytest.raises(UnavailableError, match=cause):
        benchmark("evaluate", "faithbench")
    last.write_text(whole)
    assert "FaithBench: 15 items" in benchmark("evaluate", "faithbench").out


def test_a_project_cannot_move_the_download():
    Path("sayso.toml").write_text('benchmark_data_url = "http://127.0.0.1:1"')
    assert "a project cannot set" in benchmark("evaluate", "faithbench").refusal()


def test_flags_beat_the_table_which_beats_the_top_of_the_config_file(server):
    Path("study").mkdir()
    Path(questions()).rename("study/questions.jsonl")
    Path("study/run.toml").write_text(
        'models = ["ollama:a"]\nlimit = 2\nbatch-size = 2\nmiss-cost = 5\n'
        '[confabulation]\ndata = "questions.jsonl"\nlimit = 3\nweight = 0.9\n'
        '[faithbench]\npooling = "best"\n'
    )
    done = benchmark("run", "confabulation", "--config", "study/run.toml", "--weight", 0.2)
    assert "questions.jsonl: 3 items" in done.out
    assert "20% confabulation" in done.out


def test_a_sample_follows_its_seed(server):
    options = ("run", "confabulation", "--data", questions(40), "--limit", 4)
    for model, seed in (("a", 1), ("b", 1), ("c", 2)):
        benchmark(*options, "--model", f"ollama:{model}", "--seed", seed)
    a, b, c = (list(result["outcomes"]) for result in saved("confabulation"))
    assert (len(a), a == b, a == c) == (4, True, False)


def test_workers_call_at_once(server):
    together = threading.Event()

    def wait_for_the_others(request):
        if len(server.requests) == 10:
            together.set()
        return Stall(together, "In 1921.")

    server.script = wait_for_the_others
    options = ("--model", "ollama:a", "--data", questions(12), "--workers", 10, "--timeout", 30)
    assert (benchmark("run", "confabulation", *options).status, server.most_at_once) == (0, 10)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run faithbnch", "did you mean `faithbench`?"),
        ("run summaries", "name a model with --model"),
        ("run summaries --preset gpt4o", "did you mean `gpt-4o`?"),
        ("run summaries --model gpt-4o", "set OPENAI_API_KEY"),
        (
            "run summaries --model ollama:a --pooling best",
            "--pooling does not apply to `summaries`",
        ),
        (
            "run summaries --model ollama:a --detector fast --detector full",
            "a run has one detector",
        ),
        ("run confabulation --model ollama:a --weight 50", "<= 1.0 in `weight`"),
        ("run cases --model ollama:a", "use `benchmark evaluate cases`"),
        ("evaluate mine.jsonl", "evaluate cases --data mine.jsonl"),
        ("evaluate faithbench", "downloads of benchmark data are turned off"),
        ("evaluate faithbench --data .", "holds no FaithBench files"),
        ("evaluate faithbench --detector quick", "there is no detector `quick`"),
        ("evaluate faithbench --detector judge", "the judge detector needs a model"),
        ("evaluate faithbench --config typo.toml", "did you mean `workers`?"),
        ("evaluate summaries", "there are no results in results/summaries"),
        ("evaluate summaries typo.toml", "typo.toml is not a saved result"),
        ("evaluate summaries newer.json", "is in result format 3; upgrade sayso"),
        ("evaluate summaries other.json", "is a result of `cases`, not `summaries`"),
    ],
)
def test_mistakes_are_explained(words, cause):
    Path("typo.toml").write_text("worker = 2")
    Path("newer.json").write_text('{"format": 3, "benchmark": "summaries"}')
    Path("other.json").write_text('{"format": 1, "benchmark": "cases"}')
    assert cause in benchmark(*words.split()).refusal()
    assert not Path("results").exists()
