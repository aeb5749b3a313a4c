"""Finds, normalises and validates DOIs, PMIDs, PMCIDs, arXiv ids and trial numbers."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple
from urllib.parse import quote, unquote

SCHEMES = {"doi": "DOI", "pmid": "PMID", "pmcid": "PMCID", "arxiv": "arXiv id", "nct": "NCT id"}
"""Each scheme's name in messages."""

_ADDRESSES = {
    "doi": "https://doi.org/{}",
    "pmid": "https://pubmed.ncbi.nlm.nih.gov/{}/",
    "pmcid": "https://pmc.ncbi.nlm.nih.gov/articles/{}/",
    "arxiv": "https://arxiv.org/abs/{}",
    "nct": "https://clinicaltrials.gov/study/{}",
}
_ARCHIVES = (
    "astro-ph|cond-mat|gr-qc|hep-(?:ex|lat|ph|th)|math-ph|nucl-(?:ex|th)|quant-ph|q-bio|q-alg|"
    "alg-geom|chao-dyn|cmp-lg|solv-int|nlin|physics|math|cs"
)
_ARXIV = r"\d{4}\.\d{3,7}|[a-z][a-z-]{1,9}(?:\.[a-z]{2})?/\d{7}"
_LABEL_END = r"[*_]{0,2}\s?[:#=]?[*_]{0,2}\s{0,2}[\[`]?"
_DOI = re.compile(
    rf"(?:\bdoi{_LABEL_END})?(?<![\d.])(?P<id>10\.\d{{4,9}}(?:\.\d+)*(?:/|%2F)"
    r"[^\s\"“”‘’`|{}，。；（）【】]{1,300})",
    re.I,
)
_PLAIN_DOI = re.compile(r"10\.\d{4,9}/[\w./-]*[^\W_]")
_MALFORMED_DOI = re.compile(
    rf"(?:\bdoi{_LABEL_END}|doi\.org/)(?P<id>(?:\d+\.[\dx]+)/[^\s\"`|{{}}]{{1,300}})", re.I
)
_OTHERS = [
    (scheme, re.compile(pattern, re.I))
    for scheme, pattern in (
        ("pmid", rf"\b(?:PMID|PubMed(?: ?ID|(?=:))){_LABEL_END}(?P<id>\d{{1,15}})(?!\w|\.\d)"),
        (
            "pmid",
            r"(?:pubmed\.ncbi\.nlm\.nih\.gov|nih\.gov/pubmed|pubmed\.gov|"
            r"europepmc\.org/(?:article|abstract)/med)/(?P<id>\d{1,15})\b",
        ),
        ("pmcid", rf"(?:\bPMCID{_LABEL_END})?\b(?P<id>(?-i:PMC)\d{{4,15}})\b"),
        (
            "arxiv",
            rf"(?:\barxiv(?: preprint| id)?{_LABEL_END}|arxiv\.org/(?:abs|pdf|html)/|\bCoRR,? abs/)"
            rf"(?P<id>(?:{_ARXIV})(?:v\d+)?)(?!\d)",
        ),
        ("arxiv", rf"(?<![\w/.-])(?P<id>(?:{_ARCHIVES})(?:\.[a-z]{{2}})?/\d{{7}}(?:v\d+)?)\b"),
        ("nct", r"\b(?P<id>(?-i:NCT) ?\d{6,15})\b"),
        ("pmid", rf"\bPMIDs{_LABEL_END}(?P<id>\d{{1,15}})\b"),
    )
]
_PMID_LIST = re.compile(
    rf"\bPMIDs?{_LABEL_END}\d+((?:(?:[,;] ?|,? and )\d{{6,9}}\b){{1,50}})", re.I
)
# What ends a DOI in Markdown or HTML, and what publishers add to one in their addresses.
_DOI_END = re.compile(
    r"\]\(|\]\[|\[\^?\d{1,3}\]\W*$|</|<br|[,;](?=10\.\d{4}|doi|pmid|http)|—|\*\*", re.I
)
_PAGE_SUFFIX = re.compile(
    r"(?:/(?:full|abstract|e?pdf|fulltext|html|meta)(?:\.\w+)?|(?:\.full)?\.pdf|\.full|\.abstract)$"
)
_PAIRS = {")": "(", "]": "[", ">": "<"}


class Identifier(NamedTuple):
    scheme: str
    value: str
    """In canonical form, so that equal ids compare equal."""

    def __str__(self) -> str:
        is_plain = self.scheme in ("pmcid", "nct")
        return self.value if is_plain else f"{self.scheme_name.split()[0]} {self.value}"

    @property
    def scheme_name(self) -> str:
        return SCHEMES[self.scheme]

    @property
    def address(self) -> str:
        return _ADDRESSES[self.scheme].format(self.in_path)

    @property
    def in_path(self) -> str:
        """Escaped for an address. A `/../` in a cited DOI must not lead to another route."""
        return quote(self.value, safe="" if "/." in self.value else "/")


class IdMatch(NamedTuple):
    id: Identifier
    start: int
    end: int
    label_start: int
    """Where "doi:" or "PMID" begins, or else `start`."""


def find_ids(text: str, malformed: bool = False) -> list[IdMatch]:
    """Every id in reading order. With `malformed`, also what is only labelled as a DOI."""
    if not any(map(str.isdigit, text)):
        return []
    found = [*_dois(text, _DOI), *(_dois(text, _MALFORMED_DOI) if malformed else ())]
    for scheme, pattern in _OTHERS:
        found += (
            IdMatch(_canonical(scheme, each["id"]), *each.span("id"), each.start())
            for each in pattern.finditer(text)
        )
    for listed in _PMID_LIST.finditer(text):
        found += (
            IdMatch(_canonical("pmid", each[0]), *each.span(), each.start())
            for each in re.compile(r"\d+").finditer(text, *listed.span(1))
        )
    apart: list[IdMatch] = []
    for each in sorted(found, key=lambda each: each.start):
        if not apart or each.start >= apart[-1].end:
            apart.append(each)
    return apart


def read_id(scheme: str, field: object) -> Identifier | None:
    """The id in a field that should hold one of this scheme, however it is written there."""
    text = str(field or "").strip()
    if not text:
        return None
    if scheme == "doi" and _PLAIN_DOI.fullmatch(text):
        return _canonical(scheme, text)
    if scheme in ("pmid", "pmcid"):
        text = _whole_number(text)
    if scheme == "pmcid" and text.removeprefix("pmc").isdecimal():
        text = "PMC" + text.removeprefix("pmc")
    if scheme == "pmid" and text.isdecimal() and len(text) < 16:
        return _canonical(scheme, text)
    label = {"doi": "doi:", "pmid": "PMID:", "arxiv": "arXiv:"}.get(scheme, "")
    wanted = (scheme, "arxiv") if scheme == "doi" else (scheme,)
    found = find_ids(label + text, malformed=True)
    return next((each.id for each in found if each.id.scheme in wanted), None)


def why_impossible(identifier: Identifier, today: date) -> str | None:
    """Why no such id can have been issued. The ceilings rise far faster than real ids do."""
    scheme, value = identifier
    if scheme == "doi":
        if not _DOI.fullmatch(value):
            return "a DOI begins with `10.`, four or more digits and a slash"
        return "it is a placeholder" if re.fullmatch(r"[^/]+/[x.-]{3,}", value) else None
    if scheme == "arxiv":
        return _impossible_arxiv(value, today)
    start, a_year = {"pmid": (45, 3), "pmcid": (15, 3), "nct": (8, 1)}[scheme]
    ceiling = start + a_year * max(0, today.year - 2025)
    number = int(re.sub(r"\D", "", value))
    if number == 0:
        return "numbering starts at 1"
    return f"these numbers have not reached {ceiling} million" if number > ceiling * 10**6 else None


def _whole_number(cell: str) -> str:
    """Undo what a spreadsheet does to an id: grouping its digits, or making a float of it."""
    if re.fullmatch(r"\d{1,3}(?:[,.'\s]\d{3})+", cell):
        return re.sub(r"\D", "", cell)
    return re.sub(r"^(\d+)[.,]0$", r"\1", cell)


def _impossible_arxiv(value: str, today: date) -> str | None:
    archive, _, digits = value.rpartition("/")
    year, month, serial = int(digits[:2]), int(digits[2:4]), digits[4:].lstrip(".")
    posted = (year + (1900 if archive and year > 90 else 2000), month)
    if not 1 <= month <= 12:
        return f"it starts with a year and a month, and there is no month {month:02}"
    if archive:
        return "ids with an archive's name ended in March 2007" if posted > (2007, 3) else None
    if posted < (2007, 4):
        return "ids of this form began in April 2007"
    # A paper sent in on a month's last days gets the next month's number.
    if posted[0] * 12 + month > today.year * 12 + today.month + 1:
        return f"it would date from {posted[0]}-{month:02}, which is in the future"
    # arXiv itself forgives a zero too many or too few at the front.
    most = 5 if posted >= (2015, 1) else 4
    if not 0 < len(serial.lstrip("0")) <= most or len(serial) > 5:
        return f"ids of {posted[0]} have {most} digits after the point, and count from 1"
    return None


def _dois(text: str, pattern: re.Pattern[str]) -> Iterator[IdMatch]:
    position = 0
    while match := pattern.search(text, position):
        start, written = match.start("id"), _DOI_END.split(match["id"])[0]
        before = text[max(0, start - 200) : start]
        address = re.search(r"(?:https?://|www\.)\S*$|doi\.org/$", before)
        if address:
            written = re.split(r"[?&]|#(?=\w)", written)[0]
        written = _trimmed(written)
        if address and "doi.org/" not in address[0]:
            written = _PAGE_SUFFIX.sub("", written)
            written = re.sub(r"v\d+$", "", written) if "rxiv.org" in address[0] else written
        position = start + len(written)
        value = re.sub(r"\\(?=\W|_)", "", unquote(written))
        if value.partition("/")[2]:
            yield IdMatch(_canonical("doi", value), start, position, match.start())


def _trimmed(doi: str) -> str:
    """Cut trailing punctuation. DOIs may contain brackets, so only an unmatched one is cut."""
    for at, char in enumerate(doi):
        if char in _PAIRS and doi.count(char, 0, at + 1) > doi.count(_PAIRS[char], 0, at):
            doi = doi[:at]
            break
    return doi.rstrip(".,;:!?'*_\\([</")


def _canonical(scheme: str, written: str) -> Identifier:
    value = written.lower()
    if scheme == "doi":
        # arXiv's own DOI names the same work as its id.
        if arxiv := re.fullmatch(rf"10\.48550/arxiv\.((?:{_ARXIV})(?:v\d+)?)", value):
            return _canonical("arxiv", arxiv[1])
        return Identifier(scheme, value.replace("–", "-").replace("‐", "-").replace("‑", "-"))
    if scheme == "arxiv":
        return Identifier(scheme, re.sub(r"v\d+$|\.[a-z]{2}(?=/)", "", value))
    number = int(re.sub(r"\D", "", value))
    form = {"pmid": "{}", "pmcid": "PMC{}", "nct": "NCT{:08}"}[scheme]
    return Identifier(scheme, form.format(number))
