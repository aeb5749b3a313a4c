"""One requirement, in any of the notations that installers take."""

import re

from sayso.core.report import Location
from .requirement import Provenance, Requirement, Role

NAME = r"[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?"

# Nearly every requirement is this simple, and `packaging` takes long to import.
_SIMPLE = re.compile(rf"({NAME})((?:==|>=|<=|<|>)\d+(?:\.\d+)*)?", re.ASCII)
_NAMED_ADDRESS = re.compile(
    rf"({NAME})\s*(?:\[([^\]]*)\]\s*)?@\s*([^\s:/]*+[:/]\S*+|\$\S+)", re.ASCII
)
_ADDRESS = re.compile(r"[a-z][a-z+]*://|git@|(?:git|hg|svn|bzr)\+")
_PATH = re.compile(r"[.~/\\]|[A-Za-z]:[\\/]|file:|[\w.${}-]+[/\\]")
_ARCHIVES = (".whl", ".tar.gz", ".zip", ".tgz", ".tar.bz2", ".tar.xz", ".egg")
_EGG = re.compile(rf"[#&]egg=({NAME})")
_POETRY_CLAUSE = re.compile(r"(\^|~=|~|[<>]=?|!=|={1,3})? ?v?(\d[\w.*+!-]*)")


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def has_endless_number(text: str) -> bool:
    """Python refuses to convert thousands of digits, so such a version cannot be compared."""
    return len(text) > 1000 and bool(re.search(r"(?<!\d)\d{1000}", text))


def parse_requirement(
    text: str, location: Location, role: Role = "install", index: Provenance = "index"
) -> Requirement | None:
    """A PEP 508 requirement, a path or an address. None when the text is none of them."""
    text = text.strip()
    if has_endless_number(text):
        return None
    if not text.endswith(_ARCHIVES) and (simple := _SIMPLE.fullmatch(text)):
        name, pin = simple[1], simple[2] or ""
        return Requirement(name=name, specifier=pin, role=role, provenance=index, location=location)
    if direct := _direct(text, location, role):
        return direct
    from packaging import requirements

    try:
        parsed = requirements.Requirement(text)
    except (requirements.InvalidRequirement, RecursionError):
        return None
    clauses = sorted(map(str, parsed.specifier), key=text.replace(" ", "").find)
    return Requirement(
        name=parsed.name,
        specifier=",".join(clauses),
        extras=frozenset(parsed.extras),
        marker=str(parsed.marker or ""),
        role=role,
        provenance="url" if parsed.url else index,
        location=location,
    )


def _direct(text: str, location: Location, role: Role) -> Requirement | None:
    target, _, marker = text.partition(";")
    target, name, extras = target.strip(), "", ""
    if not _ADDRESS.match(target) and (named := _NAMED_ADDRESS.fullmatch(target)):
        name, extras, target = named[1], named[2] or "", named[3]
    elif not (_ADDRESS.match(target) or _PATH.match(target) or target.endswith(_ARCHIVES)):
        return None
    elif egg := _EGG.search(target):
        name = egg[1]
    elif target.endswith(".whl"):
        name = re.split(r"[/\\]", target)[-1].partition("-")[0]
    remote = _ADDRESS.match(target) and not target.startswith("file:")
    return Requirement(
        name=name if re.fullmatch(NAME, name) else "",
        extras=frozenset(extras.replace(",", " ").split()),
        marker=marker.strip(),
        role=role,
        provenance="url" if remote else "path",
        is_this_folder=bool(re.fullmatch(r"\.(?:/\.?)*(?:\[.*\])?", target)),
        location=location,
    )


def from_poetry(constraint: str) -> str:
    """Poetry's version notation as PEP 440. Alternatives have no such form, and allow any."""
    if "|" in constraint:
        return ""
    clauses = []
    for operator, version in _POETRY_CLAUSE.findall(" ".join(constraint.split())):
        if operator in ("^", "~"):
            version = version.removesuffix(".*")
            clauses += [f">={version}", f"<{_ceiling(operator, version)}"]
        elif operator in ("", "="):
            clauses.append(f"=={version}")
        else:
            clauses.append(operator + (version if operator in "==!=" else version.rstrip(".*")))
    return ",".join(clauses)


def _ceiling(operator: str, version: str) -> str:
    release = re.split(r"[^\d.]", version)[0]
    parts = [int(part[:18]) for part in release.split(".") if part]
    if operator == "~":
        place = min(1, len(parts) - 1)
    else:
        place = next((at for at, part in enumerate(parts) if part), len(parts) - 1)
    return ".".join(map(str, [*parts[:place], parts[place] + 1]))
