"""The options of `sayso benchmark run` and `evaluate`."""

import click

from sayso.cli.options import (
    PATH,
    count_option,
    flag_option,
    format_option,
    option_group,
    output_option,
)

# Apart from these, each option sets the field of its name in the benchmark's `Options`.
COMMAND_OPTIONS = ("config", "presets", "restart", "offline", "run", "format_", "output")
shared_options = option_group(
    click.option("--data", metavar="PATH", help="Your own data, or a copy of the release."),
    click.option(
        "--detector",
        "detectors",
        metavar="NAME",
        multiple=True,
        help="The detector to score, or to judge summaries with.  [default: fast]",
    ),
    count_option("--limit", "Use a sample of N items."),
    click.option("--seed", type=int, metavar="N", help="For the sample and the intervals."),
    count_option("--workers", "Batches at once.  [default: 4]", most=256),
    count_option("--batch-size", "Items that a worker takes."),
    click.option("--timeout", type=float, metavar="SECONDS", help="For each call of a model."),
    click.option(
        "--miss-cost", type=float, metavar="N", help="False alarms that a miss costs.  [default: 3]"
    ),
    click.option(
        "--pooling",
        type=click.Choice(["worst", "best", "majority"], case_sensitive=False),
        help="faithbench: how the labels of spans become one.  [default: worst]",
    ),
    flag_option(
        "--challenging", "faithbench: only items on which the stored detectors disagree most."
    ),
    click.option(
        "--weight",
        type=float,
        metavar="0..1",
        help="The share of confabulation, or of hallucination in code.  [default: 0.5; 0.7]",
    ),
    click.option("--config", type=PATH, metavar="FILE", help="A TOML file of these options."),
    click.option("--results", metavar="FOLDER", help="Where results are kept.  [default: results]"),
    click.option("--restart", is_flag=True, help="Do not resume an unfinished run."),
    flag_option("--offline", "Use only the cache."),
    format_option("text", "json", about="How to write the scores."),
    output_option("Write the scores to this file."),
)
model_options = option_group(
    click.option(
        "--model",
        "models",
        metavar="PROVIDER:MODEL",
        multiple=True,
        help="Such as openai:gpt-4o or ollama:llama3.2. May be repeated. The address comes from "
        "the provider's variable, such as OPENAI_BASE_URL, ANTHROPIC_BASE_URL or OLLAMA_HOST.",
    ),
    click.option(
        "--preset",
        "presets",
        metavar="NAME",
        multiple=True,
        help="A model with its time-out: gpt-4-turbo, gpt-4o, o1-mini or o3-mini.",
    ),
    click.option(
        "--task",
        "tasks",
        type=click.Choice(["classify", "summarise"], case_sensitive=False),
        multiple=True,
        help="faithbench: one of its tasks.  [default: both]",
    ),
    click.option(
        "--temperature",
        "temperatures",
        type=float,
        multiple=True,
        help="faithbench: may be repeated.  [default: 0, 0.3, 0.7 and 1]",
    ),
    flag_option("--repair", "code: compare plain, always-documented and DAG++ generation."),
    count_option(
        "--repeats",
        "code: times to ask again after an invented package.  [default: 10]",
        least=0,
        most=100,
    ),
    count_option("--max-tokens", "code: for each answer.  [default: 1024]", least=16, most=100_000),
    flag_option("--run", "Run the code, and its tests, in a sandbox."),
)
