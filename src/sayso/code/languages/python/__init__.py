"""Python: read programs and requirements, then look their claims up."""
