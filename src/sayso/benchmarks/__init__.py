"""Measures models and detectors. interface.py defines a benchmark, and harness.py runs one."""
