"""Crates, gems, Maven artifacts and Go modules: their names and versions, but not their APIs."""
