"""The loop that has a model correct itself, against a scripted model server."""

import json
import math
from contextlib import closing
from pathlib import Path

import pytest
from command import run
from provider_server import Answer, Failure

import sayso
from sayso.core.cache import Cache
from sayso.core.case import Options
from sayso.core.config import load_settings
from sayso.llm.models import open_model
from sayso.repair.generation import Budget, generate

TASK = sayso.Case(prompt="Print the tide at Brest and the forecast.")
PROGRAM = """import example_almanac

def report(port):
    days = example_almanac.forecast(port, days=3)
    now = example_almanac.{}
    print(port, now, max(days), min(days))

report("Brest")
"""


def block(code):
    return f"```python\n{code}```"


RIGHT, WRONG = (block(PROGRAM.format(call)) for call in ("height(port)", "depth(port)"))
ARTICLE = "The harbour at Brest opened in 1631. Its tidal range reaches seven metres."


@pytest.fixture
def ask(checker, server):
    settings = load_settings({})
    with closing(open_model("gpt-4o", settings, Cache(settings.home))) as model:

        def ask(*script, case=TASK, checker=checker, **how):
            server.script = script
            return generate(checker, model, case, **how)

        yield ask


def documented(generation):
    return [[(api.name, api.reason) for api in each.documented] for each in generation.attempts]


def test_a_sound_answer_costs_one_call_and_no_documentation(ask, server):
    result = ask(RIGHT)
    assert (result.decision, result.best.text, len(server.requests)) == ("auto_approved", RIGHT, 1)
    assert server.requests[0].prompt == TASK.prompt


def test_only_the_faulty_api_is_documented_with_its_successor(ask):
    result = ask(WRONG, RIGHT)
    assert (result.decision, result.best.number) == ("auto_approved", 2)
    assert documented(result) == [[], [("example_almanac.depth", "faulty")]]
    additions = result.best.additions
    assert "It was removed in 2.0." in additions
    assert "height(port: str, datum: str='chart', *, feet: bool=False) -> float" in additions
    assert '>>> height("Brest")' in additions


def test_the_strategies_differ(ask):
    assert len(ask(WRONG, RIGHT, strategy="plain").attempts) == 1
    always = ask(RIGHT, strategy="documented", case=sayso.Case(prompt="Another task."))
    names = ["example_almanac.forecast", "example_almanac.height"]
    assert documented(always) == [[], [(name, "always") for name in names]]
    assert always.best.number == 2


def test_an_api_written_without_confidence_is_documented(ask):
    result = ask(Answer(RIGHT, logprob=lambda token: math.log(0.6 if token == "height" else 1)))
    assert documented(result) == [[], [("example_almanac.height", "unsure")]]


def test_a_rare_api_is_documented_once(ask, almanac, write):
    write("index.json", json.dumps({"version": 1, "counts": {"example_almanac.forecast": 500}}))
    with sayso.Checker(api_index="index.json") as checker:
        result = ask(RIGHT, checker=checker, budget=Budget(attempts=5))
    assert documented(result) == [[], [("example_almanac.height", "rare")]]


LINE = "    now = example_almanac.depth(port)\n"
GUARDED = f"    try:\n    {LINE}    except AttributeError:\n        now = len(port)\n"


@pytest.mark.parametrize(
    ("revision", "why"),
    [
        ("I am sorry, I cannot help with that.", "no code"),
        (Answer("No.", finish="refusal"), "refused"),
        (Answer(RIGHT, finish="length"), "cut off"),
        (block("print('Brest')\n"), "drops much"),
        (WRONG.replace(LINE, "    now = None\n"), "deletes the faulty code"),
        (WRONG.replace(LINE, "    now = None  # example_almanac.height(port)\n"), "deletes"),
        (WRONG.replace(LINE, GUARDED), "behind a guard"),
        (
            block("def report(port):\n    raise NotImplementedError\n\nreport('Brest')\n"),
            "stub|drops",
        ),
    ],
)
def test_giving_up_is_no_better(ask, revision, why):
    result = ask(WRONG, revision, budget=Budget(attempts=2))
    assert (result.decision, result.best.number) == ("human_review_required", 1)
    assert any(each in result.attempts[1].set_aside for each in why.split("|"))


def test_the_best_attempt_is_kept_and_revised(ask, server):
    worse, broken = WRONG.replace("forecast", "prophecy"), RIGHT.replace("(port):", "(port)")
    result = ask(worse, WRONG, broken, worse, budget=Budget(attempts=4))
    assert (result.best.number, result.stopped) == (2, "the attempts ran out")
    assert "An earlier revision was turned down" in result.attempts[3].additions


def test_an_answer_without_code_never_passes(ask):
    assert ask("Look at the sea.").decision == "human_review_required"


def test_tokens_are_a_budget_too(ask, server):
    result = ask(WRONG, RIGHT, budget=Budget(tokens=250))
    assert (len(server.requests), result.stopped) == (1, "the tokens ran out")
    assert 0 < result.tokens <= 250
    with pytest.raises(sayso.InputError, match="too few"):
        ask(RIGHT, budget=Budget(tokens=5))


def test_a_failed_call_loses_nothing(ask):
    result = ask(WRONG, Failure(404))
    assert (result.best.text, result.decision) == (WRONG, "human_review_required")
    assert result.stopped.startswith("a call failed")


def test_prose_is_sent_back_with_its_unsupported_sentences(ask, server):
    case = sayso.Case(
        prompt="Describe the harbour.", sources=[ARTICLE], options=Options(detector="fast")
    )
    invented = "Napoleon later moored 412 submarines in Lisbon."
    opening = "The harbour at Brest opened in 1631."
    silent = "The sources do not say."
    result = ask(f"{opening} {invented}", silent, opening, case=case)
    assert ARTICLE in server.requests[0].prompt
    assert invented in result.attempts[1].additions
    assert result.attempts[1].set_aside == "it declines to answer"
    assert (result.decision, result.best.text) == ("auto_approved", opening)


def test_a_source_that_cannot_be_read_does_not_count_against_the_model(almanac, server):
    Path("papers").mkdir()
    Path("papers/a.txt").write_text(ARTICLE)
    Path("papers/b.pdf").write_text("%PDF-1.4")
    server.script = ["A county grant paid for the slate roof."]
    options = "--model", "gpt-4o", "--source", "papers", "--detector", "fast"
    assert (run("generate", "Who paid?", *options).status, len(server.requests)) == (3, 1)


def test_the_command_prints_the_answer_and_records_each_attempt(almanac, server):
    server.script = [WRONG, RIGHT]
    done = run("generate", TASK.prompt, "--model", "gpt-4o")
    assert (done.status, done.out) == (0, RIGHT + "\n")
    assert "attempt 2, with the documentation of example_almanac.depth (faulty)" in done.err
    server.script = [WRONG]
    flags = "--format", "json", "--output", "record.json", "--attempts", "2"
    assert run("generate", "Something else.", "--model", "gpt-4o", *flags).status == 1
    record = json.loads(Path("record.json").read_text("utf-8"))
    assert (record["schema"], record["best_attempt"], len(record["attempts"])) == (1, 1, 2)
    assert record["attempts"][1]["report"]["findings"][0]["rule"] == "removed-api"
    assert not record["attempts"][1]["report"]["code"]["runs"]


def test_bad_input_costs_no_call(almanac, server):
    assert "no task" in run("generate", " ", "--model", "gpt-4o").refusal()
    assert "cannot write" in run("generate", "x", "--model", "gpt-4o", "--output", "a/b").refusal()
    assert server.requests == []


def test_fix_sends_only_what_is_left_and_keeps_the_line_ends(almanac, server, write):
    right = PROGRAM.format("height(port)").replace("\n", "\r\n")
    path = Path(write("tide.py", right.replace("height", "depth")))
    waived = PROGRAM.format("depth(port)  # sayso: ignore")
    server.script = [
        block(waived),
        f"Here it is:\n{RIGHT}\nRun it with:\n```sh\npython tide.py\n```",
    ]
    done = run("fix", path, "--model", "gpt-4o", "--write")
    assert (done.status, path.read_bytes()) == (0, right.encode())
    assert (
        "attempt 1, with the documentation of example_almanac.depth (faulty): set aside" in done.err
    )
    assert run("fix", path, "--model", "gpt-4o").out == ""
    assert len(server.requests) == 2


def test_fix_leaves_the_file_when_no_revision_is_better(almanac, server, write):
    wrong = PROGRAM.format("depth(port)")
    server.script = [block("import example_almanac\n")]
    done = run("fix", write("tide.py", wrong), "--model", "gpt-4o", "--write", "--attempts", "1")
    assert (done.status, done.out, Path("tide.py").read_text("utf-8")) == (1, "", wrong)


def test_an_answer_is_checked_against_the_project(almanac, server, write):
    write("requirements.txt", "example-almanac==1.1\n")
    write("harbour.py", 'def moor(ship):\n    """Ties it up."""\n')
    code = "import example_almanac, harbour\nharbour.{}(example_almanac.low_water('Brest'))\n"
    server.script = [block(code.format("dock")), block(code.format("moor"))]
    done = run("generate", "Moor at low water.", "--model", "gpt-4o", "--output", "answer.md")
    assert (done.status, Path("answer.md").read_text("utf-8")) == (0, server.script[1] + "\n")
    assert "harbour.dock does not exist" in server.requests[1].prompt


def test_an_answer_that_was_cut_off_is_asked_for_more_briefly(ask):
    result = ask(Answer(RIGHT + "\nThis code first", finish="length"), RIGHT)
    assert "leave out explanations" in result.best.additions
    assert (result.decision, result.best.number) == ("auto_approved", 2)


def test_warnings_are_sent_back_until_that_brings_nothing(ask):
    deprecated = block(PROGRAM.format("slack(port)"))
    assert ask(deprecated, RIGHT).decision == "auto_approved"
    stubborn = ask(deprecated, case=sayso.Case(prompt="Again."), budget=Budget(attempts=5))
    assert (stubborn.decision, len(stubborn.attempts)) == ("approved_with_warnings", 2)


def test_an_attempt_that_was_no_better_sets_no_standard(ask):
    padding = "".join(f"print('port', {n}, 'of', 'the', 'coast')\n" for n in range(12))
    bloated = block(PROGRAM.format("depth(port)").replace("forecast", "prophecy") + padding)
    assert ask(WRONG, bloated, RIGHT).best.number == 3


UNTYPED = block("def tide(port):\n    return port.height\n")


@pytest.mark.parametrize("answer", [UNTYPED, "```ruby\nputs tide('Brest')\n```"])
def test_what_is_only_unknown_is_not_sent_back(almanac, server, answer):
    server.script = [answer]
    done = run("generate", TASK.prompt, "--model", "gpt-4o")
    assert (done.status, done.out, len(server.requests)) == (4, answer + "\n", 1)
    assert "attempt 1: no findings, but unverified" in done.err
    assert "not checked: " in done.err
    assert done.err.splitlines()[-1].startswith("0 of 1 ")


@pytest.mark.parametrize(
    ("escape", "why"),
    [
        (
            WRONG.replace("example_almanac.depth", "almanac.depth")
            .replace("report(port)", "report(port, almanac)")
            .replace('"Brest"', '"Brest", example_almanac'),
            "it moves `depth` to where it cannot be checked",
        ),
        (
            WRONG.replace("example_almanac.depth", "getattr(example_almanac, 'depth')"),
            "it moves `depth` to where it cannot be checked",
        ),
        (
            block(
                "def report(port, almanac, out):\n"
                "    days = almanac.forecast(port, days=3)\n"
                "    now = almanac.sounding(port)\n"
                "    out.write(port, now, days.highest, days.lowest)\n"
                "    out.flush()\n"
            ),
            "less of it can be checked",
        ),
        (WRONG.replace("```python", "```ruby"), "it holds no code that can be checked"),
    ],
)
def test_becoming_uncheckable_is_no_repair(ask, escape, why):
    result = ask(WRONG, escape, budget=Budget(attempts=2))
    assert (result.decision, result.best.number) == ("human_review_required", 1)
    assert result.attempts[1].set_aside == why


def test_a_real_repair_is_kept_although_it_stays_unverified(ask, almanac):
    with sayso.Checker(min_coverage=1) as checker:
        result = ask(f"{WRONG}\n{UNTYPED}", f"{RIGHT}\n{UNTYPED}", checker=checker)
    assert (result.decision, result.best.number, len(result.attempts)) == ("unverified", 2, 2)


def test_fix_asks_no_model_about_what_is_unknown(almanac, server, write):
    path = write("tide.py", "def tide(port):\n    return port.height\n")
    done = run("fix", path, "--model", "gpt-4o")
    assert (done.status, done.out, server.requests) == (4, "", [])
    assert "Annotate the variable" in done.err
    assert done.err.splitlines()[-1] == "0 of 1 use could be checked."


def test_a_refuted_sentence_does_not_escape_into_another_language(ask):
    case = sayso.Case(prompt="Describe it.", sources=[ARTICLE], options=Options(detector="fast"))
    invented = "Napoleon later moored his submarines in Lisbon."
    german = "Napoleon hat dann seine Boote in der Stadt Lissabon festgemacht."
    result = ask(f"{ARTICLE} {invented}", f"{ARTICLE} {german}", ARTICLE, case=case)
    assert result.attempts[1].set_aside == "less of it can be checked"
    assert (result.decision, result.best.text) == ("auto_approved", ARTICLE)
