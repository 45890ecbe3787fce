"""The catalogue's notes on claimed categories, for results that were stored without them."""

from kembench.analysis.rows import Row
from kembench.catalogue.load import load
from kembench.results.numbers import key


def fill_in(rows: list[Row]) -> None:
    """Give each row that lacks the key the note of the same scheme, family and category.

    A paper's rows name no family, and may spell a scheme with other case and punctuation.
    """
    lacking = [row for row in rows if "category_note" not in row.info.model_fields_set]
    catalogue = load() if lacking else []
    known = {(key(each.scheme), each.info.category): each.info for each in catalogue}
    for row in lacking:
        info = known.get((key(row.scheme), row.info.category))
        if info and row.info.family in ("", info.family):
            row.info.category_note = info.category_note
