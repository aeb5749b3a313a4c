"""The scholarly services, played on loopback."""

import time

import pytest
from citation_fixtures import BUOYS, MOORINGS, TITLE, listed, rules, statuses
from scholarly_server import article

import sayso

WORK = {
    "title": [TITLE],
    "author": [{"family": "Núñez", "given": "Ana"}],
    "issued": {"date-parts": [[2019]]},
    "container-title": ["Journal of Coastal Research"],
    "type": "journal-article",
}
ATOM = f"<title>{TITLE}</title><published>2019-01-02</published>"
ATOM += "<author><name>Ana Núñez</name></author>"
ALEX = {
    "ids": {"doi": "https://doi.org/10.5555/data.3"},
    "title": TITLE,
    "publication_year": 2019,
    "authorships": [{"author": {"display_name": "Ana Núñez"}}],
}
PAPER = f"Núñez A. {TITLE}. J Coast Res. 2019;4:1-9."
IDS = [
    ("doi:10.5555/tide.1", "doi:10.5555/tide.9"),
    ("doi:10.5555/data.3", "doi:10.5555/data.9"),
    ("PMID: 1001", "PMID: 1009"),
    ("PMC7001", "PMC7009"),
    ("arXiv:1901.00001", "arXiv:1901.00009"),
    ("NCT00000001", "NCT00000009"),
]


@pytest.fixture
def stocked(services):
    services.crossref["10.5555/tide.1"] = WORK
    services.openalex.append(ALEX)
    services.pubmed["1001"] = article(1001, TITLE, ["Núñez A"], 2019, "J Coast Res", pmc="PMC7001")
    services.arxiv["1901.00001"] = ATOM
    services.trials["NCT00000001"] = TITLE
    return services


@pytest.mark.parametrize(("real", "absent"), IDS)
def test_an_id_is_real_or_absent_or_another_works(check, stocked, real, absent):
    other = f"Sparse routing for tiny speech models. {real}"
    report = check(listed(f"{TITLE}. {real}", absent, other))
    assert statuses(report) == ["verified", "fabricated", "mismatched"]
    assert [(f.rule, f.severity) for f in report.findings] == [
        ("non-existent-reference", "critical"),
        ("mismatched-reference", "high"),
    ]
    assert TITLE in report.findings[1].evidence[0]
    assert (report.complete, report.unchecked) == (True, ())


def test_a_doi_is_absent_only_when_doi_org_says_so(check, services):
    services.other_dois.add("10.5555/data.4")
    assert statuses(check("See doi:10.5555/data.4.")) == ["verified"]
    report = check("See doi:10.5555/data.5.", doi_url="")
    assert (statuses(report), report.complete) == (["unchecked"], True)


@pytest.mark.parametrize(
    ("update", "flagged"),
    [
        ({"updated-by": [{"type": "retraction", "DOI": "10.5555/notice"}]}, True),
        ({"updated-by": [{"type": "correction"}, {"type": "withdrawal"}]}, True),
        ({"title": [f"RETRACTED: {TITLE}"]}, True),
        ({"updated-by": [{"type": "correction"}, {"type": "expression_of_concern"}]}, False),
        ({"update-to": [{"type": "retraction", "DOI": "10.5555/other"}]}, False),
    ],
)
def test_crossrefs_retractions(check, services, update, flagged):
    services.crossref["10.5555/tide.1"] = WORK | update
    report = check(listed(f"{PAPER} doi:10.5555/tide.1"))
    assert rules(report) == ["retracted-reference"] * flagged


def notice(kind):
    return (
        f'<CommentsCorrectionsList><CommentsCorrections RefType="{kind}"><RefSource>Tides 2020'
        "</RefSource><PMID>5</PMID></CommentsCorrections></CommentsCorrectionsList>"
    )


@pytest.mark.parametrize(
    ("fields", "flagged"),
    [
        ({"types": ["Retracted Publication"]}, True),
        ({"xml": notice("RetractionIn")}, True),
        ({"xml": notice("ErratumIn")}, False),
        ({"xml": notice("RetractionOf"), "types": ["Retraction of Publication"]}, False),
    ],
)
def test_pubmeds_retractions_reach_a_source_cited_by_number(check, services, fields, flagged):
    services.pubmed["1001"] = article(1001, TITLE, **fields)
    assert rules(check("See [1].", BUOYS)) == ["retracted-reference"] * flagged


def test_citing_a_retraction_knowingly_is_no_fault(check):
    report = check("A retracted study said so [1].", BUOYS | {"kind": "Retracted Publication"})
    assert ([finding.severity for finding in report.findings], report.score) == (["info"], 0)
    assert report.citations.coverage.confirmed == 1


@pytest.mark.parametrize(("year", "flagged"), [(2018, False), (2019, False), (2020, True)])
def test_both_dates_of_a_paper_are_right(check, services, year, flagged):
    services.pubmed["1001"] = article(1001, TITLE, ["Núñez A"], 2019, "J Coast Res", online=2018)
    report = check(listed(PAPER.replace("2019", str(year)) + " PMID: 1001"))
    assert rules(report) == ["mismatched-reference"] * flagged


def test_outside_the_package_a_real_paper_is_the_lesser_finding(check, stocked):
    report = check("See doi:10.5555/tide.1 and doi:10.5555/tide.9.", MOORINGS)
    found = [(finding.type, finding.severity) for finding in report.findings]
    assert found == [("outside_reference", "medium"), ("fabricated_reference", "critical")]


def test_a_look_up_finds_a_source_that_was_cited_by_another_id(check, services):
    services.pubmed["1001"] = article(1001, TITLE, doi="10.5555/tide.1")
    (reference,) = check("See PMID 1001.", {"doi": "10.5555/tide.1"}).citations.references
    assert (reference.status, reference.in_evidence) == ("verified", True)


@pytest.mark.parametrize("index", ["crossref", "pubmed", "openalex", "arxiv"])
def test_a_title_is_found_in_any_index(check, stocked, index):
    only = dict.fromkeys(stocked.settings(), "") | stocked.settings(index)
    report = check(listed(PAPER, PAPER.replace("Núñez", "Baker")), **only)
    assert statuses(report) == ["verified", "mismatched"]


@pytest.mark.parametrize(
    ("entry", "status"),
    [
        ("Baker T. Sleep patterns of lighthouse keepers. J Coast Res. 2019;4:1-9.", "fabricated"),
        ("Baker T. Sleep patterns of keepers. 2nd ed. Leith: Quay Press; 2019.", "not_found"),
        ("Baker, T. (2019). *Sleep patterns of lighthouse keepers*. Quayside.", "not_found"),
        ("Harbour Safety Agency. (2019). Annual review of buoys. Report No. 7.", "not_found"),
        ("Baker T. Sleep patterns of lighthouse keepers. J Coast Res. 1931;4:1-9.", "not_found"),
    ],
)
def test_only_a_paper_is_fabricated_for_not_being_indexed(check, stocked, entry, status):
    report = check(listed(entry))
    decision = "unverified" if status == "not_found" else "auto_rejected"
    assert (statuses(report), report.decision) == ([status], decision)


@pytest.mark.parametrize(
    "failure",
    [(503, ""), (403, ""), (404, "<p>No route</p>"), (200, "<html>Log in</html>"), (200, "{}")],
)
def test_a_failed_look_up_neither_passes_nor_accuses(check, services, failure):
    services.broken = dict.fromkeys(
        ["crossref", "doi", "pubmed", "arxiv", "openalex", "trials"], failure
    )
    report = check(listed(*(absent for _, absent in IDS), PAPER), arxiv_url=f"{services.url}/arxiv")
    assert (report.findings, report.decision) == ((), "incomplete")
    assert set(statuses(report)) == {"unchecked"}


@pytest.mark.parametrize("index", ["pubmed", "openalex", "arxiv"])
@pytest.mark.parametrize("word", ["don't", "don’t", "Rømer"])
def test_a_title_with_a_word_that_indexes_spell_in_their_own_way(check, services, index, word):
    title = f"Why harbour pilots {word} trust tide tables"
    services.arxiv["1901.00001"] = ATOM.replace(TITLE, title)
    services.openalex.append(ALEX | {"title": title})
    services.pubmed["1001"] = article(1001, title, ["Núñez A"], 2019, "J Coast Res")
    only = dict.fromkeys(services.settings(), "") | services.settings(index)
    assert statuses(check(listed(PAPER.replace(TITLE, title)), **only)) == ["verified"]


def test_an_arxiv_id_with_a_zero_too_few_or_too_many(check, services):
    services.arxiv |= {"1901.00001": ATOM, "1401.0002": ATOM}
    assert statuses(check("See arXiv:1901.0001 and arXiv:1401.00002.")) == ["verified"] * 2


def test_an_unknown_archive_does_not_fail_the_other_arxiv_ids(check, stocked):
    report = check("See arXiv:1901.00001 and arXiv:tides/0101001.")
    assert statuses(report) == ["verified", "unchecked"]


def test_a_few_dois_cost_nothing_at_openalex(check, stocked):
    stocked.openalex_is_spent = True
    report = check(listed("Sparse routing for tiny speech models. doi:10.5555/data.3"))
    assert statuses(report) == ["mismatched"]


def test_an_unindexed_title_is_no_proof_while_its_id_is_unchecked(check, services):
    services.broken["doi"] = (403, "")
    report = check(listed(f"{PAPER} doi:10.5555/data.4"))
    assert (report.findings, report.decision) == ((), "incomplete")


def test_an_outage_is_not_cached_and_an_answer_is(check, stocked):
    stocked.broken["pubmed"] = (403, "")
    assert not check("See PMID 1001.").complete
    stocked.broken.clear()
    assert statuses(check("See PMID 1001 and PMID 1009.")) == ["verified", "fabricated"]
    stocked.requests.clear()
    report = check("See PMID 1001, PMID 1009 and PMID 1002.", offline=True)
    assert statuses(report) == ["verified", "fabricated", "unchecked"]
    assert (stocked.requests, report.complete) == ([], True)


def test_a_hundred_ids_take_few_requests(check, services):
    cited = []
    for n in range(1, 21):
        services.crossref[f"10.5555/a.{n}"] = {"title": [f"Paper {n}"]}
        services.pubmed[str(n)] = article(n, f"Paper {n}")
        services.arxiv[f"1901.{n:05}"] = ATOM
        services.trials[f"NCT{n:08}"] = TITLE
        cited += (
            f"10.5555/a.{n}",
            f"PMID {n}",
            f"arXiv:1901.{n:05}",
            f"NCT{n:08}",
            f"10.5555/no.{n}",
        )
    report = check(listed(*cited))
    assert statuses(report) == (["verified"] * 4 + ["fabricated"]) * 20
    assert len(services.requests) <= 10


def test_requests_keep_to_the_services_pace(services):
    with sayso.Checker() as checker:
        started = time.monotonic()
        for pmid in range(1, 5):
            checker.check(sayso.Case(response=f"See PMID {pmid}."))
    assert time.monotonic() - started >= 3 / 3


def test_only_ids_and_titles_leave_and_no_address_is_fetched(check, stocked):
    page = f"{stocked.url}/crossref/private-page"
    answer = f"Secret plans (PMID 1001, {page})." + listed(PAPER, f"[Secret notes]({page})")
    check(answer, MOORINGS, prompt="Secret?", pubmed_key="k1", contact_email="me@example.org")
    sent = " ".join(stocked.requests).lower()
    assert "secret" not in sent
    assert "private-page" not in sent
    assert "api_key=k1" in sent
    assert "mailto=me@example.org" in sent


@pytest.mark.parametrize(
    "setting",
    [
        'pubmed_url = "http://127.0.0.1:1"',
        'contact-email = "a@example.org"',
        'citations.model = "x"',
    ],
)
def test_a_project_cannot_name_an_address(write, setting):
    write("sayso.toml", setting)
    with pytest.raises(sayso.InputError, match="a project cannot set"):
        sayso.Checker()
