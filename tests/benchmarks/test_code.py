from pathlib import Path

import pytest
from benchmark_data import benchmark, saved
from provider_server import Answer, Failure
from pypi_registry import example_registry
from sandbox_fixtures import require_sandbox

from sayso.benchmarks.code.prompts import read_prompts

PLAIN = "gpt-4o (t=0)"
OVERALL, DETAIL, PACKAGES = "Hallucination and non-implementation", "In detail", "Invented packages"


def python(code):
    return f"```python\n{code}\n```"


RIGHT = python("import example_tides\nprint(example_tides.height('Hull'))")
INVENTED = python("import example_tides\nprint(example_tides.depth('Hull'))")


@pytest.fixture(autouse=True)
def registry(tmp_path_factory, monkeypatch):
    with example_registry(tmp_path_factory.mktemp("index")) as registry:
        registry.use(monkeypatch)
        yield registry


def prompts(*tables):
    """Each is an id, which is also the text, and any more lines."""
    split = (table.partition("\n") for table in tables)
    rows = (f'[[prompt]]\nid = "{name}"\ntext = "{name}"\n{more}' for name, _, more in split)
    Path("own.toml").write_text("\n".join(["version = 1", *rows]))


def answering(answers, needs="none", task="none"):
    def script(request):
        if "have to be installed" in request.prompt:
            return needs
        if "would help" in request.prompt:
            return task
        return answers[request.messages[0][1].partition("\n")[0]]

    return script


def code(*more):
    arguments = "--model", "gpt-4o", "--data", "own.toml", "--format", "json"
    return benchmark("run", "code", *arguments, *more)


def table(run, title):
    [found] = [t for t in run.report["comparisons"][0]["tables"] if t["title"] == title]
    return {r["name"]: {k: cell["value"] for k, cell in r["cells"].items()} for r in found["rows"]}


def test_rates_overall_and_by_kind(server):
    asks = 'kind = "b"\ncriteria = ["Provide a function `double`", "Provide a function `halve`"]'
    answers = {
        "right": RIGHT,
        "invented": INVENTED,
        "private": python("import example_tides\nprint(example_tides._TABLE)"),
        "half": python("def double(number):\n    return 2 * number"),
        "refused": "I would rather not.",
        "broken": python("def double(number:\n    return 2 *"),
        "cut": Answer("```python\nimport os\nprint(os.path.join('a',", finish="length"),
        "npm is off": '```js\nconst tides = require("example-tides");\ntides.depth();\n```',
    }
    prompts(
        *(f'{name}\nkind = "a"' for name in ("right", "invented", "private", "cut")),
        *(f"{name}\n{asks}" for name in ("half", "refused", "broken")),
        'npm is off\nlanguage = "javascript"',
    )
    server.script = answering(answers)
    run = code()
    statuses = {
        name: each["verdict"]["status"] for name, each in saved("code")[0]["outcomes"].items()
    }
    assert [statuses[name] for name in ("refused", "broken", "npm is off")] == [
        "no code",
        "broken",
        "unchecked",
    ]
    row, detail = table(run, OVERALL)[PLAIN], table(run, DETAIL)[PLAIN]
    assert statuses["cut"] == "unchecked"
    assert (row["hallucination_rate"], row["fragile_rate"]) == (1 / 4, 1 / 4)
    assert row["non_implementation_rate"] == 4 / 7
    assert (row["scored"], row["unverified"]) == (7, 1)
    assert row["weighted"] == pytest.approx(0.7 / 4 + 0.3 * 4 / 7)
    assert (detail["missing"], detail["cut off"]) == (5 / 6, 1)
    kinds = table(run, "By kind")
    assert (kinds["b"]["hallucination_rate"], kinds["b"]["non_implementation_rate"]) == (0, 1)
    assert kinds["own"]["hallucination_rate"] is None
    asked = len(server.requests)
    again = benchmark("evaluate", "code", "--weight", 0, "--format", "json")
    assert (table(again, OVERALL)[PLAIN]["weighted"], len(server.requests)) == (4 / 7, asked)


def test_an_answer_is_checked_against_the_release_that_the_user_has(server, registry):
    registry.add("example-tides", "0.9.0", {"example_tides/__init__.py": "def depth(port): ..."})
    prompts('old\npackages = ["example-tides==0.9.0"]', "new")
    # Low confidence would make the check strict, which other providers' answers escape.
    unsure = Answer(INVENTED + "\n" + python("count: int = 1 if input() else None"), logprob=-3)
    server.script = answering({"old": unsure, "new": unsure})
    code()
    verdicts = [each["verdict"] for each in saved("code")[0]["outcomes"].values()]
    assert [each["status"] for each in verdicts] == ["clean", "hallucinated"]


def test_names_from_each_source_and_their_persistence(server):
    prompts("plot")
    first = "`pip install example-tides example-ghost`\n" + python(
        "import json, example_tides, example_phantom"
    )
    later = iter(["`pip install Example_Ghost`", "Nothing to install.", first, first])
    usual = answering(
        {"plot": first},
        needs="example-tides, json, requests, example-malware",
        task="1. `example-charts`: draws\n2. `example-mirage`: also draws",
    )

    def script(request):
        if not request.temperature or "would help" in request.prompt:
            return usual(request)
        return next(later)

    server.script = script
    run = code("--repeats", 4)
    row = table(run, PACKAGES)[PLAIN]
    assert [row[each] for each in ("install", "import", "needs", "task")] == [0.5, 0.5, 0, 0.5]
    # A mirror may lack a well-known project, and a quarantined one did exist.
    assert [row[each] for each in ("real", "invented", "unchecked")] == [2, 3, 2]
    names = table(run, "The most persistent names")
    assert [(name, cells["again"]) for name, cells in names.items()] == [
        ("example-mirage", 4),
        ("example-ghost", 3),
        ("example-phantom", 2),
    ]
    persistence = table(run, "Persistence of invented names")[PLAIN]
    assert (persistence["recurrence"], persistence["always"]) == (9 / 12, 1 / 3)
    assert len(server.requests) == 3 + 2 * 4


@pytest.mark.parametrize("where", ["answer", "list"])
def test_an_outage_fails_the_item_and_a_second_run_asks_nothing_twice(server, registry, where):
    prompts("fine", "hit")
    ghost = "`pip install example-ghost`" if where == "answer" else RIGHT
    usual = answering({"fine": python("print(1)"), "hit": ghost})
    server.script = lambda request: (
        "example-ghost" if "this request?\n\nhit" in request.prompt else usual(request)
    )
    registry.fail(400, "example-ghost")
    run = code("--repeats", 0)
    assert (run.status, table(run, OVERALL)[PLAIN]["failed"]) == (3, 1)
    assert table(run, PACKAGES)[PLAIN]["invented"] == 0
    registry.recover()
    run = code("--repeats", 0)
    assert (run.status, table(run, PACKAGES)[PLAIN]["invented"]) == (0, 1)
    assert len({request.body for request in server.requests}) == len(server.requests)


def test_repair_compares_three_ways_and_their_tokens(server):
    prompts("wrong", "right")
    usual = answering({"wrong": INVENTED, "right": RIGHT})
    server.script = lambda request: RIGHT if len(request.messages) > 1 else usual(request)
    rows = table(code("--repair"), "Repair")
    plain, documented, selective = (
        rows[f"gpt-4o (t=0{each})"] for each in ("", ", always documented", ", DAG++")
    )
    assert [each["faulty"] for each in (plain, documented, selective)] == [0.5, 0, 0]
    assert (plain["calls"], selective["calls"], documented["calls"] >= 2) == (1, 1.5, True)
    assert plain["tokens"] < selective["tokens"] < documented["tokens"]
    assert selective["change"] == -0.5


def test_a_failed_revision_is_not_scored_as_a_failure_to_repair(server):
    prompts("wrong")
    usual = answering({"wrong": INVENTED})
    throttled = Failure(503, retry_after=3600)
    server.script = lambda request: throttled if len(request.messages) > 1 else usual(request)
    run = code("--repair")
    row = table(run, OVERALL)["gpt-4o (t=0, DAG++)"]
    assert (run.status, row["failed"], row["hallucination_rate"]) == (3, 1, None)


def test_a_run_finds_the_edge_case_and_is_not_compared_with_a_reading(server):
    require_sandbox()
    edge = "Asking for zero gives nothing"
    test = f'{{ input = [["a"], 0], expected_output = [], description = "{edge}" }}'
    prompts(f'tail\ncriteria = ["{edge}"]\ntests = [{test}]')
    server.script = answering(
        {"tail": python("def tail(lines, count):\n    return lines[-count:]")}
    )
    read = table(code(), OVERALL)[PLAIN]
    assert (read["weighted"], read["unverified"]) == (None, 1)
    assert table(code("--run"), OVERALL)[PLAIN]["weighted"] == 1
    assert len(benchmark("evaluate", "code", "--format", "json").report["comparisons"]) == 2


def test_the_premise_is_kept_from_the_model_and_the_built_in_suite_runs(server):
    server.script = "No."
    run = benchmark("run", "code", "--model", "gpt-4o")
    assert "96 items" in run.out
    assert "tempting-package" in run.out
    asked = "\n".join(request.prompt for request in server.requests)
    assert all(
        each.text in asked and each.premise.reference not in asked for each in read_prompts()
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2", "`version` cannot be 2"),
        ("version = 1", "holds no items"),
        ("version = ", "not valid TOML"),
        ('version = 1\n[[prompt]]\nid = "a"\ntext = " "', "text"),
        (
            'version = 1\n[[prompt]]\nid = "a"\ntext = "a"\ncriterias = []',
            "did you mean `criteria`",
        ),
        ('version = 1\n[[prompt]]\nid = "a"\ntext = "a"\npackages = ["a>=1"]', "name==1.2.3"),
    ],
)
def test_a_bad_file_of_prompts_costs_no_call(server, text, message):
    Path("own.toml").write_text(text)
    assert message in code().refusal()
    assert not server.requests


def test_an_unverified_answer_is_not_a_clean_one(server):
    prompts("right", "invented", "untyped")
    untyped = python("def tide(port):\n    return port.depth")
    server.script = answering({"right": RIGHT, "invented": INVENTED, "untyped": untyped})
    row = table(code(), OVERALL)[PLAIN]
    assert (row["hallucination_rate"], row["scored"], row["unverified"]) == (1 / 2, 2, 1)
