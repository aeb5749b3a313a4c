"""JavaScript in answers."""

import pytest

pytestmark = pytest.mark.registry

OPEN = "import { open } from 'example-tides';\nconst station = open('Hull');"


def block(code, tag="js"):
    return f"```{tag}\n{code}\n```\n"


@pytest.mark.parametrize(
    "answer",
    [
        block(f"{OPEN}\nstation.measure();"),
        block(f"{OPEN}\nstation.measure();", ""),
        block(f"{OPEN}\nconst n: number = station.measure();"),
        block(f"{OPEN}\nexport const A = () => <p>{{station.measure()}}</p>;", "typescript"),
        block(OPEN) + "Then:\n" + block("station.measure();"),
        block(f"<script setup>\n{OPEN}\nstation.measure();\n</script>", "vue"),
        block(f"// @ts-nocheck\n{OPEN}\n// @ts-ignore\nstation.measure();", "ts"),
        block(f"{OPEN}\n- station.close(1, 2);\n+ station.measure();"),
        block(f"{OPEN}\n-station.close(1, 2);\n+station.measure();", "diff"),
        f"Install it:\n\nbash\nnpm i example-tides\njavascript\n{OPEN}\nstation.measure();",
        "1. Do this:\n\n"
        + "".join(f"   {line}\n" for line in block(f"{OPEN}\nstation.measure();").split("\n")),
        block(f"{OPEN}\nstation.measure();").replace("\n", "\r\n"),
        f"{OPEN}\nstation.measure();",
        f"Here it is.\n\n-----\n{OPEN}\n\nstation.measure();\n-----\n\nThat is all of it.",
        f"{OPEN}\nstation.measure();\n\nThat is all of it.",
    ],
)
def test_a_fault_is_found_and_placed(check, marked, answer):
    report = check(answer)
    assert marked(report) == ["non-existent-api measure"]
    assert not report.unchecked


@pytest.mark.parametrize(
    "answer",
    [
        block("const user = await User.find(id);\nres.status(200).json(user);"),
        block("export function get(req: Request, res: Response) { res.status(200); }", "ts"),
        block(
            "import Button from '@/components/Button';\nimport a from './a';\n"
            "import b from '@utils/secret';"
        ),
        block("import thing from 'your-secret-package';"),
        block("const options = {\n  a: 1,\n  ...\n};"),
        block("async load() {\n  this.items = await this.fetch();\n}"),
        block(OPEN) + "In another file:\n" + block("const station = mine();\nstation.measure();"),
        block(f"{OPEN}\n// Wrong:\nstation.measure();\n\n// Correct:\nstation.read();"),
    ],
)
def test_an_excerpt_is_no_fault(flagged, answer):
    assert flagged(answer) == []


@pytest.mark.parametrize(
    "label", ["jsx\nCopy\nEdit\n", "javascript\nCopy code\n", "JavaScript\n\n", "javascript", ""]
)
def test_an_answer_copied_from_a_rendered_page(flagged, label):
    answer = f"Then measure it:\n\n{label}{OPEN}\nstation.measure();\nThat's it!"
    assert flagged(answer) == ["non-existent-api measure"]


def test_a_command_under_a_language_that_the_page_guessed(flagged):
    answer = "Install it:\n\ngo\nCopy\nnpm install example-absent\nThen run it."
    assert flagged(answer) == ["non-existent-package example-absent"]


def test_a_member_of_a_required_function(flagged):
    code = "const make = require('example-router');\nmake();\nmake.json();\nmake.yaml();"
    assert flagged(block(code)) == ["non-existent-api yaml"]


def test_the_default_of_a_commonjs_package_is_its_exports(flagged):
    code = "import knots from 'example-knots';\nknots.tie();\nknots.splice_all();"
    assert flagged(block(code)) == ["non-existent-api splice_all"]


def test_a_plugin_that_the_answer_installs(flagged):
    code = block(f"{OPEN}\nstation.moon();")
    assert flagged(code) == ["non-existent-api moon"]
    assert flagged(block("npm i example-tides-moon", "sh") + code) == []


def test_a_whole_block_that_does_not_parse(flagged):
    assert flagged(block("const a = [1, 2;\nconsole.log(a);")) == ["syntax-error ;"]


def test_an_answer_pins_its_own_release(flagged):
    code = block("import { legacy } from 'example-tides';\nlegacy();")
    assert flagged(code) == ["removed-api legacy"]
    assert flagged(block("npm i example-tides@1", "sh") + code) == []
    assert flagged(block('"dependencies": {\n  "example-tides": "^1.0.0"\n}', "json") + code) == []


def test_bare_code_with_its_language(flagged):
    assert flagged("let a: string[] = [];\na.append('b');", language="typescript") == [
        "foreign-api append"
    ]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.min.js", "'a'.strip()", "it is minified or bundled"),
        ("a.js", "// @flow\nconst a: ?string = null;", "sayso does not read them"),
        ("test/fixtures/a.js", "const = ;", "it may be wrong on purpose"),
    ],
)
def test_what_is_skipped_is_listed(check, marked, name, text, reason):
    report = check({name: text, "b.js": "console.log(1);"})
    assert (marked(report), [each.reason for each in report.unchecked]) == ([], [reason])


SCRIPT = "document.getElementByClass('a');"
PAGE = f"<html>\n<body>\n  <p>Hi</p><script>\n    {SCRIPT}\n  </script>\n</body>"


@pytest.mark.parametrize(
    "given", [block(PAGE, "html"), block(PAGE, ""), PAGE, {"web/index.html": PAGE}]
)
def test_the_scripts_of_a_page_are_checked_and_its_markup_is_listed(check, marked, given):
    report = check(given)
    assert marked(report) == ["non-existent-api getElementByClass"]
    assert "HTML code" in [each.what for each in report.unchecked]


@pytest.mark.parametrize(
    "page",
    [
        "<script src='chart.js'></script><script>new Chart(canvas); Plotly.newPlot();</script>",
        "<script src='seedrandom.js'></script><script>Math.seedrandom('a');</script>",
        "<script>const rows = [[${rows}]];</script>",
        f"<!-- <script>{SCRIPT}</script> -->",
        f"<script type='text/template'>{SCRIPT}</script>",
        "<script>const rows = {{ rows|tojson }};</script>",
        "<script type=importmap>{}</script><script type=module>import 'secret-lib';</script>",
    ],
)
def test_what_a_page_gets_from_elsewhere_is_not_faulted(check, page):
    report = check({"index.html": page})
    assert {each.severity for each in report.findings} <= {"low"}
    assert "other-language" in {each.code for each in report.unchecked}


def test_a_here_document_for_node_is_checked(check, marked):
    script = f"npm i example-tides\nnode <<'EOF'\n{OPEN}\nstation.measure();\nimport 'secret';\nEOF"
    assert marked(check(block(script, "bash"))) == ["non-existent-api measure"]
