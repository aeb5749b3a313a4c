"""RIS and MEDLINE (also saved as NBIB): a tag, a hyphen and a value on each line."""

import re
from collections import defaultdict
from collections.abc import Iterator

from sayso.citations.authors import Author, read_name
from sayso.citations.identifiers import Identifier, find_ids, read_id
from sayso.citations.normalise import tidy
from sayso.citations.record import BibliographyEntry, WorkRecord, record
from sayso.core.errors import InputError

_RIS_LINE = re.compile(r"[\ufeff \t]{0,3}([A-Z][A-Z0-9])[ \t\xa0]{1,2}[-–—](?:\s+(.*)|$)")
_MEDLINE_LINE = re.compile(r"\ufeff?([A-Z]{2,4})[ \xa0]{0,2}[-–—](?:\s+(.*)|$)")
_RIS_TYPES = {"JOUR": "article", "EJOUR": "article", "CONF": "conference", "CPAPER": "conference"}


class _Fields(defaultdict[str, list[str]]):
    def __init__(self, start: int) -> None:
        super().__init__(list)
        self.start = self.end = start

    def all(self, tags: str) -> list[str]:
        return [value for tag in tags.split() for value in self.get(tag, ()) if value]

    def first(self, tags: str) -> str:
        return next(iter(self.all(tags)), "")


def read_ris(text: str, name: str) -> list[BibliographyEntry]:
    records = list(_records(text, _RIS_LINE, "TY"))
    if any("ER" in each for each in records) and "ER" not in records[-1]:
        raise InputError(f"{name} is cut short: its last record has no `ER` line")
    return [BibliographyEntry(_ris_record(each, name), (each.start, each.end)) for each in records]


def _ris_record(fields: _Fields, name: str) -> WorkRecord:
    kinds = [_RIS_TYPES.get(each, each.lower()) for each in fields.all("TY")]
    return record(
        name,
        # A reference manager's record numbers start anywhere, and nobody cites by them.
        key="" if fields.first("ID").isdecimal() else fields.first("ID"),
        ids=_ris_ids(fields),
        titles=fields.all("TI T1 TT") or fields.all("CT BT"),
        authors=map(read_name, fields.all("AU") or fields.all("A1")),
        dates=fields.all("PY Y1 DA"),
        venues=fields.all("JF T2 JO JA J2 JI J1"),
        types=kinds + [part for each in fields.all("M3 PT") for part in re.split("[;,]", each)],
        keywords=fields.all("KW"),
        text=tidy(" ".join(fields.all("AB") or fields.all("N2"))),
        url=fields.first("UR").partition(" ")[0],
    )


def read_medline(text: str, name: str) -> list[BibliographyEntry]:
    opener = "PMID" if re.search(r"(?:^|[\r\n])\ufeff?PMID ?[-–—]", text) else "OWN"
    records = _records(text, _MEDLINE_LINE, opener)
    return [BibliographyEntry(_medline_record(r, name), (r.start, r.end)) for r in records]


def _medline_record(fields: _Fields, name: str) -> WorkRecord:
    dois = (read_id("doi", each) for each in fields.all("LID AID") if "[pii]" not in each)
    groups = (Author(each, is_group=True) for each in fields.all("CN"))
    return record(
        name,
        ids=[read_id("pmid", fields.first("PMID")), read_id("pmcid", fields.first("PMC")), *dois],
        titles=fields.all("TI TT") or fields.all("BTI"),
        authors=[*map(read_name, fields.all("FAU") or fields.all("AU")), *groups],
        dates=fields.all("DP DEP"),
        venues=fields.all("TA JT"),
        types=fields.all("PT"),
        keywords=fields.all("MH OT"),
        text=tidy(" ".join(fields.all("AB"))),
        retraction=fields.first("RIN") and f"retracted in {fields.first('RIN')}",
    )


def _records(text: str, tagged: re.Pattern[str], opener: str) -> Iterator[_Fields]:
    fields, values = None, None
    for line in re.finditer(r"[^\r\n]+", text):
        found = tagged.match(line[0])
        if found and found[1] == opener:
            if fields:
                yield fields
            fields = _Fields(line.start())
        if fields is None or "ER" in fields:
            continue  # Exporters put a count or their own name between records.
        if found:
            values = fields[found[1]]
            values.append((found[2] or "").strip())
        elif values:
            values[-1] = f"{values[-1]} {line[0].strip()}".strip()
        fields.end = line.end()
    if fields:
        yield fields


def _ris_ids(fields: _Fields) -> Iterator[Identifier | None]:
    """Yield a record's ids. RIS has a tag only for the DOI, so each database has its own."""
    yield next(filter(None, (read_id("doi", each) for each in fields.all("DO DI L3 M3"))), None)
    database = " ".join(fields.all("DB DP")).lower()
    places = {"embase": "C5", "scopus": "C2", "pubmed": "AN", "medline": "AN ID", "nlm": "AN"}
    tags = " ".join(["PM", *(tag for word, tag in places.items() if word in database)])
    yield next((read_id("pmid", each) for each in fields.all(tags) if each.isdecimal()), None)
    for value in fields.all("AN C2 C3"):
        yield from (each.id for each in find_ids(value.replace("PUBMED ", "PMID ")))
