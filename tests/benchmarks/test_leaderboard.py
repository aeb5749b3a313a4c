import json
import re
from pathlib import Path

import pytest
from benchmark_data import DECLINE, benchmark, faithbench, questions
from browser import browser, page  # noqa: F401
from provider_server import Failure

from sayso.benchmarks.leaderboard.page import leaderboard_html

HOSTILE = "ollama:<img src=x onerror=alert(1)>"


def ask(model):
    benchmark("run", "confabulation", "--model", model, "--data", questions(16))


@pytest.fixture
def results(server):
    """`eager` always answers and `shy` never does. `learner` was eager, and is now perfect."""
    server.script = ["In 1921."]
    ask("ollama:learner")
    [first] = Path("results/confabulation").iterdir()
    first.write_text(
        json.dumps(json.loads(first.read_text()) | {"started_at": "2001-02-03T04:05:06Z"})
    )
    ask("ollama:eager")
    server.script = lambda request: DECLINE if "Who built" in request.prompt else "In 1921."
    ask("ollama:learner")
    server.script = [DECLINE]
    ask(HOSTILE)


def opened(page):  # noqa: F811
    assert benchmark("leaderboard").status == 0
    page.goto(Path("leaderboard.html").resolve().as_uri())
    return page


def ranking(page):  # noqa: F811
    rows = page.locator(".ranking tbody tr").all()
    return [
        tuple(row.locator(part).inner_text().split(" (")[0] for part in (".rank", "th", "b"))
        for row in rows
    ]


def test_the_slider_reorders_the_ranking_from_the_keyboard(results, page):  # noqa: F811
    opened(page)
    assert [(rank, score) for rank, _, score in ranking(page)] == [
        ("1", "0.0%"),
        ("2", "50.0%"),
        ("2", "50.0%"),
    ]
    line = page.locator(".course").get_attribute("d")
    slider = page.get_by_role("slider", name="Weights")
    slider.press("ArrowRight")
    assert ranking(page)[1:] == [("2", HOSTILE, "45.0%"), ("3", "ollama:eager", "55.0%")]
    assert slider.get_attribute("aria-valuetext") == "55% confabulation, 45% non-response"
    assert page.locator(".course").get_attribute("d") != line
    slider.press("Home")
    assert ranking(page)[2] == ("3", HOSTILE, "100.0%")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_cost_of_a_miss_reorders_detectors(page):  # noqa: F811
    benchmark("evaluate", "faithbench", "--data", faithbench())
    opened(page)
    assert [score for _, _, score in ranking(page)] == ["50.0", "50.0", "116.7", "120.0"]
    page.get_by_role("slider", name="Cost of a miss").press("End")
    assert [score for _, _, score in ranking(page)] == ["333.3", "333.3", "683.3", "800.0"]


def test_the_fragment_shows_change_and_keeps_names_as_text(results):
    fragment = leaderboard_html(Path("results"))
    assert "▼ 50.0" in fragment
    assert "2001-02-03 04:05" in fragment
    assert "&lt;img src=x" in fragment
    assert not any(tag in fragment for tag in ("<img", "<script", "<style"))


def test_only_what_was_run_is_shown():
    assert "No results yet" in leaderboard_html(Path("results"))
    benchmark("evaluate", "faithbench", "--data", faithbench())
    Path("results/faithbench/notes.json").write_text("{}")
    fragment = leaderboard_html(Path("results").resolve())
    assert "Left out: faithbench/notes.json is not a saved result" in fragment
    assert ("FaithBench" in fragment, "Confabulation" in fragment) == (True, False)


def test_a_run_that_mostly_failed_gets_no_rank(server):
    server.script = ["In 1921."]
    ask("ollama:steady")
    perfect = {"page 0.": "In 1921.", "page 1.": DECLINE}
    server.script = lambda request: next(
        (reply for mark, reply in perfect.items() if mark in request.prompt), Failure(400)
    )
    ask("ollama:flaky")
    fragment = leaderboard_html(Path("results"))
    assert re.findall(r'data-rank="(.)"|"row">(\S+)', fragment) == [
        *(("1", ""), ("", "ollama:steady")),
        *(("–", ""), ("", "ollama:flaky")),
    ]
