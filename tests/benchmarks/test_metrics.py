"""Our measures against scikit-learn's and SciPy's."""

import random
from collections import Counter

import pytest
from optional_dependencies import require

from sayso.benchmarks.bootstrap import Sample
from sayso.benchmarks.detection import ConfusionMatrix, Prediction

require("sklearn")
import numpy  # noqa: E402
from scipy import stats  # noqa: E402
from sklearn import metrics  # noqa: E402


def drawn(classes, size, seed):
    draw = random.Random(seed)
    truths = draw.choices(classes, weights=range(1, len(classes) + 1), k=size)
    return truths, [truth if draw.random() < 0.4 else draw.choice(classes) for truth in truths]


def tally(truths, predictions, seed=0):
    return ConfusionMatrix(map(Prediction, range(len(truths)), truths, predictions), seed)


@pytest.mark.parametrize("classes", [[False, True], ["a", "b", "c", "d"]])
@pytest.mark.parametrize("size", [30, 201])
def test_measures_agree_with_scikit_learn(classes, size):
    pair = drawn(classes, size, seed=size)
    ours = tally(*pair)
    precisions, recalls, *_ = metrics.precision_recall_fscore_support(*pair, labels=classes)
    assert [ours.precision(each).value for each in classes] == pytest.approx(precisions)
    assert [ours.recall(each).value for each in classes] == pytest.approx(recalls)
    assert ours.balanced_accuracy().value == pytest.approx(metrics.balanced_accuracy_score(*pair))
    assert ours.kappa().value == pytest.approx(metrics.cohen_kappa_score(*pair))
    assert ours.entropy().value == pytest.approx(
        stats.entropy([*Counter(pair[1]).values()], base=2)
    )


def test_error_cost_weighs_misses():
    pair = drawn([False, True], 200, seed=1)
    _, false_alarms, misses, _ = metrics.confusion_matrix(*pair).ravel()
    assert tally(*pair).cost(3).value == pytest.approx((3 * misses + false_alarms) / 2)


def test_what_is_undefined_has_no_value():
    ours = tally([False] * 5, [False] * 5)
    undefined = ours.precision(True), ours.recall(True), ours.balanced_accuracy(), ours.kappa()
    assert [each.value for each in undefined] == [None] * 4
    assert tally([], []).entropy().value is None


def test_intervals_agree_with_scipy_and_follow_the_seed():
    truths, predictions = drawn([False, True], 400, seed=2)
    hits = numpy.equal(truths, predictions)[numpy.array(truths)]
    theirs = stats.bootstrap((hits,), numpy.mean, method="percentile", random_state=0)
    ours = tally(truths, predictions).recall(True)
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.01)
    assert tally(truths, predictions).recall(True) == ours
    assert tally(truths, predictions, seed=1).recall(True) != ours


def test_copies_of_one_source_do_not_narrow_an_interval():
    items = [(number, {"bad": number % 3 == 0, "all": 1}) for number in range(30)]
    assert Sample(items * 10).rate("bad", "all") == Sample(items).rate("bad", "all")


def test_a_rate_of_none_or_all_gets_the_exact_interval():
    sample = Sample((number, {"good": 1, "all": 1}) for number in range(10))
    exact = stats.binomtest(0, 10).proportion_ci()
    assert sample.rate("bad", "all").high == pytest.approx(exact.high)
    assert sample.rate("good", "all").low == pytest.approx(1 - exact.high)


def test_a_rate_that_rests_on_one_source_says_next_to_nothing():
    rate = Sample([("a", {"bad": 1, "all": 2}), ("b", {"other": 1})]).rate("bad", "all")
    assert (rate.low, rate.value, rate.high) == pytest.approx((0.0125, 0.5, 0.9875))
