"""Times every analytics query and every page over a large history, on both databases.

    python benchmarks/history_scale.py [--reports 1000000] [--url DATABASE_URL]...

The reports are copies of a few real ones, spread over a year and over invented labels. They go
in through the same code as any other, so the roll-up is the real one. The peer is the same
figure by a join over the stored rows. A database at --url is filled only if it is empty.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from statistics import median

from msgspec.structs import replace
from services import turn_off

import sayso
from sayso.core.config import load_settings
from sayso.core.ids import new_id
from sayso.history.database import HistoryStore
from sayso.history.entry import HistoryEntry, Labels
from sayso.history.queries import Filter, list_interactions
from sayso.history.recording import record
from sayso.history.reviews import NewReview, add_review

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from postgres import Postgres
from server_process import Server

DAY = 24 * 3600
SOURCE = "The council approved the library on Tuesday. The building will cost $4.75 million."
CLEAN = [
    ("import json\nprint(json.loads('1'))", ()),
    ("The council approved the library.", [SOURCE]),
]
FAULTY = [
    ("import json\nprint(json.parse('1'))", ()),
    ("import os\nprint(os.path.exist('a'), os.getenvs())", ()),
    ("from datetime import timedelta\nprint(timedelta(months=1))", ()),
    ("import collections\nprint(collections.Mapping)", ()),
    ("import math\nprint(math.sqrt(1, 2))", ()),
    ("import os\nos.system('ls ' + input())", ()),
    ("def total(items):\n    # ... rest of the code ...\n    pass", ()),
    ("The building will cost $5.75 million.", [SOURCE]),
]
MODELS = [(f"provider-{'abcd'[n // 2]}", f"model-{n + 1}", 0.04 + 0.025 * n) for n in range(8)]
LANGUAGES = ("Python", "Python", "Python", "TypeScript", "JavaScript", "shell")
TASKS = ("autocomplete", "chat", "refactor", "tests", "review", "support")
JOIN = """
    SELECT i.model, f.category, count(DISTINCT i.id)
    FROM interactions i JOIN findings f ON f.interaction_id = i.id GROUP BY i.model, f.category
"""


def real_reports(answers):
    cases = [
        sayso.Case(response=text if sources else f"```python\n{text}\n```", sources=sources or None)
        for text, sources in answers
    ]
    with sayso.Checker(detector="fast", offline=True) as checker:
        return [(case, checker.check(case)) for case in cases]


def entries(count, days):
    rng, now = random.Random(1), time.time()
    clean, faulty = real_reports(CLEAN), real_reports(FAULTY)
    for number in range(count):
        at = now - days * DAY * (1 - number / count)
        provider, model, rate = rng.choice(MODELS)
        case, report = rng.choice(faulty if rng.random() < rate else clean)
        findings = tuple(
            # Some names keep coming back, and most are seen once or twice.
            replace(each, id=new_id(at), invented=each.invented and _varied(each.invented, rng))
            for each in report.findings
        )
        version = f"0.{1 + 4 * number // count}.0"
        report = replace(report, id=new_id(at), findings=findings, version=version)
        language = "prose" if case.sources else rng.choice(LANGUAGES)
        labels = Labels(provider, model, language, rng.choice(TASKS))
        yield HistoryEntry(id=report.id, origin="api", labels=labels, case=case, report=report)


def _varied(name, rng):
    return name if rng.random() < 0.5 else f"{name}{int(rng.paretovariate(0.3))}"


def fill(history, count, days):
    rng, remaining = random.Random(2), entries(count, days)
    while group := list(islice(remaining, 2000)):
        record(history, group)
        for entry in rng.sample(group, min(len(group), 20)):
            verdict = "confirmed" if entry.report.findings and rng.random() < 0.9 else "dismissed"
            add_review(history, entry.id, NewReview(verdict=verdict))


def paths(server):
    one = server.get("/api/interactions", needs_review=True).json()["items"][0]["id"]
    periods = ("days=30", "days=365", "days=365&provider=provider-a")
    figures = ("overview", "categories/naming", "providers", "recommendations")
    filters = ("", "model=model-1", "needs_review=true", "category=naming", "rule=removed-api")
    filters += ("provider=provider-a&model=model-8", "task=chat&language=prose&rule=removed-api")
    queries = [f"/api/hallucinations/{name}?{period}" for name in figures for period in periods]
    queries += [f"/api/interactions?{each}" for each in filters]
    queries += ["/api/hallucinations/tuning", "/api/events", "/api/events?name=ALERT.RATE_JUMP"]
    queries += ["/api/reviews", f"/api/interactions/{one}/hallucinations"]
    pages = [f"{page}?{period}" for page in ("/", "/providers") for period in periods]
    pages += ["/?days=365&category=naming", "/interactions", "/review", f"/interactions/{one}"]
    return {"query": queries, "page": [*pages, "/try"]}


def timed(server, path):
    started = time.perf_counter()
    server.get(path).raise_for_status()
    return 1000 * (time.perf_counter() - started)


def measure(url, count, days):
    with HistoryStore(load_settings({"database_url": url})) as history:
        print(history.name)
        if not list_interactions(history, Filter(), None, 1).items:
            started = time.perf_counter()
            fill(history, count, days)
            print(f"  {count / (time.perf_counter() - started):,.0f} reports a second went in")
        if url.startswith("postgres"):  # As its autovacuum does within a minute or so.
            with history.writing() as connection:
                connection.exec_driver_sql("ANALYZE")
        with history.reading() as connection:
            started = time.perf_counter()
            connection.exec_driver_sql(JOIN).all()
            print(f"  one figure by a join: {1000 * (time.perf_counter() - started):,.0f} ms")
    with Server(database_url=url, offline=True) as server:
        for kind, listed in paths(server).items():
            times = {path: [timed(server, path) for _ in range(5)] for path in listed}
            for path, each in sorted(times.items(), key=lambda pair: -max(pair[1]))[:6]:
                print(f"  {kind} {path}: median {median(each):,.0f} ms, worst {max(each):,.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--reports", type=int, default=1_000_000)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--url", action="append")
    options = parser.parse_args()
    turn_off()
    with ExitStack() as stack:
        os.environ["SAYSO_HOME"] = home = stack.enter_context(tempfile.TemporaryDirectory())
        own = () if options.url else (stack.enter_context(Postgres()).new_database(),)
        for url in options.url or (f"sqlite:///{home}/history.sqlite", *own):
            measure(url, options.reports, options.days)


if __name__ == "__main__":
    main()
