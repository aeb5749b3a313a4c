"""The prose benchmarks on a real model. Run with `-m local_model`."""

import pytest
from benchmark_data import benchmark, documents, faithbench, questions, saved

pytestmark = pytest.mark.local_model


@pytest.mark.parametrize(
    ("name", "data", "more"),
    [
        ("faithbench", faithbench, ("--temperature", 0)),
        ("summaries", documents, ()),
        ("confabulation", questions, ()),
    ],
)
def test_a_real_model_is_scored(local_model, name, data, more):
    done = benchmark("run", name, "--model", local_model, "--data", data(), "--limit", 1, *more)
    outcomes = [each for result in saved(name) for each in result["outcomes"].values()]
    status = 3 if "named no level" in done.err else 0
    assert (done.status, len(outcomes)) == (status, 2 if name == "faithbench" else 1)
    assert all(each["output_tokens"] > 0 for each in outcomes)
