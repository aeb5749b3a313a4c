"""Documentation and certain repairs for JavaScript."""

import pytest

import sayso
from sayso.repair.documentation import apis_at_fault, documentation_for
from sayso.repair.fixing import repair

TIDES = "import { Station } from 'example-tides';\n"


@pytest.fixture
def checker(shared, npm):
    return shared[1]


def test_declarations_are_documented(checker):
    page = documentation_for(checker, "npm:example-tides#connect")
    assert (page.product, page.deprecation) == ("example-tides 3.0.0", "Use open instead.")
    assert page.signatures == ("function connect(name: string): Station",)
    members = {
        x.name: x.signature for x in documentation_for(checker, "npm:example-tides#Buoy").members
    }
    assert (members["drift"], members["close"]) == ("drift(): number", "close(): void")
    assert (
        documentation_for(checker, "npm:example-tides@1#Station.read").product
        == "example-tides 1.2.0"
    )
    assert "readFile" in documentation_for(checker, "node:fs#readFile").signatures[0]


def test_a_missing_member_has_its_history_and_neighbours(checker):
    assert (
        documentation_for(checker, "npm:example-tides#Station.poll").history.present_in == "1.2.0"
    )
    page = documentation_for(checker, "npm:example-tides#Station.reads")
    assert (page.status, page.nearby[0].name) == ("absent", "npm:example-tides#Station.read")
    assert documentation_for(checker, "npm:example-absent").status == "absent"
    assert documentation_for(checker, "npm:example-knots#tie").status == "unknown"


def test_a_finding_names_what_to_document(checker):
    case = sayso.Case(files={"a.js": TIDES + "new Station().poll();\n"})
    assert list(apis_at_fault(checker, case).values()) == ["npm:example-tides#Station.poll"]


@pytest.mark.parametrize(
    ("name", "before", "added", "after"),
    [
        ("a.js", TIDES, "import { connect } from 'example-tides';\n", "connect(Station.name);\n"),
        ("a.cjs", '"use strict";\n', 'const fs = require("node:fs");\n', "fs.existsSync('a');\n"),
        (
            "a.md",
            "- Run:\n\n  ```js\n  import os from 'node:os'\n",
            "  import path from 'node:path'\n",
            "  console.log(path.join(os.tmpdir(), 'a'))\n  ```\n",
        ),
    ],
)
def test_a_missing_import_is_added(checker, name, before, added, after):
    result = repair(checker, sayso.Case(files={name: before + after}), name)
    assert result.text == before + added + after
