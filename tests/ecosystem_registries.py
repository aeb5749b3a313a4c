"""Registries of the other ecosystems on loopback, each speaking its own protocol."""

import json
import re
from urllib.parse import unquote

from pypi_registry import Registry


class Mirror(Registry):
    """Serves `pages`, and fails on request as the Python index does."""

    variable = ""

    def __init__(self, folder, **options):
        super().__init__(folder, **options)
        self.url = f"{self.address}/root/"
        self.pages = {}

    def use(self, monkeypatch):
        monkeypatch.setenv(self.variable, self.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")

    def failure_for(self, path):
        page = self.pages.get(unquote(path).removeprefix("/root/"))
        return super().failure_for(path) or (
            404 if page is None else lambda handler: handler.reply(200, page.encode())
        )


class CratesMirror(Mirror):
    variable = "SAYSO_CRATES_URL"

    def publish(self, name, *versions, yanked=()):
        low = name.lower()
        folder = (
            ["", "1", "2", f"3/{low[0]}"][len(low)] if len(low) < 4 else f"{low[:2]}/{low[2:4]}"
        )
        rows = ({"name": name, "vers": v, "deps": [], "yanked": v in yanked} for v in versions)
        self.pages[f"{folder}/{low}"] = "".join(json.dumps(row) + "\n" for row in rows)


class GemMirror(Mirror):
    variable = "SAYSO_RUBYGEMS_URL"

    def publish(self, name, *versions, yanked=()):
        rows = (f"{v} rake:>= 0&< 14|checksum:00\n" for v in versions if v not in yanked)
        self.pages[f"info/{name}"] = "---\n" + "".join(rows)


class MavenMirror(Mirror):
    variable = "SAYSO_MAVEN_URL"

    def publish(self, name, *versions, unlisted=(), yanked=()):
        group, artifact = name.split(":")
        folder = f"{group.replace('.', '/')}/{artifact}"
        rows = "".join(f"<version>{v}</version>" for v in versions)
        if versions:
            self.pages[f"{folder}/maven-metadata.xml"] = (
                '<?xml version="1.0" encoding="UTF-8"?>\n'
                f"<metadata><versioning><versions>{rows}</versions></versioning></metadata>"
            )
        for version in (*versions, *unlisted):
            self.pages[f"{folder}/{version}/{artifact}-{version}.pom"] = "<project/>"


class GoMirror(Mirror):
    variable = "SAYSO_GO_URL"

    def publish(self, name, *versions, unlisted=(), yanked=(), comment=""):
        path = re.sub("[A-Z]", lambda letter: "!" + letter[0].lower(), name)
        self.pages[f"{path}/@v/list"] = "".join(f"{v}\n" for v in versions)
        retractions = "".join(f"retract {v} // Broken.\n" for v in yanked)
        for version in (*versions, *unlisted):
            self.pages[f"{path}/@v/{version}.info"] = json.dumps({"Version": version})
            self.pages[f"{path}/@v/{version}.mod"] = f"{comment}module {name}\n{retractions}"
        if unlisted:
            self.pages[f"{path}/@latest"] = json.dumps({"Version": unlisted[-1]})


class NpmMirror(Mirror):
    variable = "NPM_CONFIG_REGISTRY"

    def publish(self, name, *versions, yanked=()):
        listed = {v: {"name": name, "version": v} for v in versions if v not in yanked}
        document = {"name": name, "versions": listed, "dist-tags": {"latest": [*listed][-1]}}
        self.pages[name] = json.dumps(document)
