"""The tables of a report. To add one, write a function with @table in its chapter's module."""
