"""The time of a key exchange, or of one signature, against the speed of the link."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from kembench.analysis.ranking import amount
from kembench.analysis.report_data import ReportData, sum_of_operations
from kembench.analysis.rows import Row
from kembench.model.primitive import KEM
from kembench.report.plots import labels
from kembench.report.plots.canvas import Canvas, Scale
from kembench.report.plots.pages import Drawing, Page, PlotSpec, marks_of, pages, rows_on
from kembench.report.plots.style import INK, TEXT_HEIGHT, WIDTH, fitted, width
from kembench.report.plots.tradeoffs import ABOVE, BELOW, LEFT, worth_comparing
from kembench.report.setting import sum_of_sent

_LINKS = Scale(1e6, 1e10, log=True)  # Bits a second.
_DASHES = ("-", "--", ":", "-.")
_LEADER = 0.14
PACKET_PAYLOAD = 1460  # Of a 1,500-byte packet, after the headers of IPv4 and TCP.
_BEYOND_A_PACKET = "‡"
_SHARE_LABEL = "key share, bytes"
_STRIP = 0.16  # Inches: the height of the strip of key shares.


def milliseconds(row: Row, bits_per_second: float) -> float:
    sending = 8 * amount(row.get("wire_bytes")) / bits_per_second
    return amount(row.get("total_wall")) / 1e6 + 1000 * sending


def key_share(row: Row) -> float:
    """The larger of the two messages of a key exchange."""
    return max(amount(row.get(f"{name}_bytes")) for name in row.primitive.sent)


def against_link_speed(data: ReportData) -> Iterator[Drawing]:
    caption = (
        f"A model: the wall time of {sum_of_operations(data.rows)}, plus the time to send "
        f"{sum_of_sent(data)}. Round trips, headers and loss are left out."
    )
    if data.primitive is KEM:
        caption += (
            " The last strip shows each key share: the larger of public key and ciphertext. Right "
            f"of the dashed line ({_BEYOND_A_PACKET}) it no longer fits one 1,500-byte packet, "
            f"which carries {PACKET_PAYLOAD:,} bytes of the whole TLS message."
        )
    spec = PlotSpec(data, "handshake", "Handshake time", caption, marks_of("total_wall"))
    rows = [row for row in data.having("total_wall") if row.completed and row.get("wire_bytes")]
    paged = pages(worth_comparing(rows), lambda peers: ABOVE + _height(peers) + BELOW)
    return spec.drawings(paged, _draw)


def _height(rows: list[Row]) -> float:
    return max(1.6 if len(rows) > 1 else 0.7, TEXT_HEIGHT * (len(rows) + 1))


def _draw_key_shares(spec: PlotSpec, canvas: Canvas, rows: list[Row], right: float) -> None:
    axes = canvas.axes(LEFT, canvas.height - _STRIP - BELOW, right - LEFT, _STRIP)
    Scale.around([*map(key_share, rows), PACKET_PAYLOAD], 0.1).apply(axes, "x", most=4)
    axes.set(ylim=(-1, 1), yticks=[])
    axes.axvline(PACKET_PAYLOAD, color=INK, linestyle="--", linewidth=0.7)
    for row in rows:
        colour, marker = spec.look(row)
        axes.plot([key_share(row)], [0], color=colour, marker=marker, markersize=2.8)
    canvas.text(right + 0.06, canvas.height - _STRIP / 2 - BELOW, _SHARE_LABEL)


def _draw(spec: PlotSpec, page: Page) -> Figure:
    shares = rows_on(page) if spec.data.primitive is KEM else []
    names = {row: fitted(spec.label(row), 1.6) for row in rows_on(page)}
    widest = max(map(width, [*names.values(), *[_SHARE_LABEL] * bool(shares)]))
    right = WIDTH - widest - _LEADER - 0.2
    panels = sum(ABOVE + _height(rows) + BELOW for rows in page.values()) + 0.16
    canvas = Canvas(panels + (_STRIP + BELOW + 0.04) * bool(shares))
    speeds = np.geomspace(_LINKS.low, _LINKS.high, 41)
    top = ABOVE
    for title, rows in page.items():
        height = _height(rows)
        curves = {row: [milliseconds(row, speed) for speed in speeds] for row in rows}
        ends = [end for curve in curves.values() for end in (curve[0], curve[-1])]
        up = Scale(min(ends) / 2, max(ends) * 2, log=True)
        canvas.text(LEFT, top - 0.09, title, style="italic")
        canvas.text(0.08, top + height / 2, "ms", "center", rotation=90)
        axes = canvas.axes(LEFT, top, right - LEFT, height)
        _LINKS.apply(axes, "x", most=5 if right - LEFT > 1.5 else 3)
        up.apply(axes, "y", most=4)
        for index, row in enumerate(rows):
            colour, marker = spec.look(row)
            siblings = sum(other.info.family == row.info.family for other in rows[:index])
            axes.plot(
                speeds,
                curves[row],
                color=colour,
                linestyle=_DASHES[siblings % len(_DASHES)],
                linewidth=0.7,
                marker=marker,
                markersize=2.2,
                markevery=slice(2 + 3 * index % 13, None, 13),
            )
        wanted = [top + height * (1 - up.fraction(curves[row][-1])) for row in rows]
        placed = labels.column(wanted, top, top + height)
        leaders = []
        for row, end, y in zip(rows, wanted, placed, strict=True):
            canvas.marker(right + _LEADER + 0.03, y, spec.look(row))
            canvas.text(right + _LEADER + 0.08, y, names[row])
            if shares and key_share(row) > PACKET_PAYLOAD:
                canvas.text(WIDTH - 0.02, y, _BEYOND_A_PACKET, "right")
            leaders.append(((right, end), (right + _LEADER, y)))
        canvas.leaders(leaders)
        top += height + BELOW + ABOVE
    canvas.text((LEFT + right) / 2, panels - 0.1, "link speed, bit/s", "center")
    if shares:
        _draw_key_shares(spec, canvas, shares, right)
    return canvas.figure
