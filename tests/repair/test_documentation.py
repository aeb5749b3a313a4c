"""`sayso docs`, and the function behind it."""

import pytest
from command import run

import sayso
from sayso.repair.documentation import documentation_for


def test_a_function_has_its_signature_description_and_examples(checker):
    page = documentation_for(checker, "example_almanac.height")
    assert (page.status, page.kind, page.product) == ("found", "function", "example-almanac 2.0")
    assert page.signatures == (
        "height(port: str, datum: str='chart', *, feet: bool=False) -> float",
    )
    assert page.description == "The height of the tide. It is in metres."
    assert page.examples == '>>> height("Brest")\n4.2'


def test_modules_and_classes_list_their_public_members(checker):
    table = documentation_for(checker, "example_almanac.Table")
    assert table.signatures == ("Table(port, metric=None)",)
    assert [(m.name, m.kind) for m in table.members] == [("rows", "method"), ("size", "property")]
    assert table.members[1].summary == "How many rows there are."
    members = {
        each.name: each.kind for each in documentation_for(checker, "example_almanac").members
    }
    assert (members["tables"], members["Table"]) == ("module", "class")
    assert "warnings" not in members


@pytest.mark.parametrize(
    ("name", "removed_in", "nearest"),
    [
        ("example_almanac.altitude", "2.0", "example_almanac.height"),
        ("example_almanac.Table.entries", "2.0", "example_almanac.Table.rows"),
        ("example_almanac.Chart", "2.0", "example_almanac.tables.Chart"),
        ("example_almanac.forecasts", None, "example_almanac.forecast"),
        ("example_almanac.DATUM", "2.0", "example_almanac.CHART_DATUM"),
        ("json.parse", None, "json.loads"),
        ("unittest.TestCase.assertEquals", "3.12", "unittest.TestCase.assertEqual"),
    ],
)
def test_a_missing_name_says_when_it_was_removed(checker, name, removed_in, nearest):
    page = documentation_for(checker, name)
    assert (page.status, page.nearby[0].name) == ("absent", nearest)
    assert (page.history and page.history.removed_in) == removed_in


def test_a_deprecated_name_says_so(checker):
    assert documentation_for(checker, "example_almanac.slack").deprecation == "Use `ebb` instead."


def test_the_version_comes_from_the_name_or_else_the_project(checker):
    project = sayso.Case(context={"requirements.txt": "example-almanac==1.1"})
    assert documentation_for(checker, "example_almanac.altitude", project).status == "found"
    assert documentation_for(checker, "example_almanac.altitude@2.0", project).status == "absent"
    assert documentation_for(checker, "example_almanac.height@1").product == "example-almanac 1.1"
    with pytest.raises(sayso.InputError, match="7"):
        documentation_for(checker, "example_almanac.height@7.0.0")


def test_the_standard_library(checker):
    assert "JSON document" in documentation_for(checker, "json.loads").description
    assert "square root" in documentation_for(checker, "math.sqrt").description
    assert documentation_for(checker, "str.split").name == "builtins.str.split"
    early = documentation_for(checker, "itertools.batched@3.11")
    assert (early.status, early.history.added_in) == ("absent", "3.12")


def test_a_package_that_does_not_exist(checker):
    page = documentation_for(checker, "example_absent.thing")
    assert (page.status, page.product) == ("absent", None)


def test_the_command(almanac, write):
    done = run("docs", "example_almanac.Table.rows")
    assert (done.status, done.out.splitlines()[2]) == (0, "rows(limit=None)")
    assert "oldest first" in done.out
    assert "\x1b" not in done.out
    assert run("docs", "example_almanac.altitude").status == 1
    write("requirements.txt", "example-almanac==1.1\n")
    page = run("docs", "example_almanac.altitude", "--format", "json").report
    assert (page["schema"], page["product"]) == (1, "example-almanac 1.1")
    assert "is not a name" in run("docs", "os; import sys").refusal()


def test_an_outage_is_not_an_absence(almanac, tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_HOME", str(tmp_path / "empty"))
    done = run("docs", "example_almanac.height", "--offline")
    assert (done.status, done.out) == (3, "")
    assert "offline" in done.err


def test_the_projects_own_modules_are_read_and_never_looked_up(almanac, write):
    write("src/harbour/__init__.py", "")
    write("src/harbour/docks.py", 'def moor(ship):\n    """Ties it up."""\nraise SystemExit(9)\n')
    done = run("docs", "harbour.docks.moor")
    assert (done.status, done.out.split("\n")[2::2]) == (0, ["moor(ship)", "Ties it up."])
    assert not almanac.asked_about("harbour")
