"""A figure belongs to its own row of a table."""

import json

import pytest
from command import run
from fpdf import FPDF

ROWS = [
    ["Depot", "Manager", "Parcels", "Late 2023 (%)", "Late 2024 (%)", "Vans"],
    ["Ashby", "Okoro", "52,000", "9.4", "6.8", "12"],
    ["Brill", "Lindt", "26,000", "4.1", "3.5", "3"],
    ["Brill East", "Marsh", "17,500", "11.0", "12.3", "7"],
    ["Total", "", "95,500", "8.3", "7.1", "22"],
]
MARKDOWN = "\n".join(" | ".join(row) for row in [ROWS[0], ["---"] * 6, *ROWS[1:]])


def pdf():
    document = FPDF(orientation="landscape")
    document.set_font("Helvetica")
    document.add_page()
    with document.table() as table:
        for row in ROWS[:-1]:
            table.row(row)
    return bytes(document.output())


FILES = {
    "depots.md": MARKDOWN,
    "depots.csv": "\n".join(",".join(f'"{cell}"' for cell in row) for row in ROWS),
    "depots.tsv": "\n".join("\t".join(row) for row in ROWS),
    "depots.json": json.dumps([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]),
    "depots.html": "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in ROWS),
    "depots.txt": "\n".join(" ".join([row[0], *row[2:]]) for row in ROWS),
    "depots.pdf": pdf(),
}


@pytest.mark.parametrize("name", FILES)
def test_a_figure_from_another_row_fails_and_the_right_row_is_quoted(write, name):
    answer = "Ashby had 52,000 parcels.\n\nBrill had 52,000 parcels."
    options = "--source", write(name, FILES[name]), "--detector", "fast", "--format", "json"
    done = run("check", "-", *options, stdin=answer)
    (finding,) = done.report["findings"]
    assert (done.status, finding["location"]["line"]) == (1, 3)
    assert finding["message"] == "the sources say 26,000, not 52,000"
    assert all(cell in finding["evidence"][0] for cell in ("Brill", "26,000", "3.5"))


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ("- **Ashby:** fell from 4.1% to 3.5%", ["9.4%", "6.8%"]),
        ("Ashby had 26,000 parcels and Brill had 52,000.", ["52,000", "26,000"]),
        ("Brill East handled 26,000 parcels, the fewest of all.", ["17,500"]),
        ("There were about 52,000 parcels at Brill.", ["26,000"]),
        ("Lindt has 12 vans.", ["3"]),
        ("Ashby had 95,500 parcels.", ["52,000"]),
        ("| Depot | Parcels |\n|---|---|\n| Brill | 17,500 |", ["26,000"]),
    ],
)
def test_the_ways_to_give_a_row_a_figure(fast, answer, right):
    assert [f.suggestion for f in fast(answer, MARKDOWN).findings] == [f"Write {r}." for r in right]


@pytest.mark.parametrize(
    "answer",
    [
        "Ashby had 52,000 parcels and Brill had 26,000.",
        "Ashby and Brill had 52,000 and 26,000 parcels.",
        "Brill and Ashby had 26,000 and 52,000 parcels, respectively.",
        "Late parcels were 6.8% at Ashby, 3.5% at Brill and 12.3% at Brill East.",
        "With 26,000 parcels, Brill is behind Ashby, with 52,000.",
        "Brill had 26,000 parcels, against 52,000 at the largest depot.",
        "Brill had fewer parcels than Ashby's 52,000.",
        "Brill had fewer than the 52,000 parcels of the largest depot.",
        "Ashby had 26,000 more parcels than Brill.",
        "After Ashby, the biggest had 26,000 parcels.",
        "Ashby led by 26,000 parcels.",
        "Ashby had over 26,000 parcels.",
        "Ashby is the largest of 3 depots.",
        "Ashby had the most of the 95,500 parcels.",
        "Including Ashby, the company had 95,500 parcels.",
        "Ashby, Brill and Brill East had 95,500 parcels in all.",
        "Parcels ranged from 17,500 at Brill East to 52,000 at Ashby.",
    ],
)
def test_comparisons_totals_and_several_rows_are_not_refuted(fast, answer):
    assert "changed-number" not in [finding.rule for finding in fast(answer, MARKDOWN).findings]


def test_a_figure_that_the_prose_gives_too_is_not_refuted(fast):
    source = f"{MARKDOWN}\n\nBrill expects 52,000 parcels once its new hall opens."
    assert fast("Brill expects 52,000 parcels.", source).findings == ()


def test_an_everyday_word_is_not_the_row_of_that_name(fast):
    plans = "Plan,Price\nFree,$0\nTeam,$12\nBusiness,$30"
    assert not fast("The team plan has a price of $30.", plans).ok
    for answer in ("For your team, the price is $30.", "A small business can pay $12."):
        assert "changed-number" not in [finding.rule for finding in fast(answer, plans).findings]


def test_rows_named_by_a_year_or_by_two_columns(fast):
    years = "Year,Revenue\n2023,$170\n2024,$186"
    assert not fast("Revenue in 2024 was $170.", years).ok
    assert fast("Revenue rose from $170 to $186 in 2024.", years).ok
    seasons = "Region,Term,Sales\nNorth,Spring,410\nNorth,Autumn,530\nSouth,Spring,290"
    assert not fast("North had sales of 410 in Autumn.", seasons).ok
    assert fast("North had sales of 410 in Spring and 530 in Autumn.", seasons).ok
