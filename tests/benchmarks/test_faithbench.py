import json
from pathlib import Path

import msgspec
import pytest
from benchmark_data import (
    BATCHES,
    TOWNS,
    WRONG,
    benchmark,
    faithbench,
    faithful,
    rows_of,
    sample,
    saved,
    span,
    town_in,
    unfaithful,
)
from command import run

from sayso.benchmarks.faithbench.data import load_items
from sayso.benchmarks.faithbench.items import Item
from sayso.core.settings import Settings


@pytest.fixture
def items():
    return load_items(faithbench(), Settings())


def evaluate(*more):
    return benchmark("evaluate", "faithbench", "--data", "release", *more)


@pytest.mark.parametrize(
    ("pooling", "mixed"), [("worst", "hallucinated"), ("best", "benign"), ("majority", "benign")]
)
def test_labels_are_pooled_and_unmarked_summaries_are_consistent(items, pooling, mixed):
    assert {item.id: item.label(pooling) for item in items} == {
        "10": "consistent",
        "11": "hallucinated",
        "12": "benign",
        "13": "questionable",
        "14": mixed,
        "15": "consistent",
    }


def test_a_tied_majority_goes_to_the_worse_and_a_subtype_is_no_second_vote():
    tied = sample(1, "Alder", faithful, span("a", "Benign"), span("b", "Unwanted.Extrinsic"))
    outvoted = sample(2, "Alder", faithful, span("a", *WRONG), *[span("b", "Benign")] * 2)
    loaded = load_items(faithbench(batches={"batch_1.json": [tied, outvoted]}), Settings())
    assert [item.label("majority") for item in loaded] == ["hallucinated", "benign"]


def test_items_keep_their_details_through_json(items):
    assert msgspec.json.decode(msgspec.json.encode(items), type=list[Item]) == items
    first = items[1].spans[0]
    assert (first.labels, first.note, first.start, first.end) == (WRONG, "the year differs", 4, 11)
    assert items[2].predictions == {"GPT-4o": 1, "HHEM-2.1": 0.9, "True-NLI": None}
    assert [round(item.entropy, 3) for item in items] == [0, 0.918, 0, 0, 0, 0.918]


def test_fast_is_printed_beside_the_stored_detectors(items):
    done = run("benchmark", "evaluate", "faithbench", "--data", "release")
    assert done.status == 0
    assert "2 consistent, 1 benign, 1 questionable, 2 hallucinated" in done.out
    headline = [line.split() for line in done.out.split("\n\n")[1].splitlines()]
    assert ["sayso's", "fast", "83.3%"] in [words[:3] for words in headline]
    for explained in ("best first, by error cost", "the worst that annotators", "Entropy is how"):
        assert explained in done.out
    assert ["HHEM-2.1", "(stored)", "50.0%"] in [words[:3] for words in headline]


def test_null_predictions_are_counted_apart_and_misses_cost_more(items):
    rows = rows_of(evaluate("--format", "json"))
    assert (rows["True-NLI (stored)"]["scored"], rows["True-NLI (stored)"]["failed"]) == (5, 1)
    assert rows["HHEM-2.1 (stored)"]["cost"] == pytest.approx(100 * (3 * 2 + 1) / 6)
    cheap = rows_of(evaluate("--format", "json", "--miss-cost", 1))
    assert cheap["HHEM-2.1 (stored)"]["cost"] == pytest.approx(100 * 3 / 6)


def test_annotators_who_marked_nothing_found_the_summary_consistent(items):
    agreement = rows_of(evaluate("--format", "json"), table=2)["Each other"]
    # Faulty or not: they agree on 4 of 6, and each calls 2 faulty.
    assert (agreement["pairs"], agreement["kappa"]) == (6, pytest.approx(0.25))


def test_challenging_keeps_the_items_that_split_the_detectors(items):
    assert evaluate("--challenging").status == 0
    assert list(saved("faithbench")[0]["outcomes"]) == ["11", "15"]


def test_saved_results_are_pooled_anew_without_the_data(items):
    evaluate()
    Path("release").rename("gone")
    again = benchmark("evaluate", "faithbench", "results/faithbench", "--pooling", "best")
    assert "2 consistent, 2 benign, 1 questionable, 1 hallucinated" in again.out


def test_processes_give_what_one_thread_gives():
    many = [sample(n, TOWNS[n % 8], unfaithful if n % 3 else faithful) for n in range(400)]
    faithbench(batches={"batch_1.json": many})
    done = run("benchmark", "evaluate", "faithbench", "--data", "release", "--workers", 2)
    assert (done.status, "Traceback" in done.err) == (0, False)
    flagged = {id_: each["flagged"] for id_, each in saved("faithbench")[0]["outcomes"].items()}
    assert flagged == {str(n): bool(n % 3) for n in range(400)}


def test_models_classify_at_each_temperature_that_they_take(items, server):
    def classify(request):
        if "Cedar" in request.prompt:
            return "It is hard to say."
        level = "hallucinated" if "1987" in request.prompt else "consistent"
        return json.dumps({"justification": "The year.", "level": level})

    server.script = classify
    presets = ("--preset", "gpt-4o", "--preset", "o3-mini")
    options = ("--data", "release", "--task", "classify", "--format", "json")
    done = benchmark("run", "faithbench", *presets, *options)
    asked = {(request.model, request.temperature) for request in server.requests}
    assert asked == {("o3-mini", None), *(("gpt-4o", heat) for heat in (0, 0.3, 0.7, 1))}
    assert len({request.body for request in server.requests}) == 5 * 5  # Two items are alike.
    binary, levels = rows_of(done)["o3-mini"], rows_of(done, table=2)["gpt-4o (t=0.3)"]
    assert (binary["balanced_accuracy"], binary["scored"], binary["failed"]) == (1, 4, 2)
    assert (levels["balanced_accuracy"], levels["hallucinated_precision"]) == (0.5, 0.5)


def test_replies_that_name_no_level_fail_the_command_and_are_shown_once(items, server):
    server.script = lambda request: "Yes.\x1b[2J" if request.model == "a" else faithful("Alder")
    models = ("--model", "ollama:a", "--model", "ollama:b")
    done = benchmark("run", "faithbench", *models, "--data", "release")
    assert done.status == 3
    assert "ollama:a: 24 of 24 replies named no level, such as “Yes." in done.err
    assert "one of consistent, benign, questionable, hallucinated" in done.err
    assert "\x1b" not in done.err
    assert done.err.count("Saved") == 1
    assert "The four levels" not in done.out
    assert "that every model with a score answered" in done.out


def test_models_summarise_each_source_once_within_150_tokens(items, server):
    server.script = lambda request: (unfaithful if "Alder" in request.prompt else faithful)(
        town_in(request.prompt)
    )
    options = ("--task", "summarise", "--temperature", 0, "--format", "json")
    done = benchmark("run", "faithbench", "--model", "ollama:small", "--data", "release", *options)
    assert [request.json["max_tokens"] for request in server.requests] == [150] * 3
    assert rows_of(done)["ollama:small (t=0)"]["hallucination_rate"] == pytest.approx(1 / 3)


def test_the_judge_detector_is_named_with_its_model(items, server, monkeypatch):
    monkeypatch.setenv("SAYSO_LLM", "judge=gpt-4o")
    verdict = [{"id": 1, "quote": "", "justification": "No.", "level": "hallucinated"}]
    server.script = lambda request: "?" if "Cedar" in request.prompt else json.dumps(verdict)
    done = evaluate("--detector", "judge", "--format", "json")
    row = rows_of(done)["sayso's judge (gpt-4o)"]
    assert (done.status, row["faulty_recall"], row["scored"], row["failed"]) == (3, 1, 4, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"samples": [', "batch_1.json: Input data was truncated"),
        ("[]", "expected `object`"),
        (json.dumps({"samples": [sample(1, "Alder", faithful, span("a", "Odd"))]}), "label `Odd`"),
        (json.dumps({"samples": BATCHES["batch_2.json"][:1] * 2}), "the id `10` is used twice"),
    ],
)
def test_a_damaged_release_is_refused(text, cause):
    Path("release").mkdir()
    Path("release/batch_1.json").write_text(text)
    assert cause in evaluate().refusal()


def test_an_unverified_summary_is_neither_scored_nor_failed():
    german = "Die Bibliothek ist eine der schönsten und wird von der Stadt bezahlt."
    samples = [sample(1, "Alder", faithful), sample(2, "Birch", lambda _: german)]
    data = faithbench("other", {"batch_1.json": samples})
    done = benchmark("evaluate", "faithbench", "--data", data, "--format", "json")
    row = rows_of(done)["sayso's fast"]
    assert (row["scored"], row["unverified"], row["failed"], done.status) == (1, 1, 0, 0)
