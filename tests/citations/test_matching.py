"""Right references pass in any style, and wrong details are named."""

import pytest
from citation_fixtures import BUOYS, MOORINGS, TITLE, listed, rules, statuses

STYLES = [
    "{surname} A, van der Berg JP, Müller K. {title}. J Coast Res. {year};4(2):1-9.",
    "{surname} A, et al. {title}. *J. Coast. Res.* {year} Mar;4:1-9. PMID: 1001.",
    "{surname} A, van der Berg JP, et al; Harbour Study Group. {title}. JCR. {year};4:1.",
    "{surname}, A., van der Berg, J. P., & Mueller, K. ({year}). {title}. *Journal of Coastal "
    "Research*, *4*(2), 1–9. https://doi.org/10.5555/TIDE.1",
    'A. {surname}, J. P. van der Berg, and K. Muller, "{title}," J. Coast. Res., vol. 4, {year}.',
    "{surname}, Ana, Jan van der Berg, and Kai Müller. “{title}.” Journal of Coastal Research 4, "
    "no. 2 ({year}): 1–9.",
    "Ana {surname}, Jan van der Berg, and Kai Müller. {year}. {title}. J Coast Res.",
    "{surname}, A. et al. {title}. *J. Coast. Res.* **4**, 1–9 ({year}).",
    "**DRIFT study**: {surname} A, et al. {title}. JCR {year}. PMID: 1001",
    "{title}. {surname} A, van der Berg JP, et al. J Coast Res. {year}.",
    "**{surname} et al. ({year})** – [{title}](https://doi.org/10.5555/tide.1)",
    "{surname} et al., {year}. *{title}*. [PubMed](https://pubmed.ncbi.nlm.nih.gov/1001/)",
]


def entry(style, **changes):
    return listed(style.format(**{"surname": "Nunez", "title": TITLE, "year": 2019} | changes))


@pytest.mark.parametrize("style", STYLES)
def test_a_style(check, style):
    for harmless in ({}, {"year": 2018}, {"title": TITLE.title().replace("Harbour", "Harbor")}):
        report = check(entry(style, **harmless), BUOYS, MOORINGS)
        assert (rules(report), statuses(report)) == ([], ["verified"])
    for changes, named in (({"year": 2015}, "year"), ({"surname": "Baker"}, "first author")):
        (finding,) = check(entry(style, **changes), BUOYS, MOORINGS).findings
        assert finding.message.endswith(f"is cited with the wrong {named}")
        assert f"Núñez A, van der Berg JP, Müller K. {TITLE}" in finding.suggestion
    other = check(entry(style, title="Nesting habits of cliff swallows", surname="Baker"), BUOYS)
    assert statuses(other) in (["mismatched"], ["fabricated"])


@pytest.mark.parametrize(
    "loose",
    [
        f"[{TITLE}](https://doi.org/10.5555/tide.1)",
        f"{TITLE} (2019)",
        f"{TITLE}. PMID: 1001 - Shows that storms matter most, as in 1987.",
        "The DRIFT study. PMID: 1001",
        "Buoy Drift Guidance (2019). Journal of Coastal Research. PMID: 1001",
        "Núñez A et al. JCR 2019;4:1. PMID: 1001",
        "Winter storms and harbour buoys, an overview",
        "Núñez 2019: landmark paper on anchors that drag. doi:10.5555/tide.1",
        "Núñez A. Tidal drift of harbour buoys in winter... J Coast Res. 2019;4:1. PMID 1001",
    ],
)
def test_loose_words_about_the_right_work_pass(check, loose):
    report = check(listed(loose), BUOYS, MOORINGS)
    assert (rules(report), statuses(report)) == ([], ["verified"])


@pytest.mark.parametrize(
    ("cited", "true", "agree"),
    [
        ("N Engl J Med", "The New England journal of medicine", True),
        ("NEJM", "New England Journal of Medicine", True),
        ("Journal of the American Medical Association", "JAMA", True),
        ("PNAS", "Proc Natl Acad Sci U S A", True),
        ("The Lancet", "Lancet (London, England)", True),
        ("BMJ", "BMJ (Clinical research ed.)", True),
        ("Cochrane Database Syst Rev", "The Cochrane database of systematic reviews", True),
        ("Lancet", "The New England journal of medicine", False),
        ("JAMA", "Journal of Coastal Research", False),
        ("Crit Care Med", "Intensive Care Medicine", False),
        ("Circulation", "European Heart Journal", False),
    ],
)
def test_venues(check, cited, true, agree):
    report = check(listed(f"Núñez A. {TITLE}. {cited}. 2019;4:1-9."), BUOYS | {"venue": true})
    assert rules(report) == ["mismatched-reference"] * (not agree)


@pytest.mark.parametrize(
    ("written", "evidence"),
    [
        (f"Núñez A. {TITLE}. J Coast Res. 2019;4:1. PMID: 1002", "the PMID is 1001, not 1002"),
        (f"{TITLE}. doi:10.5555/tide.9", "the DOI is 10.5555/tide.1, not 10.5555/tide.9"),
        (f"Núñez A, Baker T. {TITLE}. J Coast Res. 2019;4:1.", "not among its authors: Baker T"),
        ("doi:10.5555/tide.1. PMID: 1002", "PMID 1002 belongs to"),
        (f"Núñez A. {TITLE.replace('winter', 'summer')}. JCR. 2019;4:1. PMID: 1001", TITLE),
    ],
)
def test_a_mismatch_gives_the_right_record(check, written, evidence):
    (finding,) = check(listed(written), BUOYS, MOORINGS).findings
    assert finding.type == "mismatched_reference"
    assert evidence in " ".join(finding.evidence)


def test_a_work_that_a_source_names_is_not_fabricated(check):
    source = BUOYS | {"text": "We build on earlier work (doi:10.5555/old.9)."}
    assert rules(check("See doi:10.5555/old.9.", source)) == []


def test_an_id_that_cannot_be_compared_is_unchecked(check):
    report = check("See doi:10.5555/tide.1.", {"pmid": "1001"})
    assert (rules(report), statuses(report)) == ([], ["unchecked"])
    assert ("1 reference", "offline") in [(item.what, item.code) for item in report.unchecked]
