"""From specs to one executable for each implementation."""
