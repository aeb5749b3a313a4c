"""Renaming a confirmed member gives a finding or a listed unknown, and never silence."""

import inspect
import shlex
import textwrap
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

import sayso
from sayso.core.claims import Confirmed

USES_PACKAGES = """\
import example_native
import example_tides as tides
from example_tides import Gauge, gauge, generated, lazy

class Mine(Gauge):
    def report(self, table: tides.Table):
        return self.read(unit="ft"), self.name, table.join(table).join

meter = gauge.nearest()
print(meter.send("m"), gauge.current.unwrap, gauge.Readings(a=1).count(), generated.Codes.OK)
print(f"{tides.height.__name__} {tides.metres(3)}", lazy.Chart, example_native.tools)
"""
FILES = {
    "packages.py": USES_PACKAGES,
    "answer.md": f"Like so:\n\n```python\n{USES_PACKAGES}```\n",
    "lexer.py": inspect.getsource(shlex),
    "wrapper.py": inspect.getsource(textwrap),
}


@cache
def confirmed_members(checker, name):
    claims = checker.explain(sayso.Case(files={name: FILES[name]})).claims
    return [c.location for c in claims if c.kind == "member" and isinstance(c.result, Confirmed)]


@settings(max_examples=60)
@given(st.sampled_from(sorted(FILES)), st.sampled_from(["invented", "_invented", "Inv"]), st.data())
def test_a_renamed_member_is_never_silent(checker, name, invented, data):
    at = data.draw(st.sampled_from(confirmed_members(checker, name)))
    lines = FILES[name].split("\n")
    lines[at.line - 1] = at.snippet[: at.column - 1] + invented + at.snippet[at.end_column - 1 :]
    report = checker.check(sayso.Case(files={name: "\n".join(lines)}))
    places = [each.location for each in report.findings if each.severity not in ("low", "info")]
    places += [place for entry in report.unchecked for place in entry.locations]
    assert (at.line, at.column) in {(place.line, place.column) for place in places}
