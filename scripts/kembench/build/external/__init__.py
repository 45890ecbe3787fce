"""Turn a user's own folder into an ordinary build specification, by compiling its sources."""
