"""Confidence from log-probabilities, API frequency from an index, and the risk that follows."""

import math
import re

import pytest
from command import run

import sayso
from sayso.code.risk.api_index import frequency_of

CODE = "import textwrap\n\nprint(textwrap.dedent('é'))\n"


def tokens(text, usual=1.0, **unsure):
    pieces = re.findall(r"\s*\w+|\s*\W", text)
    return [{"token": t, "logprob": math.log(unsure.get(t.strip(), usual))} for t in pieces]


def test_unsure_tokens_are_mapped_to_lines_and_calls(check):
    answer = f"Perhaps so:\n\n```python\n{CODE}```\n"
    section = check(response=answer, logprobs=tokens(answer, Perhaps=0.01, dedent=0.2)).code
    assert section.confidence.mean == pytest.approx(1 - 0.8 / section.confidence.tokens, abs=1e-4)
    assert [(each.text, each.probability, each.place.line) for each in section.confidence.low] == [
        ("dedent", 0.2, 6)
    ]
    [call] = section.confidence.calls
    assert (call.api, call.weakest_token, call.place.line) == ("textwrap.dedent", "dedent", 6)
    [api] = section.apis
    assert (api.name, "text" in api.signature, api.frequency) == (
        "textwrap.dedent",
        True,
        "unknown",
    )


HALF = math.log(0.5)


@pytest.mark.parametrize(
    "logprobs",
    [
        [["x = ", HALF], ["'é'", 0]],
        {"tokens": ["x = ", "'é'"], "token_logprobs": [HALF, 0]},
        {
            "chosenCandidates": [
                {"token": "x = ", "logProbability": HALF},
                {"token": "'é'", "logProbability": 0},
            ]
        },
        {
            "content": [
                {"token": "x = '\\xc3", "logprob": HALF, "bytes": [*b"x = '\xc3"]},
                {"token": "\\xa9", "logprob": 0, "bytes": [0xA9]},
                {"token": "'", "logprob": -9999.0, "bytes": None},
            ]
        },
    ],
)
def test_each_providers_shape(check, logprobs):
    report = check("x = 'é'", logprobs=logprobs)
    assert (report.code.confidence.mean, report.unchecked) == (0.75, ())


@pytest.mark.parametrize("logprobs", ["high", [0.9], [["x", 0.9]], [["x", "low"]], {"tokens": 1}])
def test_bad_logprobs_are_an_input_error(check, logprobs):
    with pytest.raises(sayso.InputError, match="`logprobs`"):
        check("x = 1", logprobs=logprobs)


def test_tokens_of_another_text_give_only_the_mean(check):
    report = check("x = 1", logprobs=[["other", HALF]])
    assert (report.code.confidence.mean, report.code.confidence.low) == (0.5, ())
    assert "do not spell the text" in report.unchecked[0].reason


@pytest.mark.parametrize(
    ("mean", "level", "decision"),
    [
        (None, "unknown", "auto_approved"),
        (0.9, "low", "auto_approved"),
        (0.89, "medium", "auto_approved"),
        (0.8, "medium", "auto_approved"),
        (0.79, "high", "human_review_required"),
    ],
)
def test_risk_follows_confidence(check, mean, level, decision):
    report = check(CODE, logprobs=mean and tokens(CODE, mean))
    assert (report.code.risk.level, report.decision) == (level, decision)


@pytest.mark.parametrize(("mean", "decision"), [(0.95, "auto_approved"), (0.85, "auto_rejected")])
def test_medium_risk_checks_types_strictly(check, mean, decision):
    code = "def shout(text: str | None) -> int:\n    return text\n"
    assert check(code, logprobs=tokens(code, mean)).decision == decision


def test_the_bands_of_frequency():
    bands = [frequency_of(count) for count in (None, 0, 10, 11, 100, 101)]
    assert bands == ["unknown", "low", "low", "medium", "medium", "high"]


def test_an_index_rates_each_api_and_a_rare_one_asks_for_review(tmp_path, own_home):
    (tmp_path / "corpus").mkdir()
    calls = "import re\nimport textwrap as t\n" + "re.compile('a').match('a')\n" * 110
    (tmp_path / "corpus/a.py").write_text(calls + "t.dedent('')\n" * 11)
    assert "2 of high, 1 of medium and 0 of low" in run("index", tmp_path / "corpus").out
    with sayso.Checker() as checker:
        common = checker.check(sayso.Case(files={"a.py": CODE}))
        rare = checker.check(sayso.Case(files={"a.py": CODE.replace("dedent", "wrap")}))
    assert (common.code.apis[0].count, common.code.risk.level, common.ok) == (11, "low", True)
    assert (rare.code.apis[0].frequency, rare.decision) == ("low", "human_review_required")
    assert "textwrap.wrap" in rare.reasons[0]

    (own_home / "api-index.json").write_text('{"version": 2}')
    assert "`sayso index FOLDER` writes it" in run("check", tmp_path / "corpus").refusal()
    (tmp_path / "corpus/a.py").write_text("x = 1")
    assert "calls no library" in run("index", tmp_path / "corpus").refusal()


def test_a_change_under_a_critical_path_asks_for_review():
    cases = [
        sayso.Case(files={"app/auth/login.py": "x = 1"}),
        sayso.Case(files={"app/views.py": "x = 1"}),
        sayso.Case(files={"auth/a.py": "x = 1", "b.py": "x = 1"}, before={"auth/a.py": "x = 1"}),
    ]
    with sayso.Checker(critical_paths=["auth/"]) as checker:
        reports = checker.check_many(cases)
    assert [each.ok for each in reports] == [False, True, True]
    assert reports[0].reasons == ("a critical path holds app/auth/login.py",)
