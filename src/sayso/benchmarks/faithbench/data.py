"""Reads FaithBench as it was released. Its licence is non-commercial, so it is never bundled."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from sayso.benchmarks.downloads import DataRelease, download
from sayso.benchmarks.faithbench.items import Item, Span, is_flagged
from sayso.benchmarks.fingerprint import digest
from sayso.benchmarks.metrics import entropy
from sayso.benchmarks.summarising import SourceDocument
from sayso.core import limits
from sayso.core.errors import InputError
from sayso.core.grounding import Level
from sayso.core.parsing import parse_json
from sayso.core.settings import Settings
from sayso.core.text import read_text
from sayso.core.validation import convert

FAITHBENCH = DataRelease(
    name="FaithBench",
    repository="vectara/FaithBench",
    commit="cf89797d82812c23b5d5e5c121f1d9b8983bbbce",
    files=tuple(f"data_for_release/batch_{n}.json" for n in range(1, 17) if n != 13),
)
STORED = {
    "gpt_4o": "GPT-4o",
    "gpt-4-turbo": "GPT-4-Turbo",
    "gpt-3.5-turbo": "GPT-3.5",
    "hhem-2.1": "HHEM-2.1",
    "hhem-2.1-english": "HHEM-2.1-English",
    "hhemv1": "HHEM-1",
    "trueteacher": "TrueTeacher",
    "true_nli": "True-NLI",
}
"""The names of the detectors whose predictions come with the release, by their keys in it."""

_BATCH = re.compile(r"batch_(\d+)\.json")
_LEVELS: dict[str, Level] = {
    "Benign": "benign",
    "Questionable": "questionable",
    "Unwanted": "hallucinated",
}
_READER_SHARE = 0.2
"""The release does not list readers, so one who annotated this share of a batch read all of it."""


class _Annotation(Struct, frozen=True):
    annotator_id: str
    label: tuple[str, ...]
    note: str | None = None
    summary_span: str | None = None
    summary_start: int | None = None
    summary_end: int | None = None
    source_span: str | None = None
    source_start: int | None = None
    source_end: int | None = None


class _Sample(Struct, frozen=True):
    source: str
    summary: str
    metadata: dict[str, Any]
    annotations: tuple[_Annotation, ...] = ()


class _Batch(Struct, frozen=True):
    samples: tuple[_Sample, ...]


def load_items(data: str | None, settings: Settings) -> list[Item]:
    """Load the items from `data`: the repository, its folder of batches, or one batch."""
    path = download(FAITHBENCH, settings) if data is None else Path(data)
    if path.suffix == ".jsonl":
        raise InputError(f"{path} is no FaithBench batch; for cases, use `evaluate cases`")
    files = _batch_files(path) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} holds no FaithBench files, such as batch_1.json")
    return [item for file in files for item in _read_batch(file)]


def is_release(path: Path) -> bool:
    return bool(_batch_files(path) if path.is_dir() else _BATCH.fullmatch(path.name))


def documents_of(items: Iterable[Item]) -> list[SourceDocument]:
    """Return each distinct source as a document."""
    texts = dict.fromkeys(item.source for item in items)
    return [SourceDocument(digest(text), text) for text in texts]


def _batch_files(folder: Path) -> list[Path]:
    inner = folder / "data_for_release"
    files = (inner if inner.is_dir() else folder).glob("batch_*.json")
    numbered = ((_BATCH.fullmatch(file.name), file) for file in files)
    return [file for _, file in sorted((int(name[1]), file) for name, file in numbered if name)]


def _read_batch(file: Path) -> Iterator[Item]:
    parsed = parse_json(read_text(file, limits.CASE_BYTES), str(file))
    samples = convert(parsed, _Batch, str(file)).samples
    marked = Counter(who for each in samples for who in {a.annotator_id for a in each.annotations})
    readers = {who for who, count in marked.items() if count >= _READER_SHARE * len(samples)}
    for number, sample in enumerate(samples, 1):
        yield _item(sample, readers, f"{file}, sample {number}")


def _item(sample: _Sample, readers: set[str], where: str) -> Item:
    metadata = sample.metadata
    if metadata.get("raw_sample_id") is None:  # `sample_id` starts again in every batch.
        raise InputError(f"{where}: it has no `metadata.raw_sample_id`")
    predictions = {name: metadata[key] for key, name in STORED.items() if key in metadata}
    if not all(isinstance(each, int | float | None) for each in predictions.values()):
        raise InputError(f"{where}: a detector's prediction is not a number")
    votes = Counter(is_flagged(each) for each in predictions.values() if each is not None)
    spans = tuple(_span(annotation, where) for annotation in sample.annotations)
    return Item(
        id=str(metadata["raw_sample_id"]),
        source=sample.source,
        summary=sample.summary,
        summariser=metadata.get("summarizer"),
        spans=spans,
        annotators=tuple(sorted(readers | {span.annotator for span in spans})),
        predictions=predictions,
        entropy=entropy(votes.values()),
    )


def _span(annotation: _Annotation, where: str) -> Span:
    kinds = dict.fromkeys(label.partition(".")[0] for label in annotation.label)
    if unknown := [kind for kind in kinds if kind not in _LEVELS]:
        raise InputError(f"{where}: the label `{unknown[0]}` is none of {', '.join(_LEVELS)}")
    return Span(
        annotator=annotation.annotator_id,
        labels=annotation.label,
        levels=tuple(_LEVELS[kind] for kind in kinds),
        note=annotation.note or "",
        text=annotation.summary_span,
        start=annotation.summary_start,
        end=annotation.summary_end,
        source_text=annotation.source_span,
        source_start=annotation.source_start,
        source_end=annotation.source_end,
    )
