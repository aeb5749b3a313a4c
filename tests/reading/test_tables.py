"""Sources, bibliographies and benchmark items share one reader of delimited text."""

import csv
import io

import pytest

from sayso.benchmarks.rows import read_rows
from sayso.citations.formats import read_bibliography
from sayso.core.errors import InputError
from sayso.grounding.records import records_of

ROWS = [
    ["Title", "PMID", "Cost, net"],
    ["Tides; a survey", "101", "1,5"],
    ['The "spring" tide | notes', "102", "2,5"],
]
TITLES = [row[0] for row in ROWS[1:]]


def written(delimiter, above="", **options):
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter, **options).writerows(ROWS)
    return above + table.getvalue()


FORMS = {
    "comma": written(","),
    "semicolon": written(";"),
    "tab": written("\t"),
    "bar": written("|"),
    "quoted": written(";", quoting=csv.QUOTE_ALL),
    "title with another delimiter": written(";", "Survey, 2024\n\n"),
    "named delimiter": written(";", "sep=;\n"),
    "space before a quote": written(",", quoting=csv.QUOTE_ALL).replace('","', '", "'),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_reader_finds_the_same_cells(tmp_path, form):
    text = FORMS[form]
    (path := tmp_path / "a.csv").write_bytes(text.encode())
    expected = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
    records = [{field.name: field.value for field in each.fields} for each in records_of(text)]
    assert records[-2:] == expected
    assert [each.record.titles[0] for each in read_bibliography(text, "a.csv")] == TITLES
    assert [row["title"] for _, row in read_rows(path, ["title"])] == TITLES


def test_a_single_column_keeps_its_semicolons(tmp_path):
    (path := tmp_path / "a.csv").write_text("Notes\n\ntext\nShut; gone.\nOpen; here.\n")
    rows = [row for _, row in read_rows(path, ["text"])]
    assert rows == [{"text": "Shut; gone."}, {"text": "Open; here."}]


def test_an_open_quote_is_reported_with_its_line(tmp_path):
    (path := tmp_path / "a.csv").write_text('id,text\na,Shut.\nb,"Open."x\n')
    with pytest.raises(InputError, match=r"a\.csv, line 3: "):
        list(read_rows(path, ["text"]))
