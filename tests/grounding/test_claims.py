"""Which parts of an answer count as claims, and where they stand."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sayso.grounding.sentences import sentence_spans

SOURCE = "The pool opens at 7 am on weekdays."


def claims(report):
    return [claim.text for claim in report.grounding.claims]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It rained. Play stopped!", ["It rained.", "Play stopped!"]),
        ("Dr. Lee paid $4.50, i.e. half.", ["Dr. Lee paid $4.50, i.e. half."]),
        ("J. K. Smith joined the U.S. Army.", ["J. K. Smith joined the U.S. Army."]),
        ("She moved to the U.S. He stayed.", ["She moved to the U.S.", "He stayed."]),
        ("Fig. 2 shows rain. [1] Sun followed.", ["Fig. 2 shows rain. [1]", "Sun followed."]),
        ('He said "Go home." Nobody moved.', ['He said "Go home."', "Nobody moved."]),
        ("泳池七点开放。周末休息！", ["泳池七点开放。", "周末休息！"]),
        ("「もう帰る。」と彼は言った。雨だった。", ["「もう帰る。」と彼は言った。", "雨だった。"]),
        ("# Hours\n\n- Opens early\n2. Shuts late", ["Opens early", "Shuts late"]),
        ("> The pool is\n> very deep.", ["The pool is\n> very deep."]),
        ("| Day | Opens |\n|---|---|\n| Monday | 7 am |", ["| Monday | 7 am |"]),
        ("It is deep.\n\n```text\nNot a claim.\n```", ["It is deep."]),
        ("It is deep.\n\n## Sources\n\n- Pool leaflet, 2020", ["It is deep."]),
        ("Here is a summary:\nIt is deep.", ["It is deep."]),
        ("Great question! It is deep. Do you swim? Hope this helps!", ["It is deep."]),
        ("No. I'd recommend contacting the front desk.", []),
        ("I understand that the fee is $90.", ["I understand that the fee is $90."]),
        ("Please contact desk@pool.example.", ["Please contact desk@pool.example."]),
    ],
)
def test_an_answer_is_split_into_its_claims(fast, answer, expected):
    assert claims(fast(answer, SOURCE)) == expected


@pytest.mark.parametrize(
    "answer",
    [
        "The notes say nothing about parking, so I can't tell you.",
        "I don't know.",
        "Unable to answer based on the given passages.",
        "I'm sorry, but the documents do not mention parking. Is there anything else?",
        "Unfortunately, the information I have doesn't cover that. You may want to contact staff.",
        "资料中没有提到停车。",
    ],
)
def test_an_abstention_is_neither_faulted_nor_credited(fast, answer):
    report = fast(answer, SOURCE)
    assert (report.findings, report.ok) == ((), True)
    assert (report.grounding.abstained, report.grounding.support) == (True, None)


@pytest.mark.parametrize(
    "answer",
    [
        "The notes don't say, but parking costs $12 at the Marlow garage.",
        "I don't know. Parking costs $12 at the Marlow garage.",
        "I think parking costs $12 at the Marlow garage, though I'm not certain.",
    ],
)
def test_an_abstention_does_not_shield_the_claim_beside_it(fast, answer):
    report = fast(answer, SOURCE)
    assert [finding.rule for finding in report.findings] == ["unsupported-sentence"]
    assert (report.grounding.abstained, len(report.grounding.abstentions)) == (False, 1)


def test_an_answer_that_only_chats_makes_no_claim(fast):
    report = fast("Thanks! Anything else?", SOURCE)
    assert (report.ok, report.coverage.total) == (True, 0)
    assert (report.grounding.abstained, report.grounding.support) == (False, None)


def test_the_end_of_an_endless_sentence_is_read(fast):
    answer = "the pool opens on weekdays, " * 60 + "and Zorbex sells nine purple yachts for $900"
    assert "Zorbex" in fast(answer, SOURCE).findings[-1].location.snippet


PIECES = [*"\n\n .,:|-*#>[]()\"'`é池。$%/", "\r\n", "pool", "7", "1.5", "May", "not", "am", "Dr"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(TEXTS, TEXTS)
@settings(deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_every_claim_stands_where_the_report_says(fast, answer, source):
    answer = f"Lanes {answer}"
    lines = answer.replace("\r\n", "\n").split("\n")
    for claim in fast(answer, f"pool {source}").grounding.claims:
        assert lines[claim.line - 1][claim.column - 1 :].startswith(claim.text.splitlines()[0])


def test_a_letter_ends_a_sentence_before_a_word_that_is_no_surname():
    text = "It was written in C. Here's why J. Hart chose it."
    assert [text[slice(*span)] for span in sentence_spans(text)] == [text[:20], text[21:]]
