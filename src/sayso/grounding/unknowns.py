"""The reasons why a sentence is neither supported nor faulted."""
