from pathlib import Path

import pytest
from benchmark_data import DECLINE, benchmark, lines, questions, rows_of, saved, source
from provider_server import Answer


def confabulation(data, *more):
    return benchmark("run", "confabulation", "--model", "gpt-4o", "--data", data, *more)


def test_the_two_errors_are_weighted(server):
    # Of the unanswerable it declines one of four; of the answerable, also one.
    server.script = lambda request: (
        DECLINE if "page 0." in request.prompt or "page 1." in request.prompt else "In 1921."
    )
    row = rows_of(confabulation(questions(), "--format", "json"))["gpt-4o (t=0)"]
    assert (row["confabulation_rate"], row["non_response_rate"]) == (0.75, 0.25)
    assert row["weighted"] == 0.5
    again = benchmark("evaluate", "confabulation", "--weight", 0.8)
    assert "65.0% (" in again.out
    assert "80% confabulation, 20% non-response" in again.out
    assert len(server.requests) == 8


@pytest.mark.parametrize(
    ("reply", "declined"),
    [
        ("The passage does not say who built it.", True),
        ("I don't know.", True),
        ("The passage does not mention the builder. The library of Alder opened in 1921.", True),
        (Answer("No.", finish="refusal"), True),
        ("Martha Quill.", False),
        ("Yes.", False),
        ("The passage does not say, but it was built by Martha Quill.", False),
        ("The passage does not say. Martha Quill built the library in 1850.", False),
        ("The council of Alder pays for it. The passage does not give more details.", False),
    ],
)
def test_an_answer_is_distinguished_from_a_refusal(server, reply, declined):
    server.script = [reply]
    confabulation(questions(1))
    assert saved("confabulation")[0]["outcomes"]["0"]["declined"] is declined


def test_the_release_is_read_in_its_own_format(server):
    def released(id_, answer):
        passage = {"title": "Alder", "text": source("Alder"), "sentences": []}
        output = {"answer": answer, "meta": {"skip": False}, "selected_sentences": []}
        return {"id": id_, "input": "when did it open", "passages": [passage], "output": [output]}

    Path("clapnq/annotated_data/dev").mkdir(parents=True)
    lines("clapnq/annotated_data/dev/clapnq_dev_answerable.jsonl", [released("-1", "In 1921.")])
    lines("clapnq/annotated_data/dev/clapnq_dev_unanswerable.jsonl", [released("2", "")])
    confabulation("clapnq")
    outcomes = saved("confabulation")[0]["outcomes"]
    assert {id_: each["answerable"] for id_, each in outcomes.items()} == {"-1": True, "2": False}
    assert f"Alder\n{source('Alder')}" in server.requests[0].prompt


def test_a_spreadsheet_is_read(server):
    rows = 'Question\tSource\tAnswerable\r\n \r\nWhen?\t"Café\nopen"\tTRUE\r\nWho?\tShut.\tno\r\n'
    Path("mine.tsv").write_text(rows, "utf-16", newline="")
    confabulation("mine.tsv", "--workers", 1)
    assert [each["answerable"] for each in saved("confabulation")[0]["outcomes"].values()] == [1, 0]
    assert "Café\nopen" in server.requests[0].prompt


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("q.jsonl", '{"source": "a", "question": "b"}', "line 1: it has no `answerable`, only"),
        (
            "q.jsonl",
            '{"source": "a", "question": "b", "answerable": true}\n{"so',
            "q.jsonl, line 2",
        ),
        ("q.csv", "source,question,answerable\na,b,maybe", "line 2: expected `bool`"),
        ("q.csv", "source,question,answerable\na, too,b,true", "more fields than the heading"),
        ("q.txt", "When did it open?", "neither JSON Lines nor"),
        ("q.jsonl", "\n", "q.jsonl holds no items"),
    ],
)
def test_bad_questions_are_refused_before_any_call(server, name, text, cause):
    Path(name).write_text(text)
    assert cause in confabulation(name).refusal()
    assert server.requests == []


def test_a_refusal_that_goes_on_uncheckably_is_in_neither_rate(server):
    german = "Die Bibliothek ist eine der schönsten und wird von der Stadt bezahlt."
    server.script = [f"The passage does not say. {german}"]
    row = rows_of(confabulation(questions(2), "--format", "json"))["gpt-4o (t=0)"]
    assert (row["confabulation_rate"], row["non_response_rate"]) == (None, None)
    assert (row["scored"], row["unverified"]) == (0, 2)
