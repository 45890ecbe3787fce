"""Plain data that all layers share: primitives, schemes, statuses, machines and runs."""
