"""The public-key encryption that a KEM is built on, and its probability of failure."""

from collections.abc import Iterator

from kembench.analysis.ranking import ratio, scaled
from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.model.primitive import PKE
from kembench.report.table import Cells, Line, Table, number, numeric, plain, text
from kembench.report.tables.common import by_row, table, values
from kembench.util.text import factor, significant


def _encrypting(data: ReportData) -> list[Row]:
    return [row for row in data.rows if row.time(PKE.operation_names[0])]


@table("pke", "Public-key encryption against the KEM", main=True)
def pke(data: ReportData) -> Table:
    def cells(row: Row) -> Iterator[Cells]:
        keygen, *others = row.operations
        found = {keygen: number(row.time(keygen))}
        for inner, outer in zip(PKE.operation_names, others, strict=True):
            found |= {inner: number(row.time(inner)), outer: number(row.time(outer))}
            found[f"{outer}/{inner}"] = number(ratio(row.time(outer), row.time(inner)), factor)
        yield numeric(found)

    return Table(f"In {data.unit}.", by_row(data, _encrypting(data), cells))


@table("per-byte", "Encryption by the byte", main=True)
def per_byte(data: ReportData) -> Table:
    sizes = {"message": "message_bytes", "ciphertext": "ct_bytes"}

    def cells(row: Row) -> Iterator[Cells]:
        expansion = number(ratio(row.get("ct_bytes"), row.get("message_bytes")), factor)
        found = values(row, sizes, over="bytes") | numeric({"expansion": expansion})
        for title, metric in sizes.items():
            size = row.value(metric)
            for name in PKE.operation_names:
                rate = scaled(row.time(name), 1 / size, data.unit) if size else None
                found |= numeric({name: number(rate, significant)}, f"per {title} byte")
        yield found

    caption = (
        f"The longest message, its expansion into a ciphertext, and {data.unit} for each byte."
    )
    return Table(caption, by_row(data, _encrypting(data), cells))


@table("failure-rates", "Decryption failure probability", main=True)
def failure_rates(data: ReportData) -> Table:
    lines = []
    for rates in data.results.info.failure_rates:
        if row := data.schemes.get(str(rates.get("scheme"))):
            cells = text({"scheme": row.scheme})
            for key in ("claimed", "as_printed", "drift_removed"):
                log = value if isinstance(value := rates.get(key), float) else None
                cells |= numeric({key.replace("_", " "): plain(log, "{:.1f}".format, "log2")})
            lines.append(Line("", cells, [row]))
    caption = (
        "As log2: the specification's claim, what its algorithms give as printed, and what they "
        "give with the drift removed, as in this implementation. Computed from the parameters."
    )
    return Table(caption, lines, measured=False, by_implementation=False)
