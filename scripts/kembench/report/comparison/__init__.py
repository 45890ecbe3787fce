"""The tables and plots of a comparison."""
