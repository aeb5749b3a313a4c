"""Records Node's built-in modules, and the members that it has but @types/node leaves out.

python scripts/update_node_names.py /path/to/the/newest/node
"""

import json
import subprocess
import sys
from pathlib import Path

from sayso.code.languages.javascript.package_files.declarations import with_supertypes
from sayso.code.languages.javascript.package_files.reader import PackageFiles
from sayso.core.cache import Cache
from sayso.core.config import load_settings
from sayso.core.http import Http
from sayso.packages.npm.client import Npm

TARGET = Path(__file__).parent.parent / "src/sayso/code/languages/javascript/data/node.json"
SURVEY = """
const modules = require('module').builtinModules, members = {};
const note = (owner, object, upTo) => {
  for (; object && !upTo.includes(object); object = Object.getPrototypeOf(object))
    (members[owner] ??= []).push(...Object.getOwnPropertyNames(object));
};
const ends = [Object.prototype, Function.prototype];
for (const specifier of modules) {
  const exported = require(specifier);
  note(specifier.replace('node:', ''), exported, ends);
  for (const name of Object.keys(exported)) {
    const value = exported[name];
    if (typeof value === 'function' && /^[A-Z]/.test(name)) note(name, value.prototype, ends);
  }
}
note('Process', process, ends);
note('Console', console, ends);
note('BufferConstructor', Buffer, ends);
console.log(JSON.stringify({ node: process.versions.node, modules, members }));
process.exit();
"""
OF_EVERY_FUNCTION = {"constructor", "length", "name", "prototype", "arguments", "caller"}


def main(node: str) -> None:
    ran = subprocess.run([node, "--no-warnings", "-e", SURVEY], capture_output=True, check=True)
    found = json.loads(ran.stdout)
    npm = Npm(Http(60, offline=False), Cache(load_settings({}).home))
    types = npm.find("@types/node", found["node"].partition(".")[0])
    assert types, "@types/node has no release for this Node"
    declared = PackageFiles(npm).declared(types)
    undeclared = {}
    for owner, members in sorted(found["members"].items()):
        family = with_supertypes([owner], [declared])
        left = {
            name
            for name in set(members) - OF_EVERY_FUNCTION
            if name[0] != "_" and family.isdisjoint(declared.owners.get(name, ()))
        }
        if left and owner[0] != "_":
            undeclared[owner] = sorted(left)
    rows = ",\n".join(
        f"{json.dumps(owner)}: {json.dumps(names)}" for owner, names in undeclared.items()
    )
    head = json.dumps({"node": found["node"], "modules": sorted(found["modules"])})[:-1]
    TARGET.write_text(f'{head},\n"undeclared": {{\n{rows}\n}}}}\n')


if __name__ == "__main__":
    main(sys.argv[1])
