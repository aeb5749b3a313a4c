"""Sources of each format, through the command."""

import json

import pytest
from command import run
from sample_documents import pdf, word

PROSE = ["The harbour wall was repaired in spring.", "The new roof cost $4,750 in total."]
TABLE = [["Item", "Supplier", "Cost"], ["Fence", "Oakley", "$900"], ["Roof", "Brandt", "$4,750"]]


def joined(separator, end="\n"):
    return "".join(separator.join(row) + end for row in TABLE)


FILES = {
    "notes.txt": " ".join(PROSE),
    "utf16.txt": " ".join(PROSE).encode("utf-16"),
    "notes.md": "# Works\n\n" + "\n\n".join(PROSE).replace("roof", "**roof**"),
    "table.md": joined(" | ").replace("\n", "\n---|---|---\n", 1),
    "page.html": f"<script>The new roof cost $5,750</script><p>{PROSE[0]}<p>{PROSE[1]}",
    "table.html": "<table><tr><td>" + joined("<td>", "<tr><td>") + "</table>",
    "report.pdf": pdf(*PROSE),
    "report.docx": word(PROSE),
    "table.docx": word(rows=TABLE),
    "costs.csv": joined(",").replace("$4,750", '"$4,750"'),
    "semicolons.csv": "Works in 2020\r\n\r\n" + joined(";", "\r\n"),
    "costs.tsv": joined("\t"),
    "costs.json": json.dumps([dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]),
    "passages.jsonl": "\n".join(json.dumps({"text": text}) for text in PROSE),
}


def check(answer, source, *options):
    return run("check", "-", "--source", source, "--detector", "fast", *options, stdin=answer)


@pytest.mark.parametrize("name", FILES)
def test_each_format_backs_one_figure_and_refutes_another(write, name):
    answer = "The roof cost $4,750.\nThe roof cost $5,750."
    done = check(answer, write(name, FILES[name]), "--format", "json")
    (finding,) = done.report["findings"]
    assert (done.status, finding["location"]["line"]) == (1, 2)
    assert finding["message"] == "the sources say $4,750, not $5,750"
    assert finding["evidence"][0].startswith(name)


def test_a_folder_is_read_and_what_is_skipped_is_listed(write):
    write("papers/deep/report.pdf", pdf(*PROSE))
    write("papers/broken.docx", b"PK\x03\x04")
    write("papers/photo.png", b"\x89PNG")
    printed = check("The roof cost $5,750.", "papers").out
    assert f'report.pdf, page 2: "{PROSE[1]}"' in printed
    unchecked = printed.partition("Not checked")[2]
    assert "broken.docx" in unchecked
    assert "photo.png" in unchecked


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", " \n", "has no text"),
        ("scan.pdf", pdf(""), "OCR"),
        ("cut.pdf", pdf(*PROSE)[:200], "damaged PDF"),
        ("locked.pdf", pdf(*PROSE, password="secret"), "encrypted"),
        ("cut.docx", word(PROSE)[:200], "damaged Word document"),
        ("old.doc", b"\xd0\xcf\x11\xe0 and more", "save it as docx"),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\x01\x81", "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_source_is_refused_with_its_cause(write, name, content, cause):
    refusal = check(PROSE[0], write(name, content)).refusal()
    assert name in refusal
    assert cause in refusal


def test_a_missing_source_is_refused():
    assert "nowhere.txt" in check(PROSE[0], "nowhere.txt").refusal()


def test_the_end_of_a_long_source_is_read(fast):
    filler = " ".join(f"Inspector {n} walked along the pier and back." for n in range(5000))
    (finding,) = fast("The new roof cost $5,750.", f"{filler} {PROSE[1]}").findings
    assert PROSE[1] in finding.evidence[0]


def test_a_chunk_cut_inside_a_character_is_still_read(fast):
    assert "not $5,750" in fast("The new roof cost $5,750.", f"\ud83d {PROSE[1]}").to_json()


def test_a_source_without_text_is_unchecked_and_accuses_nobody(fast):
    report = fast(PROSE[0], {"title": "Annual report"})
    assert report.findings == ()
    assert ("source Annual report", "it has no text") in [
        (item.what, item.reason) for item in report.unchecked
    ]


INN = json.dumps(
    {
        "name": "Harbour Inn",
        "hours": {"Monday": "9:0-17:30"},
        "amenities": {"WiFi": False, "OutdoorSeating": True, "Sauna": None},
    }
)
STAFF = "name,team,remote\nAda Okafor,Billing,yes\nBen Ruiz,Support,no\n"


@pytest.mark.parametrize(
    ("record", "answer", "rules"),
    [
        (INN, "Harbour Inn has outdoor seating but no Wi-Fi.", []),
        (INN, "While it has no WiFi, outdoor seating is available.", []),
        (INN, "On Monday its hours are 9 am to 5:30 pm.", []),
        (INN, "On Monday its hours are 9 am to 7 pm.", ["changed-number"]),
        (INN, "Harbour Inn has WiFi.", ["contradicted-field"]),
        (INN, "Outdoor seating is not available.", ["contradicted-field"]),
        (INN, "Harbour Inn has no sauna.", ["unsupported-sentence"]),
        (f"```json\n// An inn\n{INN[:-1]},}}\n```", "It has WiFi.", ["contradicted-field"]),
        (STAFF, "Ada Okafor is remote.", []),
        (STAFF, "Ben Ruiz is remote.", ["contradicted-field"]),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_records_are_read_by_their_fields(fast, record, answer, rules):
    assert [finding.rule for finding in fast(answer, record).findings] == rules
