import pytest
from citation_fixtures import BUOYS, MOORINGS, TITLE, listed
from scholarly_server import article

import sayso
from sayso.core.coverage import Coverage

ENTRY = f"Núñez A. {TITLE}. J Coast Res. 2019;4:1-9."
DRIFT = BUOYS | {"text": "Harbour buoys drifted 40 metres in a spring tide."}
PAGES = [f"https://example.org/{name} - All about {name}" for name in ("buoys", "tides")]


def unknown(report):
    return sorted(item.code for item in report.unchecked for _ in item.locations)


def test_web_links_earn_no_grade_and_no_approval(check):
    report = check("Buoys drift in storms [1]. Tides turn twice a day [2]." + listed(*PAGES))
    section = report.citations
    assert (report.decision, section.grade, section.band) == ("unverified", None, None)
    assert section.summary == "2 references: 2 unchecked. No grade, since too few could be checked."
    assert unknown(report) == ["cited-without-text"] * 2 + ["web-reference"] * 2
    [links] = [item for item in report.unchecked if item.code == "web-reference"]
    assert [place.line for place in links.locations] == [5, 6]


@pytest.mark.parametrize(("pages", "grade"), [(0, 100), (1, None)])
def test_a_grade_needs_most_references_checked(check, services, pages, grade):
    services.pubmed["1001"] = article(1001, TITLE, ["Núñez A"], 2019, "J Coast Res")
    report = check(listed(f"{ENTRY} PMID: 1001", *PAGES[:pages]))
    assert (report.citations.coverage, report.citations.grade) == (Coverage(1, 0, pages), grade)


@pytest.mark.parametrize(
    ("answer", "source", "compared"),
    [
        (listed(f"{ENTRY} PMID: 1001"), BUOYS, ("pmid", "title", "authors", "year", "venue")),
        (listed(ENTRY), {"title": TITLE, "year": 2019}, ("title", "year")),
        ("See doi:10.5555/tide.1.", BUOYS, ("doi",)),
        ("See [1].", BUOYS, ("marker",)),
    ],
)
def test_verified_says_what_was_compared(answer, source, compared):
    with sayso.Checker(detector="fast") as checker:
        report, [claim] = checker.explain(sayso.Case(response=answer, sources=[source]))
    [reference] = report.citations.references
    assert (report.ok, reference.status, reference.compared) == (True, "verified", compared)
    said = f"(compared: {', '.join(compared)})"
    assert said in report.citations.summary
    assert said in claim.result.evidence


def test_a_sentence_is_counted_once(check):
    said = "Harbour buoys drifted {} metres in a spring tide [1]."
    report = check(f"{said.format(40)} {said.format(90)}", DRIFT)
    assert (report.grounding.coverage, report.citations.coverage, report.coverage) == (
        Coverage(1, 1, 0),
        Coverage(1, 0, 0),
        Coverage(2, 1, 0),
    )


def test_a_sentence_that_cites_the_wrong_passage_is_refuted(check):
    report = check("The ferry leaves at noon [1].", DRIFT["text"], "The ferry leaves at noon.")
    assert report.grounding.coverage == Coverage(0, 1, 0)


def test_a_wrong_reference_and_a_dangling_marker_are_refuted(check):
    report = check("See [1] and [4]." + listed(ENTRY.replace("2019", "2009")), BUOYS)
    assert report.citations.coverage == Coverage(0, 2, 0)


def test_a_bare_bibliography_checks_only_the_references(check):
    report = check("Buoys are painted red every spring [1, 2].", BUOYS, MOORINGS)
    assert (report.decision, report.coverage) == ("auto_approved", Coverage(2, 0, 1))
    assert unknown(report) == ["cited-without-text"]


def test_verified_references_do_not_make_up_for_unread_sentences(check):
    answer = "Buoys are painted red every spring [1]. Buoys are cleaned each winter [1]."
    report = check(answer, BUOYS, MOORINGS | {"text": "Moorings hold in storms."})
    assert (report.decision, report.coverage) == ("unverified", Coverage(1, 0, 2))


def test_only_the_files_that_were_read_leave_the_list_of_skipped_ones(check):
    entry = f"@article{{k, title={{{TITLE}}}, year={{2019}}}}"
    notes = "See doi:10.5555/tide.1.\n\n```rust\nfn main() {}\n```"
    report = check(None, BUOYS, files={"a.bib": entry, "b.bib": "Nothing.", "c.md": notes})
    listed_files = {place.file for item in report.unchecked for place in item.locations}
    assert listed_files == {"b.bib", "c.md"}
