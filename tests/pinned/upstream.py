"""The user's own index and registry, cut off at a pin."""

import json
from datetime import UTC, datetime
from urllib.parse import quote, urljoin

from packaging.version import Version

from sayso.core.errors import UnavailableError
from sayso.core.http import Http
from sayso.core.limits import MEGABYTE
from sayso.packages import semver
from sayso.packages.npm.client import Npm
from sayso.packages.pypi.index import Index
from sayso.packages.pypi.names import canonical
from .pins import Pin

# What an installer reads of a release. The rest would make some pages tens of megabytes long.
NPM_FIELDS = """name version dist deprecated bin engines os cpu dependencies optionalDependencies
peerDependencies peerDependenciesMeta""".split()


def upstreams(cache):
    """Each has `newest(name)`, a pin, and `page(pin)`, a page and the addresses of its files."""
    return {"pypi": PypiUpstream(cache), "npm": NpmUpstream(cache)}


class PypiUpstream:
    content_type = "application/vnd.pypi.simple.v1+json"

    def __init__(self, cache):
        self.http = Http(60, offline=False)
        self._index = Index(self.http, cache)
        self.address = self._index.key

    def newest(self, name):
        name = canonical(name)
        project = self._index.project(name)
        if not project or not project.releases:
            return Pin("pypi", name)
        times = [_utc(file.uploaded) for files in project.releases.values() for file in files]
        return Pin("pypi", name, list(project.releases)[-1], max(times) or "-")

    def page(self, pin):
        project = self._index.project(pin.name)
        if not project or pin.version not in project.releases:
            raise UnavailableError(f"your index lacks the pinned {pin.name} {pin.version}")
        files = [
            file
            for version, files in project.releases.items()
            if Version(version) <= Version(pin.version)
            for file in files
            if _in_time(_utc(file.uploaded), pin)
        ]
        listed = [
            {
                "filename": file.filename,
                "url": f"/pypi/{pin.name}/-/{quote(file.filename)}",
                "hashes": {"sha256": file.sha256} if file.sha256 else {},
                "requires-python": file.requires_python,
                "yanked": file.yanked is not None and (file.yanked or True),
                "upload-time": _utc(file.uploaded) or None,
                "size": file.size,
            }
            for file in files
        ]
        status = "quarantined" if project.quarantined else "active"
        page = {
            "meta": {"api-version": "1.4"},
            "name": pin.name,
            "project-status": {"status": status, "reason": project.status_reason},
            "files": listed,
        }
        return page, {file.filename: file.url for file in files}


class NpmUpstream:
    content_type = "application/json"

    def __init__(self, cache):
        self.http = Http(60, offline=False)
        self._npm = Npm(self.http, cache)
        self.address = self._npm.address_for("")

    def newest(self, name):
        document = self._document(name)
        if not (listed := document.get("versions")):
            return Pin("npm", name)
        highest = max(listed, key=semver.order)
        uploaded = max(_published(document, version) for version in listed) or "-"
        latest = document.get("dist-tags", {}).get("latest", highest)
        return Pin("npm", name, highest, uploaded, "" if latest == highest else latest)

    def page(self, pin):
        document, latest = self._document(pin.name), pin.latest or pin.version
        if latest not in document.get("versions", {}):
            raise UnavailableError(f"your registry lacks the pinned {pin.name} {latest}")
        listed, files = {}, {}
        for version, release in document["versions"].items():
            is_newer = semver.order(version) > semver.order(pin.version)
            if is_newer or not _in_time(_published(document, version), pin):
                continue
            dist, filename = release["dist"], f"{version}.tgz"
            files[filename] = urljoin(self._address_of(pin.name), dist["tarball"])
            listed[version] = {field: release[field] for field in NPM_FIELDS if field in release}
            listed[version]["dist"] = {
                "tarball": f"/npm/{pin.name}/-/{quote(filename)}",
                **{
                    key: dist[key] for key in ("integrity", "shasum", "unpackedSize") if key in dist
                },
            }
        page = {
            "name": pin.name,
            "description": document["versions"][latest].get("description"),
            "dist-tags": {"latest": latest},
            "time": {"created": document.get("time", {}).get("created")},
            "versions": listed,
        }
        return page, files

    def _address_of(self, name):
        return self.http.extract_credentials(self._npm.address_for(name)).rstrip("/") + "/"

    def _document(self, name):
        """The full form, as the short one has no upload times."""
        url = self._address_of(name) + quote(name, safe="@").replace("%2F", "%2f")
        reply = self.http.get(url, {"Accept": "application/json"}, limit=512 * MEGABYTE)
        if reply.status not in (200, 404):
            raise UnavailableError(f"your registry answered {reply.status} for {name}")
        return json.loads(reply.body or "{}")


def _in_time(uploaded, pin):
    return pin.uploaded in ("", "-") or uploaded <= pin.uploaded


def _published(document, version):
    text = document.get("time", {}).get(version)
    return _utc(text and datetime.fromisoformat(text).timestamp())


def _utc(seconds):
    """Text that sorts as the times do, and is empty for an unknown time."""
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}" if seconds else ""
