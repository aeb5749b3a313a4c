"""Finds a model's files, in a folder or on the Hugging Face hub."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from sayso.core.errors import OfflineError, UnavailableError


def model_folder(
    name: str, files: Sequence[str], *, offline: bool, revision: str | None = None
) -> Path:
    """The folder `name`, or else a download of the `files` that the hub has under that name.

    `files` are names or patterns. Each name is needed, and so is a pattern that comes first.
    A download shows its progress on stderr.
    """
    folder = Path(name).expanduser()
    if not folder.is_dir():
        if folder.is_absolute() or name.startswith("."):
            raise UnavailableError(f"there is no model folder {name}")
        folder = _snapshot(name, files, offline, revision)
    if missing := _missing(folder, files):
        raise UnavailableError(f"the model {name} has no {missing}")
    return folder


def _missing(folder: Path, files: Sequence[str]) -> str | None:
    """The first required file that is absent, as after an interrupted download."""
    needed = [files[0], *(each for each in files[1:] if "*" not in each)]
    return next((each for each in needed if not any(folder.glob(each))), None)


def _snapshot(name: str, files: Sequence[str], offline: bool, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    fetch = partial(snapshot_download, name, revision=revision, allow_patterns=list(files))
    # The client's errors share no root: they come from its HTTP library, the disk and itself.
    with suppress(Exception):
        if not _missing(folder := Path(fetch(local_files_only=True)), files):
            return folder
    if offline:
        raise OfflineError(f"the model {name} is not in the cache; run once without --offline")
    try:
        return Path(fetch(local_files_only=False))
    except Exception as error:
        raise UnavailableError(f"cannot download {name}: {first_line(error)}") from error


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
