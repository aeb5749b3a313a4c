"""Counts the API calls of a corpus, by the same inference that names them in a check."""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing

from msgspec.structs import replace

from sayso.code.pipeline import CodePipeline
from sayso.core.cache import Cache
from sayso.core.case import Case, validated
from sayso.core.errors import InputError, UnavailableError
from sayso.core.http import Http
from sayso.core.settings import Settings
from sayso.input.document import Input


def count_calls(corpus: Iterable[Case], settings: Settings) -> Counter[str]:
    settings = replace(settings, run=False, tools={})
    counts: Counter[str] = Counter()
    with (
        closing(Http(settings.network_timeout, settings.offline)) as http,
        closing(CodePipeline(settings, Cache(settings.home), http)) as check,
    ):
        for case in corpus:
            for path, reason in case.unreadable.items():
                raise InputError(f"no index was written: {path}: {reason}")
            [result] = check.check_statically([Input(validated(case))])
            if isinstance(result, InputError):
                raise result
            # Calls that were missed would make common APIs look rare.
            if failed := next((each for each in result.unchecked if each.failed), None):
                raise UnavailableError(f"no index was written: {failed.what}: {failed.reason}")
            counts.update(call.name for call in result.apis)
    return counts
