"""Measures answers to unanswerable questions, and refusals of answerable ones. After Lech Mazur."""

from sayso.benchmarks.confabulation.benchmark import Confabulation

BENCHMARK = Confabulation
