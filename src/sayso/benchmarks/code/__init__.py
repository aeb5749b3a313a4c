"""Requests for code that tempt a model to invent, to misremember or to cut corners."""

from sayso.benchmarks.code.benchmark import CodeBenchmark

BENCHMARK = CodeBenchmark
