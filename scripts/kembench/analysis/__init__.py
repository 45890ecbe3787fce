"""Rankings, tests of significance and comparisons of stored runs, apart from how they are shown."""
