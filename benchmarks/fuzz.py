"""Fuzzes the parsers, and probes them for time that grows faster than their input.

    python benchmarks/fuzz.py [--seed N] [--runs N] [--probes N] [TARGET...]

A run mutates one of a target's seeds; only InputError and UnavailableError may come of it. A probe
repeats a fragment inside a seed, at two sizes. The same seed gives the same inputs. Nothing leaves
the machine. Exits 1 on a finding, and keeps its input in the folder that it names.
"""

import argparse
import ast
import contextlib
import gc
import json
import os
import random
import re
import signal
import sys
import tempfile
import time
import traceback
from functools import cache
from pathlib import Path

import services
from fuzz_targets import TARGETS, checker

import sayso
from sayso.core.errors import InputError, UnavailableError

SOURCE = Path(sayso.__file__).parent
SIZE, GROWTH = 10_000, 4
"""Characters of a probe, and the ratio between its sizes."""
SLOW, TIME_LIMIT = 0.02, 2
"""Seconds of CPU."""

TOKEN = re.compile(r"\w+|\s+|.")
MARKS = [*" \t\n\r\"'`\\/()[]{}<>#*_-=+.,:;|&$%@!?~^0a", "  ", "\r\n", "\n\n", "a ", "A. ", "1."]
ODD_TEXT = [
    *"\xa0\ufeff\u2028\x85\x0c\x1c“”’…—²٣①İßſ😀\u0301",
    *("```", '"""', "...", "\\\n", "<!--", "<![", "&#", "\\ud800", "\\u0000", "1e999", "-1"),
    *("9" * 5000, "[" * 3000, "(" * 300, '{"a":' * 1200, "a" * 300),
]
ODD_VALUES = [None, True, 0, -1, 1e308, 10**30, "", " ", "\ud800", "\0", [], {}, [[]], [None]]
ODD_VALUES += [{"a": {}}, [{}], ["a"], float("nan"), json.loads("[" * 400 + "]" * 400)]
ODD_TOML = ['""', "0", "-1", "true", "[]", "{}", "[[]]", "[{}]", "[1]", "nan", "1979-05-27"]


class OutOfTime(BaseException):
    pass


def mutate(text, rng, words):
    for _ in range(rng.choice((1, 1, 2, 3, 6))):
        text = rng.choice((mutate_tokens, mutate_tokens, mutate_lines, mutate_value))(
            text, rng, words
        )
    return text


def mutate_tokens(text, rng, words):
    tokens = TOKEN.findall(text)
    at, other = rng.randint(0, len(tokens)), rng.randint(0, len(tokens))
    copied = "".join(tokens[other : other + rng.randint(1, 12)])
    new = rng.choice(
        ("", copied, copied.swapcase(), *map(rng.choice, (MARKS, ODD_TEXT, words, words)))
    )
    tokens[at : at + rng.choice((0, 0, 0, 1, 1, 1, 2, 5, 20, len(tokens)))] = [new]
    return "".join(tokens)


def mutate_lines(text, rng, _):
    lines = text.split("\n")
    at, other = rng.randrange(len(lines)), rng.choice(lines)
    cut = rng.randint(0, len(lines[at]))
    changes = ([], [lines[at], other], [lines[at][:cut]], [lines[at][cut:]], ["  " + lines[at]])
    lines[at : at + 1] = rng.choice(changes)
    return "\n".join(lines[at:] if rng.random() < 0.1 else lines)


def mutate_value(text, rng, words):
    """Change one value and keep the syntax, so as to get past a JSON or TOML parser."""
    with contextlib.suppress(ValueError, RecursionError):
        return json.dumps(mutate_json(json.loads(text), rng, words), indent=rng.choice((None, 1)))
    values = [*re.finditer(r'\{".*\}|(?<== )(?:"[^"\n]*"|.+)', text)]
    if not values:
        return mutate_tokens(text, rng, words)
    found, new = rng.choice(values), rng.choice(ODD_TOML)
    with contextlib.suppress(ValueError, RecursionError):
        new = json.dumps(mutate_json(json.loads(found[0]), rng, words))
    return text[: found.start()] + new + text[found.end() :]


def mutate_json(value, rng, words):
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        new = mutate_json(value[key], rng, words)
        value[rng.choice(words) if isinstance(key, str) and rng.random() < 0.2 else key] = new
        return value
    if isinstance(value, str) and rng.random() < 0.6:
        return rng.choice((mutate(value, rng, words), rng.choice(words)))
    return rng.choice(ODD_VALUES)


@cache
def words_in(pattern):
    """Return the short strings in a parser's source, and the words of its patterns."""
    words = set()
    for file in SOURCE.glob(pattern):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
                is_prose = text.endswith((".", ".\n"))
                words |= (
                    {text} if len(text) < 30 else set(re.findall(r"\w+", text * (not is_prose)))
                )
    return sorted(word for word in words if not re.search("[\0\ud800-\udfff]", word))


def repeatable_fragment(text, rng):
    """Return a fragment, and a function that gives the text with it repeated to some length."""
    tokens = TOKEN.findall(text)
    at = rng.randrange(len(tokens))
    head, tail = "".join(tokens[:at]), "".join(tokens[at:])
    rows = "".join(tail.splitlines(True)[: rng.randint(1, 5)])
    own = "".join(tokens[at : at + rng.choice((1, 2, 3, 5, 9))])
    fragment = rng.choice((own, own, rows, rng.choice(MARKS), rng.choice(" \na")))
    if fragment is rows:
        fragment = head.rpartition("\n")[2] + rows
        head, tail = head[: len(head) + len(rows) - len(fragment)], fragment + tail[len(rows) :]
    tail = rng.choice((tail, tail, "é" + tail, "!"))
    is_numbered = rng.random() < 0.3  # Equal fragments are often read only once.

    def of_length(size):
        copies = range(size // len(fragment))
        numbered = (re.sub(r"(?<=\w)\b", str(n), fragment, count=1) for n in copies)
        return head + ("".join(numbered) if is_numbered else fragment * len(copies)) + tail

    return fragment, of_length


def timed(target, name, text, limit=TIME_LIMIT):
    """Return the CPU seconds that a read took, and any unexpected error."""
    started = time.thread_time()
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, limit)
        try:
            target.read(name, text)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except (InputError, UnavailableError):
        pass
    except (Exception, OutOfTime) as error:
        return time.thread_time() - started, error
    return time.thread_time() - started, None


def place_of(error):
    frames = traceback.extract_tb(error.__traceback__)
    ours = [each for each in frames if Path(each.filename).is_relative_to(SOURCE)] or frames
    return f"{Path(ours[-1].filename).name}:{ours[-1].lineno} {ours[-1].name}"


def crashes(target, rng, runs):
    for _ in range(runs):
        name = rng.choice(list(target.seeds))
        text = mutate(target.seeds[name], rng, words_in(target.code))
        text = text.encode(errors="backslashreplace").decode()  # No file decodes to half a pair.
        if error := timed(target, name, text)[1]:
            yield place_of(error), repr(error)[:100], name, text


def slow_patterns(target, rng, probes):
    for _ in range(probes):
        name = rng.choice(list(target.seeds))
        fragment, of_length = repeatable_fragment(target.seeds[name], rng)
        text = of_length(SIZE)
        long, error = timed(target, name, text)
        if not error and long > SLOW:
            short = timed(target, name, of_length(SIZE // GROWTH))[0]
            # Linear time grows four times, and quadratic sixteen. In doubt, a third size decides.
            if long > 1.4 * GROWTH * short:
                text = of_length(SIZE * GROWTH)
                long, error = timed(target, name, text, 2 * GROWTH * long)
        if error:
            message = f"{long:.2f} s" if isinstance(error, OutOfTime) else repr(error)[:80]
            yield place_of(error), f"{message} on {fragment[:30]!r} repeated", name, text


def out_of_time(*_):
    raise OutOfTime


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=1000, help="for each target")
    parser.add_argument("--probes", type=int, default=100, help="for each target")
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="sayso-fuzz-"))
    os.chdir(folder)
    os.environ.update(SAYSO_HOME=str(folder / "home"), SAYSO_OFFLINE="1")
    services.turn_off()
    signal.signal(signal.SIGVTALRM, out_of_time)
    gc.set_threshold(200_000)  # A full collection in mid-probe would look like growth.
    found, all_runs, all_probes = {}, 0, 0
    for title in options.targets or TARGETS:
        target, rng = TARGETS[title], random.Random(f"{options.seed} {title}")
        for name, text in target.seeds.items():
            target.read(name, text)  # A seed that is refused would test nothing.
        runs, probes = (round(count * target.share) for count in (options.runs, options.probes))
        all_runs, all_probes, started = all_runs + runs, all_probes + probes, time.process_time()
        for place, message, name, text in [
            *crashes(target, rng, runs),
            *slow_patterns(target, rng, probes),
        ]:
            if place not in found:
                found[place] = kept = folder / f"{len(found) + 1}.json"
                kept.write_text(json.dumps({"target": title, "name": name, "text": text}))
                print(f"  {kept.name} {place}: {message}")
        print(f"{title}: {time.process_time() - started:.1f} s", flush=True)
    checker().close()
    print(f"{all_runs:,} runs, {all_probes:,} probes, {len(found)} findings, in {folder}")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
