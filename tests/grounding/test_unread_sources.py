"""An unreadable source makes the report incomplete, and is no evidence against an answer."""

import json
import os
from pathlib import Path

import pytest
from citation_fixtures import BUOYS, MOORINGS, check, listed, rules  # noqa: F401
from command import run
from fpdf import FPDF
from PIL import Image
from sample_documents import pdf, word

from sayso.grounding import sources

READ = "The library opened in May. Its reading room seats 120 people."
BACKED, CHANGED = "The library opened in May.", "Its reading room seats 150 people."
ELSEWHERE = "A county grant paid for the slate roof."
FAILED = {"id": "b.pdf", "read_error": "it is a damaged PDF"}


def with_a_scanned_page():
    document = FPDF()
    document.set_font("Helvetica")
    document.add_page()
    document.cell(text="Minutes of the board.")
    document.add_page()
    document.image(Image.new("L", (8, 8)))
    return bytes(document.output())


def with_a_broken_page(old, new):
    whole = pdf("Minutes of the board.", ELSEWHERE)
    second = whole.index(b"/Filter", whole.index(b"endstream"))
    return whole[:second] + whole[second:].replace(old, new, 1)


def with_a_garbled_page():
    whole = pdf("Minutes of the board.", ELSEWHERE)
    at = whole.index(b"endstream", whole.index(b"endstream") + 1) - 40
    return whole[:at] + bytes(20) + whole[at + 20 :]


PAGES = {
    "scanned-page.pdf": with_a_scanned_page(),
    "broken-page.pdf": with_a_broken_page(b"/FlateDecode", b"/FlateDecoda"),
    "garbled-page.pdf": with_a_garbled_page(),
}
UNREADABLE = PAGES | {
    "cut.pdf": pdf(ELSEWHERE)[:200],
    "empty.pdf": b"",
    "scan.pdf": pdf(""),
    "locked.pdf": pdf(ELSEWHERE, password="secret"),
    "cut.docx": word([ELSEWHERE])[:200],
    "binary.txt": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\x01\x81",
    "app.html": "<html><script>show()</script></html>",
    "costs.xlsx": b"PK\x03\x04",
    "minutes.rtf": rf"{{\rtf1 {ELSEWHERE}}}",
    "NOTES": ELSEWHERE,
}


@pytest.fixture
def folder(write):
    write("papers/a.txt", READ)

    def checked(answer, *more):
        options = "--source", "papers", *more, "--detector", "fast", "--format", "json"
        return run("check", "-", *options, stdin=answer)

    return checked


def codes(report):
    return {entry["code"]: entry for entry in report["unchecked"]}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_in_a_folder(write, folder, name):
    write(f"papers/{name}", UNREADABLE[name])
    done = folder(f"{BACKED} {ELSEWHERE}")
    assert (done.status, done.report["findings"]) == (3, [])
    assert done.report["coverage"] == {"confirmed": 1, "refuted": 0, "unknown": 1}
    assert name in codes(done.report)["unread-source"]["what"]
    assert len(codes(done.report)["support-unread"]["locations"]) == 1


@pytest.mark.parametrize("name", PAGES)
def test_the_other_pages_of_a_named_file_are_read(write, name):
    options = "--source", write(name, PAGES[name]), "--detector", "fast", "--format", "json"
    done = run("check", "-", *options, stdin=f"These are the minutes of the board. {ELSEWHERE}")
    assert (done.status, done.report["coverage"]["confirmed"]) == (3, 1)
    assert codes(done.report)["unread-source"]["what"] == f"source {name}, page 2"


def test_a_file_over_the_limit(write, folder):
    os.truncate(write("papers/long.txt", ELSEWHERE), sources.SOURCE_BYTES + 1)
    assert folder(ELSEWHERE).status == 3


@pytest.mark.parametrize("target", ["gone.txt", "archive"])
def test_a_link_that_is_not_followed(write, folder, target):
    write("archive/b.txt", ELSEWHERE)
    Path("papers/b.txt").symlink_to(Path(target).absolute())
    assert folder(ELSEWHERE).status == 3


def test_what_was_read_still_contradicts(write, folder):
    write("papers/cut.pdf", UNREADABLE["cut.pdf"])
    done = folder(f"{CHANGED} {ELSEWHERE}")
    assert [finding["rule"] for finding in done.report["findings"]] == ["changed-number"]
    assert (done.status, done.report["complete"]) == (1, False)


def test_files_without_text_excuse_nothing(write, folder):
    write("papers/photo.png", b"\x89PNG")
    write("papers/empty.txt", "\n")
    write("papers/blank-page.pdf", pdf("Minutes of the board.", ""))
    assert (folder(BACKED).status, folder(ELSEWHERE).status) == (0, 1)


def test_a_skipped_file_that_is_also_named_is_read(write, folder):
    assert folder(ELSEWHERE, "--source", write("papers/NOTES", ELSEWHERE)).status == 0


def test_fix_leaves_the_sentence_and_is_incomplete(write, folder):
    write("papers/cut.pdf", UNREADABLE["cut.pdf"])
    options = "--source", "papers", "--detector", "fast", "--format", "json"
    done = run("fix", write("answer.md", ELSEWHERE), *options)
    assert (done.status, json.loads(done.out)["report"]["findings"]) == (3, [])


def test_a_program_says_what_it_could_not_read(fast):
    report = fast(f"{BACKED} {ELSEWHERE}", READ, FAILED)
    assert (report.decision, report.findings) == ("incomplete", ())
    assert report.reasons == ("source b.pdf could not be checked",)


def test_a_document_without_text_gives_unknown_claims_and_no_findings(fast):
    blank = {"id": "scan.pdf", "text": ""}
    report = fast(f"{BACKED} Its reading room seats 120 people. {ELSEWHERE}", READ, blank)
    assert (report.decision, report.findings) == ("unverified", ())
    assert fast(BACKED, READ, blank).ok
    assert not fast(ELSEWHERE, READ, "").ok


DRIFT = BUOYS | {"id": 1, "authors": ["Reed, Ana"]}
DRIFT |= {"text": "Harbour buoys drifted 40 metres in a spring tide."}


@pytest.mark.parametrize(
    ("answer", "rule"),
    [
        (f"Harbour buoys drifted (doi:{MOORINGS['doi']}).", "reference-not-in-evidence"),
        ("Harbour buoys drifted 40 metres in a spring tide [7].", "dangling-marker"),
        ("Chain moorings corrode within a decade [1].", "unsupported-citation"),
    ],
)
def test_a_reference_may_be_in_the_unread_evidence(check, answer, rule):  # noqa: F811
    assert rule in rules(check(answer, DRIFT))
    report = check(answer, DRIFT, FAILED)
    assert (report.decision, rules(report), report.coverage.refuted) == ("incomplete", [], 0)


@pytest.mark.parametrize(
    ("answer", "rule"),
    [
        ("Harbour buoys drifted 90 metres in a spring tide [1].", "unsupported-citation"),
        ("Harbour buoys drifted [7]." + listed(f"doi:{BUOYS['doi']}"), "dangling-marker"),
    ],
)
def test_a_fault_that_unread_evidence_cannot_explain(check, answer, rule):  # noqa: F811
    assert rule in rules(check(answer, DRIFT, FAILED))
