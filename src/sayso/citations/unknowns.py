"""The reasons why a reference is neither verified nor faulted."""
