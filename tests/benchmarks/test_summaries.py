import json
from pathlib import Path

import pytest
from benchmark_data import (
    benchmark,
    documents,
    faithbench,
    faithful,
    lines,
    rows_of,
    saved,
    source,
    town_in,
    unfaithful,
)
from provider_server import Answer


def writer(request):
    """`careful` declines one document. `loose` gets two wrong, that one among them."""
    town = town_in(request.prompt)
    if request.model == "careful":
        return (
            "I'm sorry, I cannot provide a summary of this." if town == "Alder" else faithful(town)
        )
    return unfaithful(town) if town in ("Alder", "Birch") else faithful(town)


def summaries(*models, data):
    named = [word for model in models for word in ("--model", f"ollama:{model}")]
    return benchmark("run", "summaries", *named, "--data", data, "--format", "json")


def test_rates_are_on_the_documents_that_every_model_answered(server):
    server.script = writer
    rows = rows_of(summaries("careful", "loose", data=documents()))
    careful, loose = rows["ollama:careful (t=0)"], rows["ollama:loose (t=0)"]
    assert (careful["hallucination_rate"], careful["answer_rate"]) == (0, 0.75)
    assert (loose["scored"], loose["answer_rate"], loose["mean_words"]) == (3, 1, 7)
    assert loose["hallucination_rate"] == pytest.approx(1 / 3)
    assert loose["factual_consistency"] == pytest.approx(2 / 3)
    assert {request.temperature for request in server.requests} == {0}


def test_separate_runs_are_compared_later_without_a_call(server):
    server.script = writer
    assert rows_of(summaries("loose", data=documents()))["ollama:loose (t=0)"]["scored"] == 4
    summaries("careful", data=documents())
    calls = len(server.requests)
    rows = rows_of(benchmark("evaluate", "summaries", "--format", "json"))
    assert ([row["scored"] for row in rows.values()], len(server.requests)) == ([3, 3], calls)


def test_runs_on_other_documents_are_kept_apart(server):
    server.script = writer
    summaries("loose", data=documents())
    summaries("careful", data=documents(["Birch", "Cedar"]))
    comparisons = benchmark("evaluate", "summaries", "--format", "json").report["comparisons"]
    assert sorted(each["dataset"]["items"] for each in comparisons) == [2, 4]


def test_another_detector_judges_saved_summaries(server, monkeypatch):
    server.script = writer
    summaries("loose", data=documents())
    monkeypatch.setenv("SAYSO_LLM", "judge=gpt-4o")
    server.script = [json.dumps([{"id": 1, "justification": "No.", "level": "hallucinated"}])]
    for _ in range(2):
        done = benchmark("evaluate", "summaries", "--detector", "judge", "--format", "json")
        assert rows_of(done)["ollama:loose (t=0)"]["hallucination_rate"] == 1
    assert [request.model for request in server.requests] == ["loose"] * 4 + ["gpt-4o"] * 4
    assert sorted(result["entrant"]["judge"] for result in saved("summaries")) == ["fast", "judge"]


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("Too short.", "declined"),
        (Answer("This goes against the usage policy that applies here.", "refusal"), "declined"),
        ("Die Bibliothek ist eine der schönsten und wird von der Stadt bezahlt.", "unchecked"),
    ],
)
def test_what_was_not_judged_is_never_consistent(server, reply, verdict):
    server.script = [reply]
    row = rows_of(summaries("any", data=documents(["Alder"])))["ollama:any (t=0)"]
    assert saved("summaries")[0]["outcomes"]["Alder"]["verdict"] == verdict
    assert (row["scored"], row["factual_consistency"]) == (0, None)
    assert row["unverified"] == (verdict == "unchecked")


def as_files():
    Path("docs/more").mkdir(parents=True)
    Path("docs/a.txt").write_text(source("Alder"), "utf-16")
    Path("docs/more/b.html").write_text(f"<html><body><p>{source('Birch')}</p></body></html>")
    Path("docs/logo.png").write_bytes(b"\x89PNG\0")
    return "docs"


def as_spreadsheet():
    rows = f'Source;Model\r\n"{source("Alder")}";x\r\n"{source("Birch")}";x\r\n;\r\n'
    Path("docs.csv").write_text(rows, "utf-8-sig", newline="")
    return "docs.csv"


def as_cases():
    towns = ("Alder", "Alder", "Birch")
    return lines("cases.jsonl", ({"response": "x", "sources": [source(town)]} for town in towns))


@pytest.mark.parametrize("write", [as_files, as_spreadsheet, as_cases])
def test_documents_are_read_as_people_keep_them(server, write):
    server.script = writer
    summaries("loose", data=write())
    read = [each["source"].strip() for each in saved("summaries")[0]["outcomes"].values()]
    assert read == [source("Alder"), source("Birch")]


def test_faithbench_gives_its_sources(server):
    server.script = writer
    assert summaries("loose", data=faithbench()).report["comparisons"][0]["dataset"]["items"] == 3
