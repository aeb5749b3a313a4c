import pytest

import sayso

CRITICAL, HIGH, MEDIUM = "example-absent", "example-tides==7", "example-tides[a]"


def check(*requirements, files=None, profile=None, **settings):
    files = files or {"requirements.txt": "\n".join(requirements)}
    with sayso.Checker(**settings) as checker:
        return checker.check(sayso.Case(files=files, options={"profile": profile}))


@pytest.mark.parametrize(
    ("requirements", "score", "decision"),
    [
        (["example-tides"], 0, "auto_approved"),
        ([MEDIUM], 5, "approved_with_warnings"),
        (["example-tides[a,b]"], 10, "approved_with_warnings"),
        (["example-tides[a,b,c]"], 15, "human_review_required"),
        ([HIGH, MEDIUM], 25, "human_review_required"),
        ([HIGH, "example-tides[a,b]"], 30, "auto_rejected"),
        ([CRITICAL], 50, "auto_rejected"),
        ([CRITICAL, "example-malware", HIGH], 100, "auto_rejected"),
        ([MEDIUM] * 4, 5, "approved_with_warnings"),
    ],
)
def test_scores_and_decisions(requirements, score, decision):
    report = check(*requirements)
    assert (report.score, report.decision) == (score, decision)
    assert report.ok == (score < 15)


def test_low_findings_never_reach_a_warning():
    report = check("example-tides[a,b,c,d,e,f]", rules={"non-existent-extra": "low"})
    assert (len(report.findings), report.score, report.decision) == (6, 4, "auto_approved")


def test_the_worst_file_gives_the_score_and_all_give_the_density():
    report = check(files={"requirements.txt": f"{HIGH}\n#\n#\n", "a/requirements.txt": MEDIUM})
    assert (report.score, report.density) == (20, 625)


@pytest.mark.parametrize(
    ("requirement", "options", "decision"),
    [
        (MEDIUM, {"fail_on": "medium"}, "auto_rejected"),
        (HIGH, {"fail_on": "medium"}, "auto_rejected"),
        (HIGH, {"fail_on": "critical"}, "approved_with_warnings"),
        (MEDIUM, {"weights": {"medium": 30}}, "auto_rejected"),
        (HIGH, {"thresholds": {"review": 25}}, "approved_with_warnings"),
        (HIGH, {"rules": {"non-existent-version": "off"}}, "auto_approved"),
        (HIGH, {"rules": {"non-existent-version": "critical"}}, "auto_rejected"),
        (MEDIUM, {"profile": "strict"}, "auto_rejected"),
        (HIGH, {"profile": "lenient"}, "approved_with_warnings"),
        (
            HIGH,
            {"profile": "mine", "profiles": {"mine": {"weights": {"high": 1}}}},
            "auto_approved",
        ),
    ],
)
def test_the_gate_is_a_setting(requirement, options, decision):
    assert check(requirement, **options).decision == decision


def test_an_outage_spoils_only_an_approval(registry):
    registry.fail(400, "example-charts")
    approved, blocked = check("example-charts"), check("example-charts", HIGH)
    assert (approved.decision, approved.ok, approved.complete) == ("incomplete", False, False)
    assert approved.reasons == ("package example-charts could not be checked",)
    assert (blocked.decision, blocked.complete) == ("human_review_required", False)


def test_offline_is_a_choice_and_no_outage(registry):
    report = check(CRITICAL, offline=True)
    assert (report.decision, report.complete, registry.requests) == ("unverified", True, [])
    assert [each.what for each in report.unchecked] == ["package example-absent"]
