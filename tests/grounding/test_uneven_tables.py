"""Records are read by name, however unevenly they are written, and however many there are."""

import json
import random

import pytest

FIGURES = {"Eastbrook": 41230, "Westfield": 18750, "Northgate": 9300, "Southwick": 27640}
RIGHT, WRONG = "Northgate had revenue of 9,300.", "Northgate had revenue of 41,230."


def as_json(records):
    return json.dumps({"title": "Branches", "rows": records})


def as_json_lines(records):
    return "\n".join(map(json.dumps, records))


def rows_of(records):
    """Each row ends at its last filled cell."""
    names = ["branch", "revenue", "staff", "note"]
    rows = ("\0".join(str(each.get(name, "")) for name in names) for each in records)
    return [names, *(row.rstrip("\0").split("\0") for row in rows)]


def delimited(delimiter):
    return lambda records: "\n".join(delimiter.join(row) for row in rows_of(records))


def as_markdown(records):
    header, *rows = rows_of(records)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * 4, *rows])


FORMS = {
    "json": as_json,
    "jsonl": as_json_lines,
    "csv": delimited(","),
    "spaced csv": delimited(", "),
    "tsv": delimited("\t"),
    "markdown": as_markdown,
}


def uneven(chance):
    records = []
    for branch, revenue in chance.sample(sorted(FIGURES.items()), len(FIGURES)):
        optional = [("staff", chance.randint(40, 90)), ("note", chance.choice(["audited", "new"]))]
        fields = [("branch", branch), ("revenue", revenue)]
        fields += chance.sample(optional, chance.randint(0, 2))
        records.append(dict(chance.sample(fields, len(fields))))
    return records


def messages(report):
    return [finding.message for finding in report.findings]


@pytest.mark.parametrize("form", FORMS)
def test_optional_keys_in_any_order_hide_no_figure_from_another_row(fast, form):
    for seed in range(25):
        source = FORMS[form](uneven(random.Random(seed)))
        assert messages(fast(WRONG, source)) == ["the sources say 9300, not 41,230"], source
        assert fast(RIGHT, source).decision == "auto_approved", source


@pytest.mark.parametrize("form", FORMS)
def test_a_row_without_the_figure_does_not_borrow_another_rows(fast, form):
    records = [{"branch": name, "revenue": figure, "staff": 50} for name, figure in FIGURES.items()]
    del records[2]["revenue"]
    report = fast(WRONG, FORMS[form](records))
    assert messages(report) == ['the sources do not support "41,230"']
    assert "Northgate" in report.findings[0].evidence[0]


def test_a_heading_may_stand_for_the_total_below_it(fast):
    table = "Item,Revenue\nNorthgate,\nFood,30000\nDrink,11230\nTotal,41230\n"
    assert fast(WRONG, table).ok


@pytest.mark.parametrize(
    "source",
    [
        "Branch,Revenue\nEastbrook,41230,\nWestfield,18750,\nNorthgate,9300,\n",
        "Made by,Jo,on,Monday\nBranch,Revenue\nEastbrook,41230\nWestfield,18750\nNorthgate,9300\n",
        '[{"Branch": "Eastbrook", "Revenue": 41230}, {"branch": "Northgate", "revenue": 9300}]',
        '{"branch": "Eastbrook", "revenue": 41230}\n{"event": "audit", "by": "Jo"}\n'
        '{"revenue": 9300, "branch": "Northgate"}',
        '{"Eastbrook": {"revenue": 41230, "staff": 12}, "Northgate": {"revenue": 9300}}',
    ],
    ids=["trailing commas", "a wide title", "capitals", "two kinds of record", "named by keys"],
)
def test_other_unevenness(fast, source):
    assert messages(fast(WRONG, source)) == ["the sources say 9300, not 41,230"]


def test_lines_of_speech_with_commas_are_no_table(fast):
    lines = ["Ana: well , you see , it is , I think , late", "Ben: yes , you know , it is"]
    lines += ["Ana: so , we sail at dawn", "Ben: well , fine , then , good", "Ana: good"]
    (claim,) = fast("We sail at dawn.", "\n".join(lines)).grounding.claims
    assert lines[2] in claim.evidence.text
    assert "; " not in claim.evidence.text


@pytest.mark.parametrize("form", ["json", "jsonl", "csv", "markdown"])
def test_rows_far_apart_in_a_large_source(fast, form):
    filler = [{"branch": f"Unit {n}", "revenue": 10**6 + n, "staff": 2000 + n} for n in range(4500)]
    first, *others = ({"branch": name, "revenue": figure} for name, figure in FIGURES.items())
    answer = f"{WRONG}\n\n{RIGHT}\n\nEastbrook had revenue of 41,230."
    report = fast(answer, FORMS[form]([first, *filler, *others]))
    assert messages(report) == ["the sources say 9300, not 41,230"]
    assert report.coverage.confirmed == 2


def test_a_large_object_keeps_a_name_that_follows_its_lists(fast):
    inn = {"rooms": [{"beds": 2}] * 9000, "extras": {"sauna": False}, "name": "Harbour Inn"}
    (finding,) = fast("Harbour Inn has a sauna.", json.dumps(inn)).findings
    assert (finding.rule, "Harbour Inn extras" in finding.evidence[0]) == (
        "contradicted-field",
        True,
    )
