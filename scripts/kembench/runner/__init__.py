"""Build each implementation with the C runner, call the runner's commands, and verify it."""
