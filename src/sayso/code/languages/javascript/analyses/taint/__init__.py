"""Taint analysis of JavaScript and TypeScript."""
