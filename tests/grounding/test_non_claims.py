"""What is on the page and claims nothing: page marks, farewells, soft hyphens and line ends."""

import io

import pypdf
import pytest
from fpdf import FPDF
from pypdf.generic import DecodedStreamObject

from sayso.grounding.claims import read_answer
from sayso.grounding.language import is_english
from sayso.grounding.sources import read_sources

SOURCE = "The new roof cost $4,750 in total. It took 9 days."


def statements(answer):
    return [claim.statement for claim in read_answer(answer).claims]


@pytest.mark.parametrize(
    "mark",
    "(p. 3)|(pp. 3–4)|(pp. 3, 14)|(p.14)|(p. iv)|[page 3]|(report.pdf, p. 2)|[report.pdf, p. 3]|"
    "(Section 4.1)|(§ 4.1)|(see Table 2)|(Fig. S1)|(Table 2, p. 14)|(Source: notes.md)|"
    "(Annual Report 2024, p. 14)|(para. 12; Appendix B)|[p. 3](https://example.org/a#3)|on page 3|"
    "on page 14 of the report|as shown in Table 2|【4:0†source】".split("|"),
)
def test_a_mark_of_place_is_not_claimed(fast, mark):
    answer = f"The new roof cost $4,750 {mark}."
    assert statements(answer) == ["The new roof cost $4,750."]
    assert fast(answer, SOURCE).findings == ()
    (finding,) = fast(answer.replace("4,750", "5,750"), SOURCE).findings
    assert finding.message == "the sources say $4,750, not $5,750"


@pytest.mark.parametrize(
    "answer",
    [
        "The roof leaks.【4:0†source】 It is old. (p. 3)",
        "Table 2 shows that the roof leaks. On page 3, it is old.",
        "The roof leaks, p. 3.\n\nAccording to Section 2, it is old.",
    ],
)
def test_marks_around_sentences(answer):
    assert statements(answer) == ["The roof leaks.", "It is old."]


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        ("Section 230 shields platforms.", "Section 230"),
        ("They live in Section 8 housing.", "Section 8"),
        ("The firm is in Chapter 11.", "Chapter 11"),
        ("It ran on page 3 of The Courier.", "page 3"),
        ("The book is long (300 pages).", "300 pages"),
        ("The fall was clear (p < 0.05).", "0.05"),
        ("Costs rose (by 12%, p. 3).", "12%"),
        ("Costs rose (p. 3, 12% in all).", "12%"),
        ("One file wins (Override.xml).", "Override.xml"),
    ],
)
def test_what_only_looks_like_a_mark_is_claimed(answer, kept):
    assert kept in statements(answer)[0]


def test_a_farewell_is_no_claim_unless_it_says_more():
    farewells = "Cheers, and good luck with the project!", "Bye!", "Take care.", "Happy coding!"
    assert statements("\n\n".join([*farewells, "Thanks again, all the best!"])) == []
    claims = ["Cheers erupted in the hall.", "Take care on the wet steps.", "Bye, the roof is new."]
    assert statements("\n\n".join(claims)) == claims


def drawn(content):
    document = FPDF()
    document.set_font("Helvetica")
    document.add_page()
    document.cell(text="x")
    writer, file = pypdf.PdfWriter(io.BytesIO(document.output())), io.BytesIO()
    stream = DecodedStreamObject()
    stream.set_data(b"BT /F1 12 Tf 14 TL 50 700 Td " + content + b" ET")
    writer.pages[0].replace_contents(stream)
    writer.write(file)
    return file.getvalue()


def test_soft_hyphens_leave_words_whole(fast, write, tmp_path):
    soft = b" Tj /Span<</ActualText <FEFF00AD> >> BDC ( ) Tj EMC "
    page = drawn(soft.join([b"(Costs follow elec)", b"(tri)", b"(city prices.) Tj"]))
    (source,) = read_sources([tmp_path / write("a.pdf", page)])
    assert source.text == "Costs follow electricity prices."
    (claim,) = fast(source.text, "Costs follow elec\u00adtri\u00adcity prices.").grounding.claims
    assert claim.support == 1


def test_a_sentence_in_a_narrow_column_is_quoted_whole(fast, write, tmp_path):
    lines = ["Plans", "The trust may build a second hall in", "2031 if the council and Mayor"]
    lines += [
        "Ito agree to pay for the larger part",
        "of the works and for all of the new",
        "roads.",
    ]
    page = drawn(b" T* ".join(f"({line}) Tj".encode() for line in lines))
    sources = read_sources([tmp_path / write("a.pdf", page)])
    (claim,) = fast("The trust may build a second hall.", *sources).grounding.claims
    assert claim.evidence.text.endswith(" ".join(lines[1:]))


def test_citing_a_paper_by_its_first_author_is_english():
    assert is_english("Okafor et al. (2019) examined two pumps and nine valves.")


def test_advice_to_see_a_doctor_is_no_claim():
    assert not read_answer("Please discuss treatment options with your doctor.").claims
