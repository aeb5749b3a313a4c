"""The assertions, asyncio, notebooks and OpenTelemetry."""

import asyncio
import json
import subprocess
import sys
import threading

import psutil
import pytest
from browser import browser, page
from citation_fixtures import BUOYS, TITLE, listed
from optional_dependencies import require

import sayso
from sayso import testing

__all__ = ["browser", "page"]

SOURCE = "The new roof cost $4,000 and was paid for by a county grant."
CITED = "Buoys drift [1]." + listed(
    f"Núñez A, van der Berg JP, Müller K. {TITLE}. 2019. PMID: 1001"
)


@pytest.fixture
def checker():
    with sayso.Checker(detector="fast") as checker:
        yield checker


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=120)
    return done.stdout + done.stderr


def test_assertions_that_hold(checker):
    report = testing.assert_grounded("The new roof cost $4,000.", SOURCE, checker=checker)
    assert testing.assert_approved(report) is report
    assert testing.assert_code_valid("print(1)", language="python", checker=checker).code.lines == 1
    assert testing.assert_code_valid("total = 1 + 2", language="python", checker=checker).ok
    work = sayso.Source(**BUOYS)
    assert testing.assert_references_valid(CITED, [work], checker=checker).citations


def test_assertions_that_fail(checker, registry):
    def failure(assertion, *arguments):
        with pytest.raises(AssertionError) as raised:
            assertion(*arguments, checker=checker)
        return str(raised.value)

    assert "No claim was checked" in failure(testing.assert_grounded, "The roof is red.", [])
    assert "abstains" in failure(testing.assert_grounded, "I don't know.", [SOURCE])
    assert "No claim" in failure(testing.assert_grounded, "```python\nprint(1)\n```", [SOURCE])
    assert failure(testing.assert_grounded, "", [SOURCE]) == "The answer is empty."
    assert "does not check Ruby" in failure(testing.assert_code_valid, "```ruby\nputs 1\n```")
    assert "No reference was confirmed" in failure(testing.assert_references_valid, CITED)
    assert "No claim was checked" in failure(
        testing.assert_grounded, CITED, [sayso.Source(**BUOYS)]
    )
    told = failure(testing.assert_code_valid, "```python\ndef f(shape):\n    shape.radius\n```")
    assert told.startswith("Not checked, which is not a pass. Unverified: nothing was confirmed.")
    assert "Annotate the variable" in told
    assert told.endswith("0 of 1 use could be checked.")
    with pytest.raises(AssertionError, match="Not checked, which is not a pass"):
        testing.assert_approved(checker.check(sayso.Case(response="Hello.")))
    registry.fail(500)
    assert failure(testing.assert_code_valid, "`pip install example-x`").startswith("Incomplete")


def test_a_failure_as_pytest_shows_it(write, monkeypatch):
    monkeypatch.setenv("SAYSO_DETECTOR", "fast")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    call = f"assert_grounded('The new roof cost $9,000.', [{SOURCE!r}])"
    write("test_a.py", f"from sayso.testing import assert_grounded\ndef test_a():\n    {call}")
    shown = python("-m", "pytest", "test_a.py")
    assert f">       {call}" in shown
    assert "the sources say $4,000, not $9,000" in shown
    assert "testing.py" not in shown


def test_acheck_in_one_call():
    call = "sayso.acheck('`pip install example-absent`', id=7)"
    report = json.loads(
        python("-c", f"import asyncio, sayso; print(asyncio.run({call}).to_json())")
    )
    assert (report["case_id"], report["findings"][0]["rule"]) == ("7", "non-existent-package")


def test_acheck_leaves_the_loop_free_and_survives_cancelling(registry):
    asked, released = threading.Event(), threading.Event()

    def stall(handler):
        asked.set()
        released.wait(60)
        handler._answer(registry)

    registry.fail(stall, "example-tides", times=1)
    slow = sayso.Case(response="import example_tides\nexample_tides.nope()", language="python")
    others = set(psutil.Process().children())

    async def main():
        with sayso.Checker() as checker:
            task = asyncio.create_task(checker.acheck(slow))
            assert await asyncio.to_thread(asked.wait, 60)  # The loop runs while the check waits.
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            report = await checker.acheck(sayso.Case(response="`pip install example-absent`"))
            assert [each.rule for each in report.findings] == ["non-existent-package"]
            with pytest.raises(sayso.InputError):
                await checker.acheck(sayso.Case())
        released.set()

    asyncio.run(main())  # This waits for the cancelled check, which outlives its checker.
    assert set(psutil.Process().children()) <= others


def shown_by_ipython(report):
    require("IPython")
    from IPython.core.formatters import DisplayFormatter

    return DisplayFormatter().format(report)[0]["text/html"]


def test_a_report_in_a_notebook(checker, page):
    code = "import math\nmath.nope('<img src=x onerror=alert(1)>')"
    html = shown_by_ipython(checker.check(sayso.Case(response=code, language="python")))
    host = '<h2>Notes</h2><p class="card row badge">Text <code>x</code></p><pre>y</pre>'
    styles = """[...document.querySelectorAll('html, body, #host, #host *')].map(each => {
        const style = getComputedStyle(each);
        return [...style].filter(name => !/size$|height|origin/.test(name))
            .map(name => name + style.getPropertyValue(name)).join() })"""
    page.set_content(f'<!doctype html><div id="host">{host}</div><div id="output"></div>')
    before = page.evaluate(styles)
    page.evaluate("html => { output.innerHTML = html }", html)
    assert page.evaluate(styles) == before
    assert "math.nope does not exist" in page.inner_text(".finding")
    assert "<img src=x" in page.inner_text(".finding pre")
    colours = "each => [getComputedStyle(each).color, getComputedStyle(each).backgroundColor]"
    seen = []
    for is_light in ("true", "false"):
        page.evaluate("value => { document.body.dataset.jpThemeLight = value }", is_light)
        ink, paper = page.locator(".finding").evaluate(colours)
        seen.append(sum(json.loads(f"[{ink[4:-1]}]")) - sum(json.loads(f"[{paper[4:-1]}]")))
    assert seen[0] < -500 < 500 < seen[1]


def test_a_notebook_does_not_show_an_empty_check_as_approved(checker):
    html = shown_by_ipython(checker.check(sayso.Case(response="Hello.")))
    assert "Nothing was checked" in html
    assert "Approved" not in html


TRACED = """
import asyncio, contextlib, json, sys
import sayso

checker = sayso.Checker(detector="fast")
case = sayso.Case(
    id="private", response="The private roof cost $9,000.", sources=["The private roof cost $4."]
)
checker.check(case)
assert not any(name.startswith(("opentelemetry", "sayso.integrations")) for name in sys.modules)

from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

checker.check(case)  # The API is loaded, and nothing is configured.
exporter, provider = InMemorySpanExporter(), TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(exporter))
trace.set_tracer_provider(provider)
with trace.get_tracer("host").start_as_current_span("request"):
    asyncio.run(checker.acheck(case))
with contextlib.suppress(sayso.InputError):
    checker.check(sayso.Case(files={"../private.py": "x = 1"}))
print(json.dumps([json.loads(span.to_json()) for span in exporter.get_finished_spans()]))
"""


def test_spans():
    require("opentelemetry.sdk")
    printed = python("-c", TRACED)  # A provider is set once for a whole process.
    assert "private" not in printed
    assert "roof" not in printed
    code, grounding, check, request, _, refused = json.loads(printed)
    names = [span["name"] for span in (code, grounding, check)]
    assert names == ["sayso.code", "sayso.grounding", "sayso.check"]
    assert grounding["parent_id"] == check["context"]["span_id"]
    assert check["parent_id"] == request["context"]["span_id"]
    assert check["attributes"]["sayso.decision"] == "human_review_required"
    assert check["attributes"]["sayso.rules"] == ["changed-number"]
    counts = ("claims.confirmed", "claims.refuted", "claims.unknown", "unverified")
    assert [check["attributes"][f"sayso.{name}"] for name in counts] == [0, 1, 0, 0]
    assert refused["status"]["status_code"] == "ERROR"
    assert refused["attributes"]["error.type"] == "InputError"
