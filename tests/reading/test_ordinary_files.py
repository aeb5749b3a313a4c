"""Every format, saved as people save it, reads as the clean file does or names the cause."""

import json
import re

import pytest
import samples
from readings import FORMATS

import sayso

WAYS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"{text}\n \n\n".encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
}
TABLES = [name for name in FORMATS if name.endswith(".csv")]
TABLE_WAYS = {
    "title": lambda text: f"Café survey, 2024\n\n{text}",
    "semicolons": lambda text: re.sub(r'("[^"]*")|,', lambda found: found[1] or ";", text),
    "named separator": lambda text: f"sep=,\n{text}",
    "capitals": lambda text: re.sub(r"\A.*", lambda header: header[0].upper(), text),
    "empty rows": lambda text: text.replace("\n", "\n\n") + ",,,\n",
}
WITH_SYNTAX = [
    *("sayso.toml", "own.toml", "benchmark.toml", "prompts.toml", "pyproject.toml", "Pipfile"),
    *("uv.toml", "uv.lock", "Pipfile.lock", "Cargo.toml", "libs.versions.toml", "package.json"),
    *("cases.jsonl", "a.ipynb", "refs.json", "questions.json", "questions.jsonl"),
    *("openai-chat-5.log", "openai-chat-6.log"),
]
PASTED = {
    "curly quote": lambda text: re.sub(r'"([\w./:-]+)"', r"“\1”", text, count=1),
    "non-breaking space": lambda text: re.sub(r'(?m)(^\S+ =|":) ', "\\1\xa0", text, count=1),
}


@pytest.fixture
def read(tmp_path):
    def read(name, content, folder="Mes données (2)"):
        path = tmp_path / folder / name
        (path.parent / ".git").mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return FORMATS[name][1](path)

    return read


@pytest.mark.parametrize("name", FORMATS)
def test_encodings_line_ends_and_paths_change_nothing(read, name):
    text = FORMATS[name][0]
    clean = read(name, text, "clean")
    assert clean
    is_western = not re.search("[→✅]", text) and name != "citing.md"  # That one is below.
    ways = {way: save for way, save in WAYS.items() if is_western or way != "Windows-1252"}
    assert {way: read(name, save(text)) for way, save in ways.items()} == dict.fromkeys(ways, clean)


def test_english_in_windows_1252_with_one_accented_name(read):
    text = FORMATS["citing.md"][0]
    assert read("citing.md", text.encode("cp1252")) == read("citing.md", text, "clean")


@pytest.mark.parametrize("way", TABLE_WAYS)
@pytest.mark.parametrize("name", TABLES)
def test_tables_as_spreadsheets_save_them(read, name, way):
    text = FORMATS[name][0]
    assert read(name, TABLE_WAYS[way](text)) == read(name, text, "clean")


@pytest.mark.parametrize("cause", PASTED)
@pytest.mark.parametrize("name", WITH_SYNTAX)
def test_a_pasted_character_that_breaks_the_syntax_is_named(read, name, cause):
    try:
        said = str(read(name, PASTED[cause](FORMATS[name][0])))
    except sayso.InputError as error:
        said = str(error)
    assert cause in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('# “A” note\nfail-on = "high”\n', "line 2, column 16 has a curly quote"),
        ("fail–on = 'high'", "column 5 has a dash"),
        ("```toml\nstrict = true\n```", "line 1, column 1 has a Markdown fence"),
        ('exclude = ["“a”", b]', "Invalid value"),
    ],
)
def test_only_the_character_at_fault_is_blamed(read, text, message):
    with pytest.raises(sayso.InputError, match=message):
        read("sayso.toml", text)


@pytest.mark.parametrize(
    ("name", "plain", "pasted"),
    [
        ("refs.nbib", "- ", "– "),
        ("refs.ris", "  - ", "\xa0 – "),
        ("claude-code-0.log", "1 failed, 8", "1\xa0failed,\xa08"),
        ("openai-chat-5.log", '"assistant"', '"Assistant"'),
        ("sayso.toml", 'fail-on = "high"', 'Fail-On = "HIGH"'),
        ("sayso.toml", "[weights]\nhigh", "[Weights]\nHigh"),
        ("cases.jsonl", '"response"', '"Response"'),
        ("cases.jsonl", '"title"', '"Title"'),
        ("benchmark.toml", "results", "Results"),
        ("own.toml", "common_words", "Common-Words"),
    ],
)
def test_other_letter_case_and_punctuation(read, name, plain, pasted):
    text = FORMATS[name][0]
    assert plain in text
    assert read(name, text.replace(plain, pasted)) == read(name, text, "clean")


def lines_at_fault(answer, source):
    with sayso.Checker(detector="fast") as checker:
        report = checker.check(sayso.Case(response=answer, sources=[source]))
    return [finding.location.line for finding in report.findings]


@pytest.mark.parametrize(
    "table",
    [
        "Item,Date,Length\nFence,44258,12 m\nRoof,44298,8 m\n",
        "Item,Date,Length\n,,(m)\nFence,2021-03-03,12\nRoof,2021-04-12,8\n",
        "Item,Date,Length\nUnit,,m\nFence,2021-03-03,12\nRoof,2021-04-12,8\n",
        "Item,Date,Length\nFence,2021-03-03,12 m\nRoof,2021-04-12,8 m\nTotal,,20 m\n",
        "Item,Date,Length\nFence,2021-03-03,12 m\nRoof,2021-04-12,8 m\nTotal,20 m\n",
    ],
    ids=["serial dates", "unit row", "named unit row", "total row", "short total row"],
)
def test_what_a_spreadsheet_does_to_a_source(table):
    right = "The date of the fence is 3 March 2021.\nThe length of the fence is 12 m.\n"
    wrong = "The date of the roof is 9 June 2020.\nThe length of the fence is 12 km.\n"
    assert lines_at_fault(right + wrong, table) == [3, 4]


def test_a_number_under_a_heading_for_dates_stays_a_number_too():
    table = "Meter,Start,End\nGas,44258,44298\nWater,120,150\n"
    assert lines_at_fault("The gas meter has a start of 44258.", table) == []


def test_a_source_may_have_fields_of_its_own_but_no_mistyped_one(read):
    def case(**source):
        return read("cases.jsonl", json.dumps({**samples.CASE, "sources": ["A.", source]}))[0]

    with pytest.raises(sayso.InputError, match=r"`txet` in `sources\[1\]`; did you mean `text`"):
        case(txet="A roof.")
    own = {"next": 2, "uri": "a", "doc": 1, "uid": 3, "author": "B", "score": 0.5}
    assert case(text="A roof.", **own).sources[1] == sayso.Source(text="A roof.")
