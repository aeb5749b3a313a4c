"""Rebuild the table that says which library has a given member, from the newest releases.

python scripts/update_counterparts.py
"""

import json
from pathlib import Path

from sayso.code.languages.python.dependencies.resolver import Resolver
from sayso.code.languages.python.inference.search_path import SearchPath
from sayso.code.languages.python.parse.imports import imports_of
from sayso.code.languages.python.parse.usage import Usage
from sayso.code.languages.python.reader import read_python
from sayso.code.languages.python.resolve import foreign_names
from sayso.code.languages.python.symbols.entities import ClassRef, ModuleRef
from sayso.core.cache import Cache
from sayso.core.case import Case
from sayso.core.config import load_settings
from sayso.core.http import Http
from sayso.packages.pypi.index import Index

# Things that do one job in different libraries, best known first: `module` or `module:Class`.
FAMILIES = {
    "response": "requests:Response flask:Response httpx:Response aiohttp:ClientResponse"
    " starlette.responses:Response django.http:HttpResponse http.client:HTTPResponse",
    "request": "flask:Request django.http:HttpRequest starlette.requests:Request"
    " aiohttp.web:Request",
    "application": "flask:Flask fastapi:FastAPI aiohttp.web:Application",
    "client": "requests:Session httpx:Client aiohttp:ClientSession",
    "table": "pandas:DataFrame polars:DataFrame",
    "sequence": "builtins:list numpy:ndarray pandas:Series torch:Tensor polars:Series",
    "collection": "builtins:list builtins:set builtins:dict collections:deque queue:Queue",
    "arrays": "numpy torch",
    "tables": "pandas polars",
    "moment": "datetime:datetime arrow:Arrow pendulum:DateTime pandas:Timestamp",
    "path": "pathlib:Path builtins:str",
    "element": "bs4:Tag xml.etree.ElementTree:Element selenium.webdriver.remote.webelement:"
    "WebElement playwright.sync_api:Locator",
    "browser": "selenium.webdriver.remote.webdriver:WebDriver playwright.sync_api:Page",
    "model": "torch.nn:Module keras:Model",
    "record": "pydantic:BaseModel django.db.models:Model peewee:Model marshmallow:Schema",
}


def describe(entry, resolver, cache):
    module, _, cls = entry.partition(":")
    [unit] = read_python(Case(files={"main.py": f"import {module}"}), None).units
    [program] = unit.programs
    imports = imports_of(program, Usage(program).index)
    world = SearchPath(resolver.resolve(unit, imports, frozenset()).environment, cache)
    found = world.source.find(module, cls) if cls else world.source.module(module)
    if not isinstance(found, ClassRef | ModuleRef):
        found = world.stubs.find(module, cls)
    names = found.names() if cls else world.stubs.module(module).names()
    label = foreign_names.label_of(found) if cls else module
    return label, " ".join(sorted(name for name in names if not name.startswith("_")))


def main():
    settings = load_settings({})
    cache = Cache(settings.home)
    resolver = Resolver(Index(Http(settings.network_timeout, False), cache), cache)
    table = {
        family: dict(describe(entry, resolver, cache) for entry in entries.split())
        for family, entries in FAMILIES.items()
    }
    target = Path(foreign_names.__file__).parent / "data" / "counterparts.json"
    target.write_text(json.dumps(table, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
