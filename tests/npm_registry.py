"""An npm registry on loopback, and the packages that the tests use."""

import base64
import hashlib
import io
import json
import tarfile
from datetime import UTC, datetime, timedelta
from urllib.parse import unquote

from pypi_registry import Registry

from sayso.packages.npm.settings import configured, public_address

# The compiler and Node's declarations are too large to make up, so those requests are sent on.
REAL = ("@typescript/", "@types/node", "undici-types")
UPSTREAM = (configured().registry or public_address()).rstrip("/")
SHORT_FORM = "application/vnd.npm.install-v1+json"
IN_SHORT_FORM = ("name", "version", "dist", "deprecated", "dependencies", "peerDependencies", "bin")


def tarball(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(f"package/{path}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return stream.getvalue()


class NpmServer(Registry):
    def __init__(self, folder, token=None, short_form=True):
        super().__init__(folder)
        self.url = f"{self.address}/"
        self.token, self.short_form = token, short_form
        self.documents, self.archives = {}, {}

    def publish(self, name, version="1.0.0", files=None, tag="latest", age_days=900, **manifest):
        manifest = {"name": name, "version": version, **manifest}
        files = {"package.json": json.dumps(manifest), **(files or {"index.js": "// " + "x" * 999})}
        path = f"{name}/-/{version}.tgz"
        self.archives[path] = tarball(files)
        digest = base64.b64encode(hashlib.sha512(self.archives[path]).digest()).decode()
        size = sum(map(len, files.values()))
        dist = {"tarball": self.url + path, "integrity": f"sha512-{digest}", "unpackedSize": size}
        created = (datetime.now(UTC) - timedelta(days=age_days)).isoformat()
        empty = {"name": name, "versions": {}, "dist-tags": {}, "time": {"created": created}}
        document = self.documents.setdefault(name, empty)
        document["versions"][version] = manifest | {"dist": dist}
        document["dist-tags"][tag] = version
        document["description"] = manifest.get("description")

    def unpublish(self, name):
        self.documents[name] = {
            "name": name,
            "time": {"unpublished": {"time": "2025-03-04T00:00Z"}},
        }

    def use(self, monkeypatch):
        monkeypatch.delenv("SAYSO_NPM_URL", raising=False)
        monkeypatch.delenv("npm_config_registry", raising=False)
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", self.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")

    def failure_for(self, path):
        return super().failure_for(path) or self.serve

    def serve(self, handler, under=""):
        handler.path = handler.path.removeprefix(under)
        path = unquote(handler.path[1:])
        is_short = SHORT_FORM in (handler.headers["Accept"] or "")
        if self.token and handler.headers["Authorization"] != f"Bearer {self.token}":
            handler.reply(401)
        elif path.startswith(REAL):
            handler.reply(302, headers={"Location": UPSTREAM + handler.path})
        elif path in self.archives:
            handler.reply(200, self.archives[path])
        elif path not in self.documents or "/" in handler.path[1:]:
            handler.reply(404, b'{"error": "Not found"}')
        elif is_short and not self.short_form:
            handler.reply(404)
        else:
            document = self.documents[path]
            handler.reply(200, json.dumps(shortened(document) if is_short else document).encode())


def shortened(document):
    versions = {
        version: {key: value for key, value in manifest.items() if key in IN_SHORT_FORM}
        for version, manifest in document.get("versions", {}).items()
    }
    return {"name": document["name"], "versions": versions, "dist-tags": document.get("dist-tags")}


TIDES_TYPES = """
export interface Options { timeout?: number }
export interface Reading { height: number; unit: string }
export type Event = { kind: "high"; peak: number } | { kind: "low"; trough: number };
export declare class Station {
  constructor(options?: Options);
  readonly name: string;
  read(): Reading;
  close(): void;
  next(): Event;
  raw(): unknown;
  use(plugin: unknown): this;
  decorate(name: string, value: unknown): this;
}
export declare class Buoy extends Station { drift(): number }
export declare function open(name: string, options?: Options): Station;
/** @deprecated Use open instead. */
export declare function connect(name: string): Station;
"""
TIDES = """
export class Station {
  constructor(options) { this.name = ""; this.limit = options?.timeout; }
  read() {} close() {} next() {} raw() {} use() {} decorate() {} undocumented() {} %s
}
export class Buoy extends Station { drift() {} }
class Chart { draw() {} paint() {} zoom() {} }
export function open() {}
export function connect() {}
export function unlisted() {}
%s
"""


def publish_examples(server):
    server.publish("ms", "2.1.3")
    for version, member, export in (
        ("1.0.0", "poll() {}", "export function legacy() {}\nexport default open;"),
        ("1.2.0", "poll() {}", "export function legacy() {}\nexport default open;"),
        ("2.0.0", "", ""),
        ("3.0.0", "", "export function forecast() {}"),
    ):
        files = {
            "index.js": TIDES % (member, export),
            "index.d.ts": TIDES_TYPES,
            "charts.js": "export function plot() {}",
            "inner.js": "export const secret = 1;",
            "ports/hull.js": "export default 1;",
        }
        exports = {".": "./index.js", "./charts": "./charts.js", "./ports/*": "./ports/*.js"}
        server.publish("example-tides", version, files, type="module", exports=exports)
    server.publish("example-tides", "4.0.0-beta.1", tag="next")
    plugin = "module.exports = (station) => { station.decorate('moon', () => 1); };"
    server.publish("example-tides-moon", files={"index.js": plugin + "//" + "x" * 999})
    knots = {
        "index.js": "module.exports = { tie: require('./tie'), untie: require('./tie') };",
        "tie.js": "function Knot() {}\nKnot.prototype.pull = function () {};\n"
        "'hitch bend'.split(' ').forEach((k) => { Knot.prototype[k] = () => {}; });\n"
        "module.exports = () => new Knot();" + "//" + "x" * 999,
    }
    server.publish("example-knots", files=knots)
    client = {
        "index.js": "class Client { send() {} }\nmodule.exports = Client;\n"
        "Client.default = Client;\nClient.version = () => 1;" + "//" + "x" * 999,
        "index.d.ts": "export default class Client { send(): void }",
    }
    server.publish("example-client", files=client)
    router = {
        "index.js": "module.exports = () => ({});\nmodule.exports.json = () => 1;//" + "x" * 999,
        "index.d.ts": "declare function make(): object;\n"
        "declare namespace make { function json(): number }\nexport = make;",
    }
    server.publish("example-router", files=router)
    heir = {
        "index.js": "const { Base } = require('example-peer');\n"
        "exports.Heir = class extends Base { own() {} };" + "//" + "x" * 999,
        "index.d.ts": "import { Base } from 'example-peer';\n"
        "export class Heir extends Base { own(): void }",
    }
    optional = {"example-peer": {"optional": True}}
    peers = {"peerDependencies": {"example-peer": "*"}, "peerDependenciesMeta": optional}
    server.publish("example-heir", files=heir, **peers)
    # `ws` is among the names that @types is known to describe.
    server.publish("ws", "8.1.0", {"index.js": "exports.serve = () => ({ stop() {}, port: 1 });"})
    for version, member in (("8.1.2", "stop"), ("9.0.0", "halt")):
        text = f"export function serve(): {{ {member}(): void; port: number }};"
        server.publish("@types/ws", version, {"index.d.ts": text})
    server.publish("example-retired", deprecated="use example-tides")
    server.publish("example-held", "0.0.2-security", description="security holding package")
    server.publish("example-squat", "0.0.1", {"index.js": ""}, age_days=2)
    server.publish("example-gauge", bin={"extool": "cli.js"}, dependencies={"example-knots": "*"})
    server.publish("create-example")
    server.publish("Example-Old")
    server.publish("@example-kit/list")
    server.unpublish("example-gone")
