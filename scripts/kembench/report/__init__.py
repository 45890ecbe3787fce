"""The tables, plots and file formats of reports and comparisons."""
