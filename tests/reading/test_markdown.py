import pytest

import sayso
from sayso.input.markdown.reader import read_markdown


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
        "Before: ```python\na = 1``` After.",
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


RULE = "-" * 20


@pytest.mark.parametrize(
    ("code", "tag"),
    [
        (
            "def area(r):\n    # Multiply the square by pi.\n    return r\n\n# Print one.\narea(2)",
            "code",
        ),
        ("import a\n'''\nThis text is a string.\n'''\nX, y = a.load()", "code"),
        ("# A comment comes first.\nLIMIT = 3\nimport a", "code"),
        ("const fs = require('fs');\n\n(async () => {\n  // Read it all.\n})();", "js"),
        ("function f(a) {\n  return `\nThis text is a string.\n`;\n}", "js"),
        ("import A from 'a';\nexport default () => (\n  <div>Some words here.</div>\n);", "js"),
        ("let total = Vec::new();", "code"),
    ],
)
@pytest.mark.parametrize("around", ["{}", "\n{}\n", RULE + "\n{}\n" + RULE])
@pytest.mark.parametrize("after", ["That prints it.", "**Notes**", "- one", "就是这样。"])
def test_unfenced_code_is_one_block(code, tag, around, after):
    markdown = read_markdown(f"Here is the script:\n{around.format(code)}\n{after}")
    assert [(block.text, block.tag) for block in markdown.blocks] == [(code, tag)]
    assert markdown.prose[-1].text == after


@pytest.mark.parametrize(
    "text", ["import duties rose.", "for now, wait", "Solve it:\nx = 3\nf(x) = 9", "let me see"]
)
def test_prose_that_opens_like_a_statement_is_no_block(text):
    assert read_markdown(text).blocks == []
