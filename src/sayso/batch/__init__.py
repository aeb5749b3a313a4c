"""Checks a file of cases, locally or on a cluster, and resumes an interrupted run."""
