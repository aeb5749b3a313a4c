"""ClinicalTrials.gov."""

from collections.abc import Sequence
from typing import Any

from sayso.citations.identifiers import Identifier, read_id
from sayso.citations.record import WorkRecord, record
from sayso.citations.services.service import ScholarlyService

_MODULES = ("identificationModule", "descriptionModule", "conditionsModule", "designModule")
_FIELDS = ",".join(f"protocolSection.{module}" for module in _MODULES)
_PAUSE = 1.2


class Trials(ScholarlyService):
    name = "ClinicalTrials.gov"
    default_url = "https://clinicaltrials.gov"
    path = "/api/v2"
    batch = 100

    def _fetch(self, ids: Sequence[Identifier]) -> list[WorkRecord]:
        # A list finds aliases too, and cannot be mistaken for a gateway's 404 when it is empty.
        listed = ",".join(each.value for each in ids)
        query = {"filter.ids": listed, "pageSize": len(ids), "fields": _FIELDS}
        return [self._record(each) for each in self._get_json("/studies", query, _PAUSE)["studies"]]

    def _record(self, study: Any) -> WorkRecord:
        modules = (study["protocolSection"].get(module, {}) for module in _MODULES)
        named, described, conditions, design = modules
        numbers = [named["nctId"], *named.get("nctIdAliases", ())]
        return record(
            self.name,
            ids=[read_id("nct", number) for number in numbers],
            titles=[named.get(field, "") for field in ("briefTitle", "officialTitle")],
            types=[design.get("studyType", "").lower()],
            # A registration says what was planned, so results cannot be checked against it.
            keywords=[
                named.get("acronym", ""),
                *conditions.get("conditions", ()),
                described.get("briefSummary", ""),
            ],
        )
