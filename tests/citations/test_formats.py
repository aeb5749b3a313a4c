"""Evidence packages and bibliographies, whatever their format and file name."""

import json

import pytest
from citation_fixtures import BUOYS, TITLE, listed, rules, statuses
from command import run
from scholarly_server import article

import sayso

SAYS = "Harbour buoys drift 40 metres."
RIS = f"""Provider: a library

1.
TY  - JOUR
T1  - Tidal drift of harbour buoys
   in winter storms
A1  - Núñez, Ana
Y1  - 2019///
JO  - J Coast Res
DO  - https://dx.doi.org/10.5555/TIDE.1
N2  - {SAYS}
ER  -
"""
BIBTEX = rf"""% Saved by a manager
@string{{jcr = "Journal of Coastal"}}
@Article{{ nunez,
  Title = {{Tidal drift of {{H}}arbour buoys in \emph{{winter}} storms}},
  author = "N{{\'u}}{{\~n}}ez, Ana and others",
  journal = jcr # " Research",
  year = 2019,
  doi = {{10.5555/tide.1}},
  abstract = {{{SAYS} That is 5% of a harbour.}},
}}
"""
CSL = {
    "type": "article-journal",
    "title": TITLE,
    "author": [{"family": "Núñez", "given": "Ana"}],
    "issued": {"date-parts": [[2019, 3]]},
    "container-title": "Journal of Coastal Research",
    "DOI": "10.5555/tide.1",
    "abstract": f"<jats:p>{SAYS}</jats:p>",
}
XML = article(1001, TITLE, ["Núñez A"], 2019, "J Coast Res", doi="10.5555/tide.1", abstract=SAYS)
FORMATS = {
    "ris": RIS,
    "ris from Windows": "\ufeff" + RIS.replace("\n", "\r\n"),
    "bibtex": BIBTEX,
    "bibtex with a stray brace": BIBTEX.replace("year", "keywords = {a}, b}},\n  year"),
    "medline": f"PMID- 1001\nDP  - 2019 Mar\nTI  - Tidal drift of harbour buoys\n      in winter "
    f"storms.\nLID - 10.5555/tide.1 [doi]\nAB  - {SAYS}\nAU  - Núñez A\nTA  - J Coast Res\n",
    "pubmed xml": f'<?xml version="1.0"?>\n<PubmedArticleSet>{XML}</PubmedArticleSet>',
    "csl": json.dumps([CSL]),
    "json": json.dumps({"query": "buoys", "results": {"trials": [BUOYS | {"abstract": SAYS}]}}),
    "json from a chat": f"```json\n// Sources\n{json.dumps([CSL])}\n```\n",
    "json lines": "\n".join(map(json.dumps, [BUOYS | {"text": SAYS}, {"doi": "10.5555/b"}])),
    "csv": f'PMID,Title,Authors,Journal/Book,Publication Year,DOI,Abstract\n"1,001",'
    f'{TITLE},"Núñez A, Müller K.",J Coast Res,2019,10.5555/tide.1,{SAYS}\n',
    "csv from a spreadsheet": f"My search;;;;\n\nauthor;year;title;doi;abstract\n;;;;\n"
    f"Ana Núñez;2019.0;{TITLE};10.5555/tide.1;{SAYS}\n",
}
ENTRY = "Nunez A. " + TITLE + ". J Coast Res. {};4:1-9. doi:10.5555/tide.1"


@pytest.mark.parametrize("name", FORMATS)
def test_a_package(check, name):
    right = check("Harbour buoys drift 40 metres [1]." + listed(ENTRY.format(2019)), FORMATS[name])
    assert (rules(right), statuses(right)) == ([], ["verified"])
    wrong = check("Harbour buoys drift 90 metres [1]." + listed(ENTRY.format(2009)), FORMATS[name])
    assert rules(wrong) == ["unsupported-citation", "mismatched-reference"]


@pytest.mark.parametrize("name", FORMATS)
def test_a_bibliography_by_itself(check, services, name):
    services.crossref["10.5555/b"] = {}
    services.crossref["10.5555/tide.1"] = CSL | {"updated-by": [{"type": "retraction"}]}
    services.pubmed["1001"] = XML
    report = check(None, files={"references.txt": FORMATS[name]})
    assert (rules(report), report.unchecked) == (["retracted-reference"], ())


def test_the_command_goes_by_content(write):
    answer = write("answer.md", "Buoys drift (doi:10.5555/other).")
    evidence = write("evidence.dat", RIS.encode("utf-16"))
    done = run("check", answer, "--source", evidence, "--detector", "fast")
    assert done.status == 1
    assert "DOI 10.5555/other is not in the evidence" in done.out
    alone = run("check", write("refs.bib", BIBTEX.replace("2019", "2919")), "--format", "json")
    (finding,) = alone.report["findings"]
    assert (finding["rule"], finding["location"]["line"]) == ("impossible-reference", 7)
    assert alone.report["unchecked"] == []


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (RIS + RIS[: RIS.index("DO")], "is cut short"),
        (BIBTEX[: BIBTEX.index("year")], "entry at line 3 is not valid"),
        (FORMATS["pubmed xml"][:-30], "is not valid XML"),
        (FORMATS["csl"][:-9], "is not valid JSON"),
    ],
)
def test_a_broken_package_accuses_nobody(check, broken, cause):
    with pytest.raises(sayso.InputError, match=cause):
        check("See doi:10.5555/tide.1.", broken)


@pytest.mark.parametrize(
    "source",
    [
        '[{"title": "Blue kettle", "price": 40}]',
        "title,price\nBlue kettle,40\n",
        "The title, Blue kettle, costs 40.",
    ],
)
def test_other_tables_are_left_to_grounding(check, source):
    report = check("The blue kettle costs 40.", source)
    assert (report.citations, report.grounding.claims[0].status) == (None, "supported")


def test_a_document_that_shows_a_record_keeps_its_prose(check):
    document = "The ferry leaves at noon on weekdays. " * 20 + f"To cite this:\n\n{BIBTEX}"
    report = check("The ferry leaves at noon.", document)
    assert (report.citations, report.grounding.claims[0].status) == (None, "supported")
