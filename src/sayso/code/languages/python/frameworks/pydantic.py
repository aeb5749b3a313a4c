"""Pydantic's models, and the errors with which it reports the names that version 2 dropped."""

import ast
import re

from ..parse.expressions import last_name
from ..parse.scopes import Scopes


def model_fields(scopes: Scopes, model: str) -> list[ast.AnnAssign]:
    """Return the fields of the program's `BaseModel` of this name."""
    for each, *_ in scopes.bindings.get(model, ()):
        if isinstance(each, ast.ClassDef) and "BaseModel" in map(last_name, each.bases):
            return [field for field in each.body if isinstance(field, ast.AnnAssign)]
    return []


def migration_error(source: str, name: str) -> str | None:
    """Return the first sentence of the error that `_migration.py` raises for a name."""
    message = rf"`?{name}`? (?:has been|was) (?:moved|removed)[^\"'\n]*?"
    found = re.search(rf"raise \w+\(\s*[\"']({message})\.?[ ]*[\"']", source)
    return found[1].partition(". ")[0] if found else None
