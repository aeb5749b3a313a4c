"""Rust: the names and versions of crates."""
