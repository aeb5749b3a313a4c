"""One case for each kind of fault that benchmarks/fuzz.py has found.

Nothing is timed. Each long input is of a size that would take minutes in quadratic time.
"""

import io
import zipfile

import pytest
from readings import FORMATS

import sayso
from sayso.agents.claims import claims_of
from sayso.agents.events import AgentMessage, LogOrigin
from sayso.grounding.claims import LONGEST, read_answer
from sayso.grounding.llm_judge_prompt import read_statements, read_summary_opinion
from sayso.grounding.sources import read_sources

LONG = 200_000


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return FORMATS[name][1](tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("name", "after", "head", "fragment", "tail"),
    [
        ("answer.md", "", "a", "~~~", "\n\n"),
        ("App.vue", "</script>\n", "", "<script>\n", ""),
        ("App.vue", "</script>\n", "", "<script \n", ""),
        ("setup.sh", "| tee log; ", "GOPRIVATE=", "a", " "),
        ("Dockerfile", "ENV A=b\n", 'CMD ["a', '\\"', "\n"),
        ("setup.cfg", "[metadata]\n", "a", " ", "b = c\n"),
        ("build.gradle", "Café\n", "", '\\"', "\n"),
        ("tsconfig.json", "},}\n", "", "/* ", ""),
        ("citing.md", "Ex J Care", "", "]", ""),
        ("refs.bib", "2019,\n", "note = ", "a", " b,\n"),
        ("bun.lock", "  },\n", "", "\n", ""),
        (".npmrc", "Café\n", "a=b", " ", "c\n"),
        ("page.html", "</table>\n", "", "<a ", ""),
        ("page.html", "</table>\n", "", "<!--", ""),
        ("page.html", "</p>\n", "", "<![x]>", ""),
        ("issue.md", "-->\n", "# a", " ", "b\n"),
        ("issue.md", "-->\n", "", "<!--", "\n"),
        ("citing.md", "", "```\n", "a", "\n```\n"),
        ("citing.md", "", "", "and so on\n", "\n"),
        ("marker-text-16.log", "\n\n", "[READ] a", " ", "b\n"),
    ],
)
def test_a_long_repetition_is_passed_over(read, name, after, head, fragment, tail):
    text = FORMATS[name][0]
    at = text.index(after) + len(after)
    repeated = head + fragment * (LONG // len(fragment)) + tail
    assert read(name, text[:at] + repeated + text[at:]) == read(name, text)


def test_macros_that_double_one_another(read):
    text = FORMATS["refs.bib"][0]
    doubling = "@string{a={a}}\n" + "@string{a=a#a}\n" * 30
    assert read("refs.bib", doubling + text) == read("refs.bib", text)


@pytest.mark.parametrize(
    ("name", "head", "fragment"),
    [
        ("setup.sh", "", "cat <<A; pip install tides\n"),
        ("Gemfile", "", "gem 'a';"),
        ("setup.cfg", "[options]\ninstall_requires = ", "a;"),
        ("answer.md", "", "```xml\n<plugin><artifactId>a</artifactId></plugin>\n```\n"),
    ],
)
def test_thousands_of_dependencies_are_all_read(read, name, head, fragment):
    assert len(read(name, head + fragment * 3000)) == 3000


def test_open_tables_in_a_broken_manifest(read):
    [message] = read("Cargo.toml", "a " + "= { b" * (LONG // 5) + "}")
    assert message.startswith("invalid TOML")


def test_open_brackets_in_yaml(read):
    assert read(".gitlab-ci.yml", "[" * LONG + "\nrun: pip install tides") == [
        ("tides", "", "index")
    ]
    assert read("pnpm-workspace.yaml", "[" * LONG) == read("pnpm-workspace.yaml", "")


def test_versions_that_are_too_long_to_compare(read):
    version = "3." + "9" * 5000
    config = f"[options]\npython_requires = >={version}\ninstall_requires = a"
    assert read("setup.cfg", config) == [("a", "", "index")]
    assert read("requirements.txt", f"a=={version}")[0].endswith("is not a valid requirement")


def test_half_a_character_in_a_json_source():
    case = sayso.Case(response="The roof cost $5.", sources=['{"roof\\ud83d": "\\ud83d $4"}'])
    with sayso.Checker(detector="fast") as checker:
        assert "roof?: ? $4" in checker.check(case).to_json()


def test_a_go_path_of_nothing_but_major_versions(read):
    path = "example.net" + "/v2" * 9
    assert read("main.go", f'import "{path}"') == [(path, "")]


def test_an_empty_table(read):
    assert read("questions.csv", "") == []


def test_long_requirements_and_ranges(read):
    [message] = read("requirements.txt", f"a @ {'/' * LONG} b")
    assert message.endswith("is not a valid requirement")
    assert read(".nvmrc", "1" * LONG) == read(".nvmrc", "")


@pytest.mark.parametrize("fragment", ["//\n", "{", '{"'])
def test_what_only_opens_like_a_bibliography(read, fragment):
    assert read("refs.json", fragment * 10_000) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a" + ".a" * LONG + " = 1", "nested too deeply"),
        ("weights = " + ("{a" + ".a" * 150 + " = ") * 20 + "1" + "}" * 20, "unknown field `a`"),
        ("memory = " + "9" * 5000, "not valid TOML"),
    ],
    ids=["long key", "deep tables", "long number"],
)
def test_toml_beyond_all_use_is_refused(read, text, message):
    with pytest.raises(sayso.InputError, match=message):
        read("sayso.toml", text)


def test_a_word_document_with_a_damaged_index(tmp_path):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
    data = bytearray(file.getvalue())
    data[-3] = 0x7F  # Where the index starts.
    (tmp_path / "a.docx").write_bytes(data)
    with pytest.raises(sayso.InputError, match="damaged Word document"):
        read_sources([tmp_path / "a.docx"])


def test_a_report_that_repeats_itself(read):
    log = "EXEC: pytest\nExit Code: 1\n\n" + "All tests pass. " * 1500
    assert read("marker-text-16.log", log)[2].count("contradicted") == 1500
    claims = claims_of(AgentMessage(1, "Done.\n```\na\n```\n" * 3000 + "~" * LONG, LogOrigin()))
    assert [claim.block for claim in claims] == ["a"] * 3000


def test_a_text_that_breaks_off_at_a_heading():
    assert [claim.text for claim in claims_of(AgentMessage(1, "It works.\n## ", LogOrigin()))] == [
        "It works."
    ]
    assert read_answer("References\n## ").claims == ()


def test_a_very_long_row_is_cut_into_claims():
    claims = read_answer("| Cost |\n|---|\n| " + "roof 12, " * 2000).claims
    assert max(len(claim.text) for claim in claims) <= LONGEST


def test_a_judge_that_repeats_itself_or_splits_a_character():
    assert read_summary_opinion("\n" * LONG + "Well.\n" + "benign.\n" * 20_000).level == "benign"
    assert read_statements('{"a":' * LONG, 1) == [None]
    [reading] = read_statements('{"level": "benign", "quote": "A\\ud83d"}', 1)
    assert reading.quote == "A\ufffd"


def test_an_escape_for_half_a_surrogate_pair_can_be_reported():
    code = 'from setuptools import setup\nsetup(install_requires=["\\ud800"])\n'
    with sayso.Checker(offline=True) as checker:
        report = checker.check(sayso.Case(files={"setup.py": code}))
    assert "is not a valid requirement" in report.to_json()
