"""doi.org, the only service that knows every DOI. It says only whether one exists."""

import json
from collections.abc import Sequence

from sayso.citations.identifiers import Identifier
from sayso.citations.record import WorkRecord
from sayso.citations.services.service import ScholarlyService
from sayso.core.errors import UnavailableError

_ONE_BY_ONE = 3
_PAUSE = 0.1


class DoiOrg(ScholarlyService):
    name = "doi.org"
    default_url = "https://doi.org"
    batch = 50

    def _fetch(self, ids: Sequence[Identifier]) -> list[WorkRecord]:
        listed = [each for each in ids if "," not in each.value] if len(ids) > _ONE_BY_ONE else []
        exists = self._have_agencies(listed) if listed else {}
        return [
            WorkRecord(origin=self.name, ids=(each,))
            for each in ids
            if (exists[each.value] if each.value in exists else self._has_handle(each))
        ]

    def _have_agencies(self, ids: list[Identifier]) -> dict[str, bool]:
        """Whether each DOI exists. One with an unclear answer is left out, to be asked singly."""
        rows = self._get_json(f"/ra/{','.join(each.in_path for each in ids)}", {}, _PAUSE)
        clear = (row for row in rows if "RA" in row or row.get("status") == "DOI does not exist")
        return {row["DOI"].lower(): "RA" in row for row in clear}

    def _has_handle(self, doi: Identifier) -> bool:
        route = f"/api/handles/{doi.in_path}"
        reply = self._get(route, {}, _PAUSE, allowed=[404])
        if reply.status == 404:
            # Only the body tells doi.org's 404 from a gateway's, and `auth` bypasses its cache.
            reply = self._get(route, {"auth": "true"}, _PAUSE, allowed=[404], expect=404)
            if reply.status == 200:
                reply = self._get(route, {"auth": "true"}, _PAUSE)
        code = json.loads(reply.body)["responseCode"]
        if code not in (1, 100, 200):  # Found, not found, and found but without values.
            raise UnavailableError(f"{self.name} answered with code {code}")
        return bool(code != 100)
