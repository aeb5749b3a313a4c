"""Patterns for credentials, shared by the `hardcoded-secret` rule and the masking of reports."""

import re
from collections.abc import Iterator

# Each starts with fixed text, which lets a search skip through a large file.
FORMATS = {
    "an AWS access key": ("AKIA", r"[A-Z2-7]{16}\b"),
    "a GitHub token": ("gh", r"[pousr]_[A-Za-z0-9]{36,}"),
    "a GitHub access token": ("github_pat_", r"\w{60,}"),
    "a GitLab token": ("glpat-", r"[\w-]{20,}"),
    "a Google API key": ("AIza", r"[\w-]{35}"),
    "a Hugging Face token": ("hf_", r"[A-Za-z]{34}\b"),
    "an OpenAI or Anthropic key": ("sk-", r"(?:(?:proj|ant|svcacct)-[\w-]{30,}|[A-Za-z0-9]{32,})"),
    "a SendGrid key": ("SG.", r"[\w-]{22}\.[\w-]{43}"),
    "a Slack token": ("xox", r"[abprs]-\d{8,}-[\w-]{20,}"),
    "a Stripe key": ("sk_live_", r"[A-Za-z0-9]{20,}"),
    "a private key": ("-----BEGIN ", r"[A-Z ]*PRIVATE KEY-----(?:\\n|[\s\"'+,]){1,40}[\w+/]{40,}"),
}
IN_ADDRESS = r"://[\w.%-]{0,64}:([^\s:@/\"'`]{6,128})@([\w.-]+)"
SIGNING_KEY = r"""jwt\.(?:sign|encode|verify|decode)\([^\n]{1,200}?, ["']([^\s"']{6,})["']"""
SECRET_NAME = (
    r"(?i)(?:pass(?:word|wd|phrase)|(?:(?<![\w-])|_)(?:pass|pwd)|secret|token"
    r"|(?:api|secret|access|private|auth|signing|encryption)[_-]?key)$"
)

# Masking errs the other way from a finding, so it takes more formats, and looser ones.
_TOKENS = (
    ("AKIA", r"[A-Z0-9]{16}"),
    ("ASIA", r"[A-Z0-9]{16}"),
    ("gh", r"[pousr]_[A-Za-z0-9]{20,}"),
    ("github_pat_", r"\w{20,}"),
    ("glpat-", r"[\w-]{20,}"),
    ("AIza", r"[\w-]{30,}"),
    ("hf_", r"[A-Za-z0-9]{30,}"),
    ("sk-", r"(?:(?:proj|ant|svcacct|or)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
    ("gsk_", r"[A-Za-z0-9]{30,}"),
    ("SG.", r"[\w-]{20,}\.[\w-]{20,}"),
    ("xox", r"[a-z]-[\w-]{20,}"),
    ("k_live_", r"[A-Za-z0-9]{16,}"),
    ("k_test_", r"[A-Za-z0-9]{16,}"),
    ("npm_", r"[A-Za-z0-9]{36}"),
    ("pypi-", r"Ag[\w-]{40,}"),
    ("eyJ", r"[\w-]{10,2000}+\.eyJ[\w-]{10,}+\.[\w-]{10,}"),
)
_KEY_BLOCK = r"PRIVATE KEY(?: BLOCK)?-----([^-]{40,10000}+)"
_IN_CONTEXT = {
    "://": IN_ADDRESS,
    "jwt.": SIGNING_KEY,
    "Bearer ": r"Bearer ([\w.~+/=-]{16,})",
    "Basic ": r"Basic ([A-Za-z\d+/]{12,}=*)",
    " -u ": r""" -u \\?["']?[\w.@-]{1,64}:([^\s"'\\]{6,128})""",
}
_NAME_SUFFIXES = ("pass", "pwd", "secret", "token", "key")
# A quote may be escaped, as it is in a log or a notebook.
_NAMED_VALUE = r"""(?:word|wd|phrase)?(?P<end>)\\?["']?\]?
    (?P<operator>[ \t]*+(?::[ ]?\w++[ ]*+)?=(?!=)|[ \t]*+(?::|\|\||,)|[ ]is|)[ \t]*+
    (?:b?\\?(?P<quote>["'`])(?P<quoted>[^\s"'`\\]{6,300}+)\\?(?P=quote)
      |(?P<bare>[\w+/=@\#%^*!~-]{8,300}+)(?![(\[]|\.\w))"""
_PLACEHOLDER = r"(?i)your|redacted|x{4}|\*{3}|\.\.\.|…|[<>{}]|^[$/.~-]|%[s(]|://"
_IDENTIFIER = (
    r"(?:[a-z]++\d*+[_-])++[a-z\d]++|[A-Z\d]++(?:_[A-Z\d]++)++"
    r"|[A-Za-z]++\d++[A-Z][a-z]{2,}+[A-Za-z]*+"
)


def credentials_in(text: str) -> Iterator[tuple[str, str, str]]:
    """Yield each likely credential, with the text that must come before and after it.

    Those two are empty unless the value is also an ordinary word.
    """
    for start, rest in _TOKENS:
        for found in re.finditer(re.escape(start) + rest, text) if start in text else ():
            if start.startswith("k_") or not _continues_a_word(text, found.start()):
                yield "", found[0], ""
    for found in re.finditer(_KEY_BLOCK, text) if "PRIVATE KEY" in text else ():
        rows = re.findall(r"[A-Za-z\d+/=]{16,}", found[1].replace("\\n", "\n"))
        yield from (("", row, "") for row in rows)
    for marker, pattern in _IN_CONTEXT.items():
        for found in re.finditer(pattern, text) if marker in text else ():
            if re.search(_PLACEHOLDER, value := found[1]):
                continue
            if _is_mixed(value):
                yield "", value, ""
            elif marker == "://":
                yield ":", value, "@"
    yield from _named_values(text)


def _named_values(text: str) -> Iterator[tuple[str, str, str]]:
    """Values that a variable, a key, an option or a sentence calls a password or the like."""
    lowered = text.encode("ascii", "replace").lower()  # Unlike `str.lower`, it keeps the offsets.
    value_after = None
    for word in _NAME_SUFFIXES:
        for name in re.finditer(word.encode(), lowered):
            value_after = value_after or re.compile(_NAMED_VALUE, re.VERBOSE | re.IGNORECASE)
            if (found := value_after.match(text, name.end())) and (
                credential := _credential(text[max(0, name.start() - 20) : found.end("end")], found)
            ):
                yield credential


def _credential(name: str, found: re.Match[str]) -> tuple[str, str, str] | None:
    value, quote = found["quoted"] or found["bare"], found["quote"]
    is_apart = quote or found.start("bare") > found.end("end")
    if not is_apart or not re.search(SECRET_NAME, name) or re.search(_PLACEHOLDER, value):
        return None
    if _is_mixed(value):
        is_code = not quote and (found["operator"] == "," or re.fullmatch(_IDENTIFIER, value))
        return None if is_code else ("", value, "")
    is_password = found["operator"].endswith("=") and re.search(
        "(?i)(password|secret(_?key)?)$", name
    )
    is_word = quote and is_password and value.lower() not in name.lower()
    return (quote, value, "") if is_word else None


def _is_mixed(value: str) -> bool:
    """Whether a value mixes digits with letters, or cases at random, as words and paths do not."""
    has_both = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return bool(has_both) or len(re.findall("[a-z][A-Z]", value)) > max(3, len(value) / 6)


def _continues_a_word(text: str, at: int) -> bool:
    """Whether `at` is inside a word. The letter of an escape, as in `\\n`, starts none."""
    return at > 0 and text[at - 1].isalnum() and text[max(0, at - 2)] != "\\"
