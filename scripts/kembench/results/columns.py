"""The columns of the tables in a results folder. docs/results.md describes them."""

KEY_COLUMNS = ["scheme", "implementation", "build"]
SUMMARY_COLUMNS = [*KEY_COLUMNS, "operation", "metric", "value", "low", "high", "unit", "status"]
SAMPLE_COLUMNS = [*KEY_COLUMNS, "operation", "slice", "batch", "count", "ticks", "instructions"]
SAMPLE_COLUMNS += ["latency", "drift", "ratio", "value", "ns", "kept", "input", "key", "group"]
PROFILE_COLUMNS = [*KEY_COLUMNS, "operation", "basis", "function", "group", "self", "inclusive"]
SYMBOL_COLUMNS = [*KEY_COLUMNS, "symbol", "section", "origin", "bytes"]
AUDIT_COLUMNS = [*KEY_COLUMNS, "operation", "kind", "function", "place", "verdict", "reason"]
CONFORMANCE_COLUMNS = [*KEY_COLUMNS, "source", "kind", "passed", "failed", "skipped"]
TIMELINE_COLUMNS = [*KEY_COLUMNS, "operation", "instructions", "stack", "heap", "heap_extra"]
