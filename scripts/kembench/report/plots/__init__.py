"""The report's figures. Each module offers those that the run has something to show in."""

from kembench.analysis.report_data import ReportData
from kembench.report.plots import handshake, memory, shares, times, tradeoffs
from kembench.report.plots.saving import Drawing, save

__all__ = ["drawings", "save"]


def drawings(data: ReportData) -> list[Drawing]:
    return [
        *times.rankings(data),
        *tradeoffs.time_against_bytes(data),
        *handshake.against_link_speed(data),
        *times.distributions(data),
        *tradeoffs.ram_against_rom(data),
        *memory.over_time(data),
        *shares.stacked(data),
    ]
