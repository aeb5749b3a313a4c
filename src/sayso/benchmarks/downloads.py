"""The data cache: public releases, fetched once at a pinned commit."""

from http import HTTPStatus
from pathlib import Path

from msgspec import Struct

from sayso.core.cache import Cache
from sayso.core.errors import InputError, OfflineError, UnavailableError
from sayso.core.http import Http, host_of
from sayso.core.settings import Settings

_GITHUB = "https://raw.githubusercontent.com"


class DataRelease(Struct, frozen=True, kw_only=True):
    name: str
    repository: str
    commit: str
    files: tuple[str, ...]


def download(release: DataRelease, settings: Settings) -> Path:
    """Download the release if needed, and return the folder with its files."""
    address = _GITHUB if settings.benchmark_data_url is None else settings.benchmark_data_url
    advice = f"pass --data with a copy of github.com/{release.repository}"

    def fill(folder: Path) -> None:
        if not address:
            raise InputError(f"downloads of benchmark data are turned off; {advice}")
        http = Http(settings.network_timeout, settings.offline)
        root = http.extract_credentials(address).rstrip("/")
        base = f"{root}/{release.repository}/{release.commit}"
        try:
            for file in release.files:
                reply = http.get(f"{base}/{file}")
                if reply.status != HTTPStatus.OK:
                    raise UnavailableError(f"{host_of(base)} answered {reply.status} for {file}")
                # Do not cache a captive portal's login page as the data.
                if not reply.body.lstrip().startswith(b"{"):
                    raise UnavailableError(f"what {host_of(base)} sent for {file} is not JSON")
                (folder / Path(file).name).write_bytes(reply.body)
        except OfflineError as error:
            raise InputError(f"cannot get {release.name}: {error}; {advice}") from error
        except UnavailableError as error:
            raise UnavailableError(f"cannot get {release.name}: {error}; {advice}") from error
        finally:
            http.close()

    key = f"{release.repository}@{release.commit}"
    return Cache(settings.home).folder("benchmark-data", key, fill)
