"""The labelled answers that fit_grounding.py learns from."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sayso.core.cache import Cache
from sayso.core.config import load_settings
from sayso.grounding.claims import read_answer
from sayso.grounding.comparison import ClaimComparison, compare
from sayso.grounding.detectors import full
from sayso.grounding.evidence import EvidenceIndex
from sayso.grounding.features import Features
from sayso.models import nli

SETS = ("ragtruth-summary", "ragtruth-qa", "ragtruth-data2txt", "summedits")
FOLDS = 5


@dataclass
class Answer:
    dataset: str
    group: str
    """Its source document. A group lies wholly in one fold."""
    faulty: bool
    spans: list[list[int]]
    evidence: EvidenceIndex
    claims: list[ClaimComparison]
    meanings: list[Features]
    labels: list[bool | None]
    """Whether each claim is at fault; None where the data cannot tell."""

    @property
    def fold(self) -> int:
        return zlib.crc32(self.group.encode()) % FOLDS


def read_set(path: Path, read: full.Predict) -> Iterator[Answer]:
    cases = [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]
    claims_of = [read_answer(case["response"]).claims for case in cases]
    sound = {
        (case["expect"]["group"], claim.text)
        for case, claims in zip(cases, claims_of, strict=True)
        for claim in claims
        if not case["expect"]["faulty"]
    }
    for case, claims in zip(cases, claims_of, strict=True):
        expect = case["expect"]
        evidence = _evidence(tuple(case["sources"]), case.get("prompt") or "")
        compared = [compare(claim, evidence) for claim in claims]
        labels: list[bool | None]
        if spans := expect["spans"] or []:
            labels = [any(c.start < end and start < c.end for start, end in spans) for c in claims]
        else:
            # Without spans, the fault lies in a sentence that no clean answer shares.
            suspects = [(expect["group"], claim.text) not in sound for claim in claims]
            labels = [None if each and sum(suspects) > 1 else each for each in suspects]
        meanings = full.nli_features(compared, evidence, read)
        yield Answer(
            path.stem,
            expect["group"],
            expect["faulty"],
            spans,
            evidence,
            compared,
            meanings,
            labels,
        )


def cached_reader(store: Path) -> full.Predict:
    """Return the NLI model with a cache on disk, so that only the first fit is slow."""
    database = sqlite3.connect(store, isolation_level=None)
    database.execute("CREATE TABLE IF NOT EXISTS said (pair TEXT PRIMARY KEY, chances TEXT)")

    @cache
    def model() -> nli.Nli:
        return nli.load(full.MODEL, Cache(load_settings({}).home), revision=full.REVISION)

    @cache
    def read(premise: str, hypothesis: str) -> nli.NliScores:
        pair = json.dumps([full.REVISION, premise, hypothesis])
        if row := database.execute("SELECT chances FROM said WHERE pair = ?", [pair]).fetchone():
            return nli.NliScores(*json.loads(row[0]))
        said = model().predict(premise, hypothesis)
        database.execute("INSERT OR IGNORE INTO said VALUES (?, ?)", [pair, json.dumps(said)])
        return said

    return read


@cache
def _evidence(sources: tuple[str, ...], question: str) -> EvidenceIndex:
    return EvidenceIndex(((str(n), text) for n, text in enumerate(sources, start=1)), question)
