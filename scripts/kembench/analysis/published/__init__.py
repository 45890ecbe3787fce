"""Read a paper's values from a spreadsheet."""
