"""Turn each implementation's build specification into one executable."""
