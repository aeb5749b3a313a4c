"""What is masked as a credential, and what only looks like one."""

import pytest

from sayso.core.masking import masked


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('{ pass: "Wint3r2025" }', '{ pass: "Win*******" }'),
        ("DB_PWD=Wint3r2025", "DB_PWD=Win*******"),
        ("curl -u ada:Wint3r2025 localhost", "curl -u ada:Win******* localhost"),
        ("redis://:letmein@cache, then letmein", "redis://:let****@cache, then letmein"),
    ],
)
def test_a_credential_keeps_three_characters(text, shown):
    assert masked(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        'compass = "north2south"',
        'api_key = os.environ["API_KEY"]',
        'password = "<your password>"',
        "token = read_token2(path)",
    ],
)
def test_other_text_is_left(text):
    assert masked(text) == text
