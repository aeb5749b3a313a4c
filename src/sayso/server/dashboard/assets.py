"""The style sheets and scripts."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from sayso.benchmarks import leaderboard
from sayso.history.lookup import require_found
from sayso.render.html.environment import STATIC

router = APIRouter()

_FOLDERS = (STATIC, Path(__file__).parent / "static", Path(leaderboard.__file__).parent)
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILES = {
    path.name: path
    for folder in _FOLDERS
    for path in folder.iterdir()
    if path.suffix in _MEDIA_TYPES
}


@router.get("/static/{name}")
async def asset(name: str) -> FileResponse:
    path = require_found(_FILES.get(name), "file", name)
    # Pages name each with sayso's version, so a new release is never shown an old one.
    headers = {"Cache-Control": "max-age=3600"}
    return FileResponse(path, headers=headers, media_type=_MEDIA_TYPES[path.suffix])
