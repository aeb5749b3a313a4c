import pytest

import sayso
from sayso.input.markdown import read_markdown


def parts(text):
    markdown = read_markdown(text)
    prose = [text[each.start : each.end].strip() for each in markdown.paragraphs]
    return prose, [block.text for block in markdown.blocks]


@pytest.mark.parametrize(
    "text",
    [
        "Before:\n```python\na = 1\n```\nAfter.",
        "Before: ```python\na = 1\n```\n\nAfter.",
        "Before:\n```python\na = 1```\nAfter.",
        "Before:\n```python\na = 1\n``` After.",
        "Before:\n```python a = 1```\nAfter.",
        "Before:\r\n> ```\r\n> a = 1\r\n> ```\r\n\r\nAfter.",
        "Before:\n\n    a = 1\n\nAfter.",
        "````markdown\nBefore:\n```python\na = 1\n```\nAfter.\n````",
        "---\ntitle: One\n---\nBefore:\n```python\na = 1\n```\nAfter.",
    ],
)
def test_code_and_prose_agree_on_where_a_block_ends(text):
    assert parts(text) == (["Before:", "After."], ["a = 1"])


def test_prose_after_a_fence_that_opens_in_mid_line_is_checked():
    answer = (
        "The roof cost $5 million. See: ```python\nradius = 17\n```\n\nThe roof cost $9 million."
    )
    with sayso.Checker(offline=True, detector="fast") as checker:
        report = checker.check(sayso.Case(response=answer, sources=["The roof cost $5 million."]))
    assert [(each.rule, each.location.line) for each in report.findings] == [("changed-number", 5)]
