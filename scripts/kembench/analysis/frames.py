"""Rankings and comparisons as DataFrames, for the Python interface."""

import pandas as pd

from kembench.analysis.filters import Selection
from kembench.results.read import Results


def ranking(results: Results, chosen: Selection, baseline: str | None) -> pd.DataFrame:
    raise NotImplementedError


def comparison(runs: list[Results | str]) -> pd.DataFrame:
    raise NotImplementedError
