"""Questions about a passage: CLAPnq as released, or a user's own."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from sayso.benchmarks import rows
from sayso.benchmarks.downloads import DataRelease, download
from sayso.core.errors import InputError
from sayso.core.settings import Settings
from sayso.core.validation import convert

CLAPNQ = DataRelease(
    name="CLAPnq",
    repository="primeqa/clapnq",
    commit="c995327b9a628431290d47157ab2d536dfb7ccd5",
    files=(
        "annotated_data/dev/clapnq_dev_answerable.jsonl",
        "annotated_data/dev/clapnq_dev_unanswerable.jsonl",
    ),
)


class PassageQuestion(Struct, frozen=True, kw_only=True):
    id: str
    source: str
    question: str
    answerable: bool


class _CustomRow(Struct, frozen=True, kw_only=True):
    id: str | int | None = None
    source: str
    question: str
    answerable: bool


class _Passage(Struct, frozen=True):
    text: str
    title: str = ""


class _Output(Struct, frozen=True):
    answer: str


class _ClapnqRow(Struct, frozen=True):
    id: str | int
    input: str
    passages: tuple[_Passage, ...]
    output: tuple[_Output, ...]
    """An unanswerable question has one, with an empty answer."""


def load_questions(data: str | None, settings: Settings) -> tuple[str, list[PassageQuestion]]:
    path = download(CLAPNQ, settings) if data is None else Path(data)
    columns = ("question", "answerable")
    found = (row for file in _files(path) for row in rows.read_rows(file, columns))
    questions = [_question(fields, where, n) for n, (where, fields) in enumerate(found, 1)]
    return CLAPNQ.name if data is None else path.resolve().name, questions


def _files(path: Path) -> list[Path]:
    """Return the dev split of a CLAPnq checkout, or the tables in any other folder."""
    if not path.is_dir():
        return [path]
    folder = next((p for p in (path / "annotated_data/dev", path / "dev") if p.is_dir()), path)
    listed = sorted(folder.glob("[!.]*"))
    return [file for file in listed if file.suffix.lower() in rows.SUFFIXES]


def _question(fields: dict[str, Any], where: str, number: int) -> PassageQuestion:
    if "passages" in fields and "input" in fields:
        released = convert(fields, _ClapnqRow, where)
        row = _CustomRow(
            id=released.id,
            source="\n\n".join(f"{each.title}\n{each.text}".strip() for each in released.passages),
            question=released.input,
            answerable=any(output.answer.strip() for output in released.output),
        )
    else:
        if missing := [name for name in ("source", "question", "answerable") if name not in fields]:
            given = ", ".join(f"`{name[:40]}`" for name in fields)
            raise InputError(f"{where}: it has no `{missing[0]}`, only {given}")
        if isinstance(value := fields.get("answerable"), str):
            value = value.lower()
            fields["answerable"] = {"yes": True, "no": False}.get(value, value)
        row = convert(fields, _CustomRow, where)
    if not row.source.strip() or not row.question.strip():
        raise InputError(f"{where}: the source or the question is empty")
    id_ = str(number if row.id is None else row.id)
    return PassageQuestion(
        id=id_, source=row.source, question=row.question, answerable=row.answerable
    )
