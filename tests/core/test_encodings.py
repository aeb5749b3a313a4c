"""Files, batches and logs are decoded alike, and a repair keeps the encoding."""

import json

import pytest

import sayso
from sayso.agents.sources import opened
from sayso.core.casefile import read_cases
from sayso.core.text import read_text
from sayso.repair.saving import save

POLISH = "Dach kosztował 4750 złotych, a ogrodzenie ukończono w październiku zeszłego roku."
RUSSIAN = "Крыша стоила 4750 рублей, а забор достроили в октябре прошлого года."
FRENCH = "Le toit a coûté 4750 €, et la clôture a été achevée à l’automne dernier."
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
SAVED = [
    *((POLISH, encoding, mark) for encoding in UNICODE for mark in ("", "\ufeff")),
    *((RUSSIAN, encoding, "") for encoding in ("cp1251", "koi8-r", "utf-16-le")),
    *((POLISH, encoding, "") for encoding in ("cp1250", "iso8859-2")),
    (FRENCH, "cp1252", ""),
]
every_encoding = pytest.mark.parametrize(
    ("text", "encoding", "mark"), SAVED, ids=[f"{e}{'+BOM' * len(m)}" for _, e, m in SAVED]
)


@pytest.fixture
def saved(tmp_path):
    def saved(data):
        (tmp_path / "file").write_bytes(data)
        return tmp_path / "file"

    return saved


@every_encoding
def test_a_repair_changes_only_the_edited_bytes(saved, text, encoding, mark):
    path = saved(f"{mark}{text}\r\n".encode(encoding))
    before = read_text(path)
    assert before == f"{text}\r\n"
    save(path, before, before.replace("4750", "900"))
    assert path.read_bytes() == f"{mark}{text}\r\n".replace("4750", "900").encode(encoding)


def test_a_repair_is_refused_when_it_would_lose_something(saved):
    path = saved(FRENCH.encode("cp1252"))
    with pytest.raises(sayso.InputError, match="letters that cp1252 lacks"):
        save(path, FRENCH, RUSSIAN)
    with pytest.raises(sayso.InputError, match="changed meanwhile"):
        save(path, "Older text.", "Newer text.")
    assert path.read_bytes() == FRENCH.encode("cp1252")


@every_encoding
def test_a_stream_whose_first_accent_comes_late(saved, text, encoding, mark):
    responses = ["plain"] * 12_000 + [text]
    lines = [json.dumps({"response": each}, ensure_ascii=False) + "\n" for each in responses]
    path = saved((mark + "".join(lines)).encode(encoding))
    assert [case.response for case in read_cases(path)] == responses
    with opened(path) as log:
        assert list(log) == lines


def test_a_file_whose_first_accent_comes_late(saved):
    text = "The roof is done.\n" * 20_000 + FRENCH
    assert read_text(saved(text.encode("cp1252"))) == text


def test_a_coding_comment_is_followed(saved):
    text = "# coding: cp1251\nimport os\n\nprint(os.name, 'да')\n"
    assert read_text(saved(text.encode("cp1251"))) == text


@pytest.mark.parametrize(
    "text", ["GIF89a is a header.", "%PDF- opens a PDF.", "a ~{bc~} d", "\ufffd"]
)
def test_utf_8_that_resembles_something_else(saved, text):
    assert read_text(saved(text.encode())) == text


def test_code_with_nul_characters_in_a_string_is_checked():
    code = 'const separator = "\0\0";\nexport const run = (a: string) => eval(a + separator);\n'
    with sayso.Checker(offline=True) as checker:
        with_nul, plain = (
            checker.check(sayso.Case(files={"a.ts": each}))
            for each in (code, code.replace("\0", "-"))
        )
    assert [each.rule for each in with_nul.findings] == [each.rule for each in plain.findings] != []
    assert with_nul.coverage == plain.coverage
