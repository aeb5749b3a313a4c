import tomllib

import pytest
from sample_answers import CLEAN, INJECTION, INVENTED, TWICE_WRONG

from sayso import InputError
from sayso.core.config import load_settings
from sayso.history.analytics.overview import overview
from sayso.history.analytics.tuning import tuning
from sayso.history.period import Period
from sayso.history.queries import find_record
from sayso.history.recording import record
from sayso.history.reviews import NewReview, add_review


def standing(history, given):
    interaction = find_record(history, given.id).interaction
    return interaction.needs_review, interaction.faulty


def test_an_answer_leaves_the_queue_when_each_finding_has_a_verdict(history, entry):
    [given] = record(history, [entry(TWICE_WRONG)])
    first, second = (each.id for each in given.report.findings)
    add_review(history, given.id, NewReview(verdict="dismissed", finding_id=first))
    assert standing(history, given) == (True, None)
    add_review(history, given.id, NewReview(verdict="confirmed"))
    assert find_record(history, given.id).verdicts == {first: "dismissed", second: "confirmed"}
    assert standing(history, given) == (False, True)
    add_review(history, given.id, NewReview(verdict="dismissed", finding_id=second))
    assert standing(history, given) == (False, False)
    assert [(rate.count, rate.total) for rate in tuning(history).precision] == [(0, 1), (0, 1)]


def test_a_traceback_counts_as_a_miss_once(history, entry):
    [given] = record(history, [entry(CLEAN)])
    for _ in range(2):
        add_review(history, given.id, NewReview(traceback="KeyError: 'total'"))
    assert standing(history, given) == (False, True)
    assert overview(history, Period()).misses == tuning(history).current.misses == 1


def test_invalid_reviews_are_refused_and_change_nothing(history, entry):
    given, other = record(history, [entry(INVENTED), entry(INVENTED)])
    foreign = other.report.findings[0].id
    for interaction, review, cause in [
        (given.id, NewReview(), "say what was missed"),
        (given.id, NewReview(verdict="confirmed", traceback="x"), "a traceback records a miss"),
        (given.id, NewReview(verdict="confirmed", finding_id=foreign), "there is no finding"),
        (given.id, NewReview(finding_id=foreign, note="x"), "is `confirmed` or `dismissed`"),
        (foreign, NewReview(note="x"), "there is no interaction"),
        ("1 OR 1=1", NewReview(note="x"), "there is no interaction"),
    ]:
        with pytest.raises(InputError, match=cause):
            add_review(history, interaction, review)
    assert find_record(history, given.id).reviews == ()
    assert find_record(history, other.id).verdicts == {}


def reviewed(history, entry, answer, confirmed, dismissed):
    given = record(history, [entry(answer) for _ in range(confirmed + dismissed)])
    for number, each in enumerate(given):
        verdict = "confirmed" if number < confirmed else "dismissed"
        add_review(history, each.id, NewReview(verdict=verdict))


def test_suggestions_weigh_a_miss_against_false_alarms(history, open_history, entry):
    reviewed(history, entry, INJECTION, 10, 0)
    assert tuning(history).suggested is None
    reviewed(history, entry, INVENTED, 5, 10)
    assert (tuning(history).suggested.threshold, tuning(history).config) == (15, "")
    cheap = tuning(open_history(miss_cost=1))
    assert (cheap.current.cost, cheap.suggested.cost, cheap.suggested.threshold) == (10, 5, 21)
    reviewed(history, entry, INVENTED, 0, 30)
    suggested = load_settings(tomllib.loads(tuning(history).config))
    assert (suggested.thresholds.review, suggested.rules) == (21, {"foreign-api": "low"})
