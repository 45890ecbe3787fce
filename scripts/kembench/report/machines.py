"""Runs on several machines side by side, for a report and for a paper alike."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

from kembench.analysis.ranking import amount, groups, ratio, scaled
from kembench.analysis.report_data import Part, ReportData, primitives_of, sum_of_operations
from kembench.analysis.rows import TOTAL, Row, weaker_or_stronger
from kembench.analysis.symmetric import swaps
from kembench.model.metrics import BITS
from kembench.report import literature, method
from kembench.report.paper.contents import scheme_cell
from kembench.report.paper.selection import UNITS, PaperRows
from kembench.report.table import MISSING, Cell, Cells, Line, Table, named, number, numeric, text
from kembench.report.tables.common import rank_cell
from kembench.util.text import factor, listing, significant

MOST_MACHINES = len(ascii_uppercase)
_NOT_OF_THE_NAME = re.compile(
    r"\((R|TM)\)|\b(AMD|Intel|CPU|Processor|\w+-Core)\b|( @| with| of| \().*"
)
_OF_ONE_ARCHITECTURE = re.compile(r"avx2?$|aarch64$|neon$")
_LONGEST_NAME = 14
_USUAL_CODE = ("portable", "vectorised", "AVX2", "NEON")
_SHORT = {"KeyGen": "Gen", "Encaps": "Enc", "Decaps": "Dec", "Verify": "Ver"}


def lettered(runs: Sequence[ReportData]) -> dict[str, ReportData]:
    return dict(zip(ascii_uppercase, runs, strict=False))


def heading(letter: str, data: ReportData) -> str:
    """The letter, and as much of the processor's name as fits over a few columns."""
    words = _NOT_OF_THE_NAME.sub("", data.results.info.machine.cpu).split()
    if len(" ".join(words)) > _LONGEST_NAME:
        words = [word[:_LONGEST_NAME] for word in words[:1] + words[1:][-1:]]
    words += ["(app)"] * data.results.info.machine.in_app
    return f"{letter}: {' '.join(words)}".removesuffix(": ")


def machines(runs: dict[str, ReportData]) -> Table:
    def facts(data: ReportData) -> dict[str, str]:
        info, host = data.results.info, data.results.info.machine
        build, timing = info.builds.get(data.builds[0]), info.timing if data.unit else None
        found = {
            "Processor": method.processor(host),
            "Architecture": host.architecture.replace("_", "-"),
            "System": host.os or host.system,
            "Compiler": f"{method.compiler(build)}, {build.flags}" if build else "",
            "Symmetric code": build.symmetric if build else "",
        }
        if timing:
            share = method.discarded(data.rows)
            found["Times"] = f"{UNITS.get(timing.unit, timing.unit)} ({timing.counter})"
            found |= {"Governor": host.governor, "Turbo": host.turbo, "SMT": host.known_smt}
            found["Samples discarded"] = "" if share is None else f"{share:.0f}%"
        return found

    known = {letter: facts(data) for letter, data in runs.items()}
    lines = [
        Line(
            "", text({"Machine": name, **{x: own.get(name) or MISSING for x, own in known.items()}})
        )
        for name in dict.fromkeys(name for own in known.values() for name in own if own[name])
    ]
    caption = "A dash stands for what the system did not reveal, or what does not apply."
    return Table(caption, lines, name="machines", title="The machines")


@dataclass
class SideBySide:
    """One primitive's rows on each machine that has any. AVX2 and NEON code share a line."""

    runs: dict[str, PaperRows]
    part: Part
    for_paper: bool

    def __post_init__(self) -> None:
        counts = [Counter((x.scheme, x.entry.kind) for x in run.rows) for run in self.runs.values()]
        self.lines: dict[tuple[str, ...], dict[str, Row]] = {}
        for letter, run in self.runs.items():
            run.scale, run.is_brief = run.scale if self.for_paper else 1, True
            for row in run.ranked:
                key = row.scheme, row.entry.kind
                variant = _OF_ONE_ARCHITECTURE.sub("*", row.entry.implementation)
                variant *= any(each[key] > 1 for each in counts)
                self.lines.setdefault((*key, variant), {}).setdefault(letter, row)

    @classmethod
    def of(cls, runs: dict[str, ReportData], *, for_paper: bool) -> list["SideBySide"]:
        primitives, found = primitives_of(x for run in runs.values() for x in run.rows), []
        for primitive in primitives:
            parts = {k: x for k, run in runs.items() for x in run.parts if x.primitive == primitive}
            shown = {k: rows for k, part in parts.items() if (rows := PaperRows(part)).rows}
            found += [cls(shown, Part.of(primitive, primitives), for_paper)] if shown else []
        return found

    @property
    def first(self) -> PaperRows:
        return next(iter(self.runs.values()))

    def _code(self, rows: dict[str, Row]) -> str:
        names = (
            self.runs[letter].code(row) if self.for_paper else row.entry.implementation
            for letter, row in rows.items()
        )
        return " / ".join(dict.fromkeys(names))

    def _names(self, rows: dict[str, Row]) -> Cells:
        """A paper has no room for a column of code, and names only that which is not the usual."""
        first, code = next(iter(rows.values())), self._code(rows)
        if not self.for_paper:
            bits = numeric({"bits": number(first.get(BITS))}, optional=1)
            return text({"scheme": named(first), "impl": code}) | bits
        own = [re.sub(", (AVX2|NEON)$", "", each) for each in code.split(" / ")]
        siblings = [key for key in self.lines if key[:2] == (first.scheme, first.entry.kind)]
        if len(set(own) - {*_USUAL_CODE}) == 1 and not set(own) & {*_USUAL_CODE}:
            code = own[0]
        is_usual = set(own) <= {*_USUAL_CODE} and len(siblings) == 1
        cell = scheme_cell(first)
        return text({"Scheme": cell._replace(text=cell.text + f", {code}" * (not is_usual))})

    def _name(self, row: Row) -> str:
        return literature.name(row) if self.for_paper else row.scheme

    def _table(
        self, name: str, title: str, caption: str, lines: list[Line], about: Sequence[str] = ()
    ) -> Table:
        subjects = [run.data.subject for run in self.runs.values()]
        own = (each.authors_own if self.for_paper else each.schemes for each in subjects)
        title = title.format(f"the {self.first.data.primitive.title}s")
        name, subject = name + self.part.ending, frozenset[str]().union(*own)
        return Table(caption, lines, [], name, title, subject=subject, about=about, advice=False)

    def _by_machine(self, values: Callable[[PaperRows, Row | None], dict[str, Cell]]) -> list[Line]:
        """A note that only a later machine's row has is marked on that machine's last value."""
        by_first, lines = {next(iter(rows.values())): rows for rows in self.lines.values()}, []
        for group, firsts in groups(by_first).items():
            for first in firsts:
                rows = by_first[first]
                cells = self._names(rows)
                for letter, run in self.runs.items():
                    row = rows.get(letter)
                    own = numeric(values(run, row), heading(letter, run.data))
                    if own and row and set(row.warnings) - set(first.warnings):
                        *_, last = own
                        own[last] = own[last]._replace(row=row)
                    cells |= own
                lines.append(Line(group.title, cells, [first]))
        return lines

    def _header(self, usual: str) -> str:
        return (
            _SHORT.get(usual, usual)
            if self.for_paper
            else usual
            if usual.isupper()
            else usual.lower()
        )

    def _units(self, *, with_total: bool) -> str:
        letters: dict[str, list[str]] = {}
        for letter, run in self.runs.items():
            counted = "thousands of instructions" * (run.cost == "total_instructions")
            if unit := run.unit if run.data.unit else counted:
                letters.setdefault(unit, []).append(letter)
        where = (
            f"{unit} on {listing(own)}" if len(letters) > 1 else unit
            for unit, own in letters.items()
        )
        summed = sum_of_operations(self.first.rows)
        return (
            f"In {'; '.join(where)}." + f" The total is {summed}." * with_total if letters else ""
        )

    def of_columns(self, name: str, title: str, names: list[str]) -> Iterator[Table]:
        """A machine that was not timed has its instructions in place of times."""

        def values(run: PaperRows, row: Row | None) -> dict[str, Cell]:
            counts = {x: f"{x}-instructions" for x in run.data.operations} | {TOTAL: "instructions"}
            stand_ins = {} if run.data.unit else counts
            return {
                self._header(run.columns[x].header): run.cell(row, run.columns[stand_ins.get(x, x)])
                for x in names
                if x in run.columns
            }

        columns = [self.first.columns[each] for each in names if each in self.first.columns]
        caption = self._units(with_total=TOTAL in names) * any(
            x.is_counted or x.metric.unit == "instructions" for x in columns
        )
        caption += " Sizes are in bytes." * any(x.metric.unit == "bytes" for x in columns)
        about = [column.metric.measurement for column in columns if column.metric.measurement]
        table = self._table(name, title, caption.strip(), self._by_machine(values), about=about)
        yield from [table] * any(column.over for column in table.columns)

    def totals(self) -> Iterator[Table]:
        """Wall time is what machines with unlike counters have in common."""

        def values(run: PaperRows, row: Row | None) -> dict[str, Cell]:
            timed = row if run.data.unit else None
            cells = {"Total": run.cell(timed, run.columns[TOTAL])} if self.for_paper else {}
            wall = scaled(timed.time(TOTAL, "wall") if timed else None, 1e-3, "µs")
            rank = rank_cell(run.ranked[timed])._replace(noisy=False) if timed else Cell(MISSING)
            return cells | {"µs": number(wall, significant), "#": rank}

        lines = self._by_machine(values)
        caption = f"The wall time of {sum_of_operations(self.first.rows)} in µs, and its rank"
        if self.for_paper:
            caption = f"{self._units(with_total=True)} Then come its wall time in µs, and its rank"
        caption += " within the group. With =, a rank is shared within the 95% intervals."
        table = self._table("totals", "Total time of {} on each machine", caption, lines)
        table.brief = not self.for_paper
        yield from [table] * any(column.over for column in table.columns)

    def _swapped(self) -> Iterator[tuple[dict[str, Row], dict[str, Row], list[str], list[str]]]:
        by_first = {next(iter(rows.values())): rows for rows in self.lines.values()}
        places = [
            {x: self.runs[x].ranked[row] for x, row in rows.items()} for rows in by_first.values()
        ]
        for each in swaps(places):
            yield by_first[each.first], by_first[each.second], each.first_leads, each.second_leads

    def order(self) -> Iterator[Table]:
        lines = []
        for rows, others, *_ in self._swapped():
            first, second = (next(iter(each.values())) for each in (rows, others))
            pair = {"First": first, "Second": second}
            codes = self._code(rows), self._code(others)
            is_alike = codes[0] == codes[1]
            cells: Cells = {}
            for (header, row), code in zip(pair.items(), codes, strict=True):
                cells |= text({header: named(row, self._name(row) + f" ({code})" * (not is_alike))})
            for letter, run in self.runs.items():
                costs = [x[letter].get(run.cost) if letter in x else None for x in (rows, others)]
                cells |= numeric({letter: number(ratio(costs[0], costs[1]), factor)})
            cells |= text({"The first is": weaker_or_stronger(first, second)})
            title = next(iter(groups([first]))).title + f": {codes[0]}" * (
                is_alike and codes[0] != first.entry.kind
            )
            lines.append(Line(title, cells, [first, second]))
        caption = (
            "The first's total over the second's. Each of the two is the faster, beyond both "
            "intervals, on some machine."
        )
        if lines:
            yield self._table("order", "Pairs of {} whose order differs", caption, lines)

    def on_order(self) -> list[str]:
        """The same in sentences."""
        found = []
        for rows, others, leads, trails in self._swapped():
            first, second = (next(iter(each.values())) for each in (rows, others))
            names = [
                f"{self._name(x)} ({self._code(own)})"
                for x, own in ((first, rows), (second, others))
            ]
            strength = weaker_or_stronger(first, second)
            found.append(
                f"{names[0]} is faster than {names[1]} on {listing(leads)}, and slower on "
                f"{listing(trails)}." + f" It is {strength}." * bool(strength)
            )
        shared = sum(
            sum(math.isfinite(amount(x.get(self.runs[k].cost))) for k, x in rows.items()) > 1
            for rows in self.lines.values()
        )
        if shared < 2:
            return ["The machines have no two rows in common whose order could differ."]
        return found or ["No pair of rows is in a clearly different order on another machine."]

    def sizes(self) -> PaperRows:
        """The schemes of all the machines, for the values that do not depend on one."""
        firsts = {row.scheme: row for run in reversed(self.runs.values()) for row in run.rows[::-1]}
        rows = [
            replace(row, entry=row.entry.model_copy(update={"build": self.first.build}))
            for row in firsts.values()
        ]
        return PaperRows(replace(self.first.whole, rows=rows, part=self.part))
