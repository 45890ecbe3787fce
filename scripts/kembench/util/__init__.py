"""Plumbing that knows nothing of benchmarks: files, tools, errors and progress."""
