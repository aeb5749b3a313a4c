"""Links lead somewhere, and what a page gives as data is accepted."""

import json
import re
import tomllib
from functools import cache
from pathlib import Path

import pytest
import yaml
from docs_parser import PAGES, ROOT, blocks, name_of, tokens

import sayso
from sayso.benchmarks.code.prompts import read_prompts
from sayso.core.config import load_settings

every_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


@cache
def anchors(page):
    found = tokens(page)
    titles = (found[at + 1].content for at, each in enumerate(found) if each.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    inline = (child for each in tokens(page) for child in each.children or ())
    targets = (each.attrs.get("href") or each.attrs.get("src") for each in inline)
    return {target for target in targets if target and "://" not in target}


@every_page
def test_links_lead_somewhere(page):
    def is_sound(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert sorted(link for link in links(page) if not is_sound(link)) == []


def test_every_page_can_be_reached_from_the_readme():
    reached, waiting = set(), [ROOT / "README.md"]
    while waiting:
        reached.add(page := waiting.pop())
        paths = {(page.parent / link.partition("#")[0]).resolve() for link in links(page)}
        waiting += {path for path in paths if path.suffix == ".md"} - reached
    assert [name_of(page) for page in PAGES if page not in reached] == []


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "toml", "json", "yaml")], ids=name_of
)
def test_data_is_accepted(page, tmp_path):
    for tag, text in blocks(page, "toml", "json", "yaml"):
        table = {"toml": tomllib.loads, "json": json.loads, "yaml": yaml.safe_load}[tag](text)
        assert isinstance(table, dict)
        if tag == "toml":
            (file := tmp_path / "shown.toml").write_text(text, "utf-8")
            assert _read_as_its_kind(table, file)


def _read_as_its_kind(table, file: Path):
    if "prompt" in table:
        return read_prompts(file)
    if "extends" in table:
        return sayso.citation_prompt(["A source."], profile=str(file))
    if "models" in table:
        from benchmark_data import benchmark, faithbench

        data = faithbench(file.parent / "release")
        flags = ("--config", file, "--data", data, "--results", file.parent / "results")
        return benchmark("evaluate", "faithbench", *flags, "--workers", 1).status == 0
    return load_settings(table.get("tool", {}).get("sayso", table))
