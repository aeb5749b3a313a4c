"""The summary lines agree with each other and with the findings."""

from citation_fixtures import rules

TEXT = "Harbour buoys drifted 40 metres in a spring tide. None of them sank."
DRIFT = {"title": "Tidal drift of harbour buoys", "doi": "10.5555/t.1", "pmid": 11, "text": TEXT}
PLAN = DRIFT | {
    "title": "Chains against the drift of harbour buoys: study protocol for a trial",
    "text": "This trial will test whether chains reduce the drift of harbour buoys in winter.",
}


def test_a_result_credited_to_a_protocol_is_doubted_and_never_excellent(check):
    report = check("A trial found that chains reduced the drift of harbour buoys [1].", PLAN)
    (finding,) = report.findings
    assert (finding.severity, report.citations.band) == ("medium", "good")
    assert report.citations.summary.startswith("1 reference: 1 in doubt. Graded good at best")
    assert PLAN["text"] in finding.evidence[0]
    assert rules(check("A trial will test whether chains reduce drift [1].", PLAN)) == []


def test_an_unsupported_claim_on_a_bare_passage_is_never_excellent(check):
    answer = "Harbour buoys drifted {} metres in a spring tide [1]."
    assert check(answer.format(40), TEXT).citations.band == "excellent"
    assert check(answer.format(90), TEXT).citations.band != "excellent"


def test_a_capped_band_gives_its_reason(check):
    section = check("Harbour buoys drifted 90 metres in a spring tide [1].", DRIFT).citations
    assert (section.grade, section.band) == (100, "fair")
    assert section.summary.endswith("1 unsupported. Graded fair because of a serious finding.")


def test_a_long_headline_is_cut_at_a_word(check):
    quote = "the buoys of the harbour were carried extraordinarily far towards the lighthouse"
    report = check(f'Harbour buoys drifted 40 metres, "{quote}" [1].', DRIFT)
    assert report.findings[0].message.endswith('carried extraordinarily far…"')


def test_a_work_cited_in_two_ways_counts_once(check):
    answer = "Harbour buoys drifted 40 metres (PMID: 11). None of them sank (doi:10.5555/t.1)."
    section = check(answer, DRIFT, profile="medical").citations
    assert section.summary.startswith("1 reference: 1 verified (compared: pmid).")
    assert section.mix[0].count == 1


def test_a_reference_that_may_exist_is_not_called_fabricated_or_counted_as_a_trial(check, services):
    entry = "[1] Ray J. Buoy drift: a multicentre trial. Lancet. 2019;20:511. doi:10.5555/x.9"
    off = dict.fromkeys(services.settings(), "")
    section = check(f"See [1].\n\nReferences:\n{entry}", DRIFT, profile="medical", **off).citations
    assert section.summary.startswith("1 reference: 1 not in the evidence.")
    assert [share.count for share in section.mix] == [1, 0, 0, 0, 1]


def test_the_mix_is_one_finding_that_can_be_met_and_explains_its_minimum(check):
    package = [{"pmid": n, "title": f"Buoys, part {n}"} for n in range(1, 9)]
    package.append({"pmid": 9, "title": "Buoys: a systematic review"})
    report = check("See [1-3].", *package, profile="medical")
    (finding,) = report.findings
    assert (finding.location.column, len(finding.evidence), report.citations.grade) == (1, 2, 90)
    assert finding.suggestion.startswith("Swap the weakest")
    assert rules(check("See [1, 2, 9].", *package, profile="medical")) == []
    (finding,) = check("See [1, 9].", *package, profile="medical").findings
    assert finding.evidence[0].endswith("at least 6, and the evidence allows 3")
