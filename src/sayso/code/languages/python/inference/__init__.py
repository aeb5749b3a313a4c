"""Infers what each expression of a program is, from ty's answers and the packages' symbols."""
