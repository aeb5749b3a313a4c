"""What counts as a citation in an answer, and what does not."""

import subprocess
import sys
from datetime import date

import pytest
from citation_fixtures import BUOYS, MOORINGS, TITLE, listed, rules, statuses

from sayso.citations.parse.entry import read_entry

SICI = "10.5555/(SICI)1111-2222(200104)7:2<99::AID-AB3>3.0.CO;2-X"


@pytest.mark.parametrize(
    ("text", "scheme", "value"),
    [
        ("(doi:10.5555/S1111-2222(04)17-3).", "doi", "10.5555/s1111-2222(04)17-3"),
        ("[here](https://doi.org/10.5555/sea.7(B)).", "doi", "10.5555/sea.7(b)"),
        (f"in {SICI}.", "doi", SICI.lower()),
        (f"(https://doi.org/{SICI})", "doi", SICI.lower()),
        ("<https://doi.org/10.5555/a%282%29b>", "doi", "10.5555/a(2)b"),
        ("[10.5555/ab.1](https://doi.org/10.5555/ab.1)", "doi", "10.5555/ab.1"),
        ("**DOI: 10.5555/AB\\_1**,", "doi", "10.5555/ab_1"),
        ("`10.5555/ab.1`", "doi", "10.5555/ab.1"),
        ("[doi:10.5555/ab.1]", "doi", "10.5555/ab.1"),
        ("https://press.example/doi/10.5555/ab.1/full?x=1", "doi", "10.5555/ab.1"),
        ("https://www.medrxiv.org/content/10.5555/20.01.02v2.full", "doi", "10.5555/20.01.02"),
        ('<a href="https://doi.org/10.5555/ab.1">it</a>', "doi", "10.5555/ab.1"),
        ("(PMID: 1001)", "pmid", "1001"),
        ("**PMID:** 1001.", "pmid", "1001"),
        ("[PMID 1001](https://pubmed.ncbi.nlm.nih.gov/1001/)", "pmid", "1001"),
        ("https://www.ncbi.nlm.nih.gov/pubmed/1001", "pmid", "1001"),
        ("https://pmc.ncbi.nlm.nih.gov/articles/PMC10203040/", "pmcid", "PMC10203040"),
        ("arXiv:hep-th/9901001v3", "arxiv", "hep-th/9901001"),
        ("math.GT/0309136", "arxiv", "math/0309136"),
        ("https://arxiv.org/abs/cond-mat/0102003", "arxiv", "cond-mat/0102003"),
        ("https://arxiv.org/pdf/1104.2233v2.pdf.", "arxiv", "1104.2233"),
        ("arXiv preprint arXiv:2104.12345", "arxiv", "2104.12345"),
        ("doi:10.48550/arXiv.2104.12345", "arxiv", "2104.12345"),
        ("(NCT01234567)", "nct", "NCT01234567"),
    ],
)
def test_an_id_is_read_whole(check, text, scheme, value):
    evidence = f'[{{"{scheme}": "{value.upper() if scheme == "doi" else value}"}}]'
    report = check(f"Buoys drift, as shown {text} Moorings hold.", evidence)
    assert [each.ids for each in report.citations.references] == [{scheme: value}]
    assert (rules(report), statuses(report)) == ([], ["verified"])


def test_several_ids_in_one_bracket(check):
    report = check("Buoys drift (10.5555/a.1;10.5555/a.2; PMIDs: 1000001, 1000002 and 1000003).")
    values = [value for each in report.citations.references for value in each.ids.values()]
    assert values == ["10.5555/a.1", "10.5555/a.2", "1000001", "1000002", "1000003"]


@pytest.mark.parametrize(
    "cited",
    [
        "PMID: 0",
        "PMID 912345678",
        "PMC999999999",
        "NCT99999999",
        "arXiv:2113.00001",
        "arXiv:0612.0001",
        "arXiv:1203.12345",
        f"arXiv:{(date.today().year + 2) % 100}01.00001",
        "arXiv:hep-th/0901001",
        "doi:10.xxxx/abc.1",
        "doi:10.5555/xxxxx",
    ],
)
def test_an_impossible_id_needs_no_look_up(check, services, cited):
    report = check("See [1]." + listed(cited))
    assert [(f.rule, f.severity) for f in report.findings] == [("impossible-reference", "critical")]
    assert services.requests == []


@pytest.mark.parametrize(
    ("ending", "flagged"),
    [
        (f"{date.today().year + 2};4:1-9.", True),
        (f"{date.today().year + 1};4:1-9.", False),
        ("2019;4(2950):2945-2953.", False),
    ],
)
def test_only_a_date_can_be_in_the_future(check, ending, flagged):
    report = check(listed(f"Okafor N. Harbours in 2950. Ocean Eng. {ending}"))
    assert rules(report) == ["impossible-reference"] * flagged


ENTRIES = "{0}Núñez A. " + TITLE + ". J Coast Res. 2019;4:1-9.\n{1}doi:10.5555/wave.2\n"


@pytest.mark.parametrize(
    ("marker", "entries"),
    [
        ("[1][2]", "## References\n" + ENTRIES.format("1. ", "2. ")),
        ("[1-2]", "**Sources:**\n" + ENTRIES.format("- ", "- ")),
        ("[1–2]", "References\n\n" + ENTRIES.format("1. ", "1. ")),
        ("[1, 2]", ENTRIES.format("[1] ", "[2] ")),
        ("\\[1,2\\]", ENTRIES.format("1) ", "2) ")),
        ("[^a][^b]", ENTRIES.format("[^a]: ", "[^b]: ")),
        ("<sup>1,2</sup>", "### Key references\n" + ENTRIES.format("1. ", "2. ")),
        ("(1, 2)", "## Bibliography\n" + ENTRIES.format("(1) ", "(2) ")),
        ("[1,2]", "Sources: " + ENTRIES.format("[1] ", "[2] ").replace("\n", " ")),
        ("[1,2]", "## References\n" + ENTRIES.format("1. ", "2. ").replace(" in ", "\n   in ")),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markers_lead_to_their_entries(check, marker, entries, line_end):
    answer = f"Harbour buoys drift 90 metres {marker}.\n\n{entries}".replace("\n", line_end)
    text = {"text": "Harbour buoys drift 40 metres."}
    report = check(answer, BUOYS | text, MOORINGS | text)
    assert rules(report) == ["unsupported-citation"]
    assert statuses(report) == ["unsupported", "unsupported"]


@pytest.mark.parametrize(
    "marker",
    ["(Núñez et al., 2019)", "(Nunez and van der Berg 2019; see below)", "[@nunez19]", "[nunez19]"],
)
def test_names_and_keys_lead_to_the_evidence(check, marker):
    source = BUOYS | {"id": "nunez19", "text": "Harbour buoys drift 40 metres."}
    assert rules(check(f"Harbour buoys drift 40 metres {marker}.", source)) == []
    wrong = check(f"Harbour buoys drift 90 metres {marker}.", source)
    assert rules(wrong) == ["unsupported-citation"]


@pytest.mark.parametrize(
    ("answer", "rule"),
    [
        ("See [3].", "dangling-marker"),
        ("See [1-3].", "dangling-marker"),
        ("See [@nobody].", "dangling-marker"),
        ("See [2]." + listed("doi:10.5555/tide.1"), "dangling-marker"),
        ("See[^b].\n\n[^a]: doi:10.5555/tide.1", "dangling-marker"),
        ("See Baker et al. (2010).", "reference-not-in-evidence"),
        ("See (Núñez et al., 2012).", "mismatched-reference"),
        (f"See (Baker et al., 2010).{listed(f'Núñez, A. (2019). {TITLE}.')}", "dangling-marker"),
    ],
)
def test_a_marker_that_leads_nowhere(check, answer, rule):
    assert rules(check(answer, BUOYS, MOORINGS)) == [rule]


@pytest.mark.parametrize(
    "text",
    [
        "The odds fell (95% CI [12, 45]).",
        "Scores lie in [0, 9].",
        "Then argv[7] holds the name, and so does `names[8]`.",
        "```python\nx = [7]\nprint('PMID: 0')\n```",
        "It opened (March 2020), long after Titanic (1997) and Tom and Jerry (1940).",
        "Tick the box [x] or write [your name].",
        "<!-- PMID: 0 [9] -->",
    ],
)
def test_other_brackets_are_no_citations(check, text):
    report = check(f"See [1].\n\n{text}" + listed("doi:10.5555/tide.1"), BUOYS)
    assert (rules(report), statuses(report)) == ([], ["verified"])


@pytest.mark.parametrize(
    "text",
    [
        "The call returns [1] or [2].",
        "## References\n\n- [The manual](https://example.org/manual)\n",
        "Good sources:\n\n- Spinach\n- Beans\n",
        "It is fast.[^1]\n\n[^1]: Measured on a laptop in 2023.\n",
        "You can search https://www.google.com/search?q=tides for more.",
        "```bibtex\n@article{key,\n author = {Jane Doe},\n title = {A title}}\n```",
    ],
)
def test_a_text_that_cites_no_work_has_no_section(check, services, text):
    report = check(text)
    assert (report.citations, report.findings, services.requests) == (None, (), [])


def test_a_case_that_cites_nothing_loads_nothing():
    code = (
        "import sys, sayso; sayso.check('Buoys drift.', sources=['Buoys drift.'], "
        "options={'detector': 'fast'}); print([m for m in sys.modules if 'sayso.citations.' in m])"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60)
    assert loaded.strip() == "['sayso.citations.prefilter']"


def test_bibtex_in_an_answer_is_checked(check):
    entry = f"@article{{a,\n title = {{{TITLE}}},\n author = {{Ana Núñez}},\n year = {{2009}}\n}}"
    (finding,) = check(f"Here:\n\n```bibtex\n{entry}\n```\n", BUOYS).findings
    assert (finding.rule, finding.location.line) == ("mismatched-reference", 7)


@pytest.mark.parametrize(
    "url",
    [
        "https://www.google.com/search?q=tidal+drift+harbour+buoys",
        "https://scholar.google.co.uk/scholar?hl=en&q=Nunez+2019+tidal+drift",
        "https://pubmed.ncbi.nlm.nih.gov/?term=Tidal%20drift%20of%20harbour%20buoys",
        "https://duckduckgo.com/?q=harbour+buoys+winter+storms",
        "https://www.bing.com/search?q=10.5555%2Ftide.1",
    ],
)
def test_a_search_link_is_answered_with_the_direct_one(check, url):
    (finding,) = check(f"See [the study]({url}).", BUOYS, MOORINGS).findings
    assert finding.rule == "search-link"
    assert finding.suggestion == "Link to https://doi.org/10.5555/tide.1"


@pytest.mark.parametrize(
    ("venue", "kind"),
    [
        ("Proceedings of the National Academy of Sciences", "article"),
        ("Proceedings of the Royal Society B", "article"),
        ("Proceedings of the London Mathematical Society", "article"),
        ("Proceedings of the Annual Meeting on Harbours", "conference"),
        ("Proceedings of the Tidal Society Conference", "conference"),
    ],
)
def test_a_learned_societys_proceedings_are_a_journal(venue, kind):
    text = f"Baker T, Ruiz A. Tidal drift of harbour buoys. {venue}. 2019;4(2):1-9."
    assert read_entry(text, (0, len(text))).claimed.types == (kind,)
