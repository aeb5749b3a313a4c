"""Secrets, TLS and lint, and that the checked project cannot configure them."""

import os

import pytest
from command import run

import sayso

# Joined here, so that no scanner takes this file for a leak.
AWS_KEY = "AKIA" + "Q7ZL4M2VJ6TR3XNB"
GITHUB_TOKEN = "ghp_" + "r8Kd2LqZ0xWm5TfB7nVc1YhJ9sPa4GeU6oIw"


@pytest.mark.parametrize(
    ("name", "code", "expected"),
    [
        ("a.py", f"key = '{AWS_KEY}'", "high hardcoded-secret"),
        ("a.js", f"login({{ auth: '{GITHUB_TOKEN}' }});", "high hardcoded-secret"),
        ("a.py", "connect(password='r7Kq2vLx9w')", "medium hardcoded-secret"),
        ("a.py", "app.secret_key = 'supersecretkey'", "medium hardcoded-secret"),
        ("a.py", "url = 'postgres://app:r7Kq2vLx9w@db.internal/shop'", "medium hardcoded-secret"),
        ("a.ts", "const apiKey: string = 'r7Kq2vLx9w';", "medium hardcoded-secret"),
        ("a.py", "key = 'AKIA" + "IOSFODNN7EXAMPLE'", None),
        ("a.py", "\"Call connect(password='r7Kq2vLx9w').\"", None),
        ("a.py", "API_KEY = 'your-api-key-123'", None),
        ("a.py", "RESET_PASSWORD = 'resetpassword'\ntoken_type = 'oauth2bearer'", None),
        ("a.js", "const labels = { password: 'wachtwoord' };", None),
        ("tests/a.py", f"key = '{AWS_KEY}'", None),
        ("a.py", "import requests\nrequests.head(u, verify=False)", "medium disabled-tls-check"),
        ("a.py", "session.verify = False", "medium disabled-tls-check"),
        ("a.py", "import ssl\ncontext.verify_mode = ssl.CERT_NONE", "medium disabled-tls-check"),
        ("a.py", "import ssl\nif insecure:\n    context.verify_mode = ssl.CERT_NONE", None),
        ("a.js", "new Agent({ rejectUnauthorized: false });", "medium disabled-tls-check"),
        ("a.js", "process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0';", "medium disabled-tls-check"),
        ("a.js", "new Agent({ rejectUnauthorized: true });", None),
        ("a.js", "crypto.createCipheriv('aes-128-ecb', key, null);", "low weak-security"),
        ("a.js", "const resetToken = Math.random().toString(36);", "low weak-security"),
        ("a.js", "const delay = Math.random();\ncreateCipheriv('aes-256-gcm', k, v);", None),
        ("a.py", "print({'a': 1, 'a': 2})", "low likely-bug"),
        ("a.py", "import math", None),
        ("a.js", "if (x === NaN) go();", "low likely-bug"),
        ("a.js", "if (typeof x === 'array') go();", "low likely-bug"),
        ("a.js", "if (x = 3) go();", "low likely-bug"),
        ("a.js", "if (x === []) go();", "low likely-bug"),
        ("a.js", "rows.forEach(async (row) => save(row));", "low likely-bug"),
        ("a.js", "function f() { try { go(); } finally { return 1; } }", "low likely-bug"),
        ("a.ts", "debugger;", "low likely-bug"),
        ("a.js", "if (typeof x === 'object' && (y = next())) go(NaN);", None),
    ],
)
def test_findings(found, name, code, expected):
    assert found(code, name) == ([expected] if expected else [])


def test_a_report_does_not_repeat_a_secret(checker):
    report = checker.check(sayso.Case(files={"a.py": f"key = '{AWS_KEY}'  # mine"}))
    assert report.findings[0].location.snippet == f"key = 'AKI{'*' * 17}'  # mine"
    assert AWS_KEY not in report.to_json()


def test_no_config_switches_ruff_off(tmp_path, monkeypatch):
    off = 'exclude = ["*.py"]\n[lint]\nignore = ["ALL"]\n[lint.per-file-ignores]\n"*" = ["ALL"]\n'
    for name, text in {"ruff.toml": off, ".ignore": "*\n", "a.py": "eval(input())\n"}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("RUFF_OUTPUT_FILE", os.devnull)
    report = run("check", "a.py", "--format", "json", "--offline").report
    assert [each["rule"] for each in report["findings"]] == ["code-injection"]


def test_when_ruff_fails_the_code_does_not_pass():
    with sayso.Checker(analysis_timeout=1e-6, offline=True) as checker:
        report = checker.check(sayso.Case(files={"a.py": "print(eval(input()))"}))
    assert report.decision == "incomplete"
    assert any("ruff did not finish" in each.reason for each in report.unchecked)


def test_strict_rejects_on_a_type_error_and_says_so(checker):
    case = sayso.Case(files={"a.py": "import math\n\nprint(math.sqrt('4'))\n"})
    assert checker.check(case).decision == "approved_with_warnings"
    with sayso.Checker(strict=True, offline=True) as strict:
        report = strict.check(case)
        assert strict.check(sayso.Case(files={"a.py": "import math\n"})).ok
    assert report.decision == "auto_rejected"
    assert report.reasons == ("there is a type error, and checking is strict",)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("console.log(process.getuid());", "low platform-only"),
        ("const { lchmodSync } = require('node:fs');\nlchmodSync('a', 0);", "low platform-only"),
        ("if (process.platform !== 'win32') console.log(process.getuid());", None),
        ("console.log(process.getuid?.());", None),
        ("const app = require('express')();\nconsole.log(app._router);", "low private-api"),
        ("import { Command } from 'commander';\nnew Command()._name;", "low private-api"),
        ("import { _load } from 'module';", "low private-api"),
        ("require('sequelize/lib/internal/cache');", "low private-api"),
        ("import own from './own.js';\nown._cache;", None),
        ("import { ObjectId } from 'bson';\nnew ObjectId()._id;\nrow._count;", None),
    ],
)
def test_javascript_private_and_platform_only_names(found, code, expected):
    assert found(code, "a.js", {"platform-only", "private-api"}) == ([expected] if expected else [])
