"""Write the folder that goes into a manuscript."""

import io
import re
from pathlib import Path

import matplotlib.style

from kembench.analysis.report_data import ReportData
from kembench.analysis.rows import Row
from kembench.report import literature, manifest, method
from kembench.report.chart import BarChart
from kembench.report.formats import latex, tex
from kembench.report.output import report_folder, wants_plots
from kembench.report.paper import classes, contents, macros
from kembench.report.paper.selection import PaperRows, column_names
from kembench.report.paper.style import PaperStyle
from kembench.report.plots import bars
from kembench.report.plots.style import FONT, PlotStyle
from kembench.util.errors import KembenchError, UsageError
from kembench.util.files import replacing, valid_unicode
from kembench.util.text import listing, printable

_FOLDER = "paper"


def write(
    data: ReportData, class_name: str, columns: list[str], out: Path | None
) -> tuple[Path, list[str]]:
    """Return the folder, and what its author should know."""
    page, chosen = classes.named(class_name), column_names(columns)
    parts = [shown for shown in map(PaperRows, data.parts) if shown.rows]
    if not parts:
        raise KembenchError("The run has no values for a paper. Its report says what failed.")
    rows = [row for shown in parts for row in shown.rows]
    for name in chosen:
        having = (shown for shown in parts if name in shown.columns)
        if not any(x.quantity(row, x.columns[name]) for x in having for row in x.rows):
            raise UsageError(f"The run has no values for {name}. Leave it out of --columns.")
    folder = report_folder(data, out) if out else report_folder(data, None) / _FOLDER
    texts, files = {"method.tex": _method(data, rows)}, {}
    for shown in parts:
        for table in contents.tables(shown, chosen):
            texts[f"{table.name}.tex"] = latex.table(table, PaperStyle(table, page))
        for stem, chart in contents.charts(shown) if wants_plots() else []:
            texts[f"{stem}.tex"], files[f"{stem}.pdf"] = _figure(stem, chart, page)
    cited = dict(sorted(map(literature.reference, rows)))
    references = "".join(f"{entry}\n\n" for key, entry in cited.items() if key)
    name = folder.resolve().name
    texts |= {
        "all.tex": "".join(f"\\input{{\\kembenchfolder {each}}}\n" for each in texts),
        "macros.tex": macros.file(data, parts, name if re.fullmatch(r"[\w.-]+", name) else _FOLDER),
        "kembench.bib": references,
        "example.tex": _example(page, bool(references)),
    }
    _save(folder, files | {name: valid_unicode(text).encode() for name, text in texts.items()})
    notes = []
    if uncited := listing((x.scheme for x in rows if not literature.reference(x)[0]), most=6):
        notes.append(f"kembench.bib has no entry for {printable(uncited)}.")
    if "Not checked" in references.replace("\n% ", " "):
        notes.append("Comments in kembench.bib say which of its entries are not fully checked.")
    return folder, notes


def _method(data: ReportData, rows: list[Row]) -> str:
    paragraphs = method.paragraphs(data, rows, with_machine=True)
    paragraphs += method.repeating(data.results.info)
    text = "\n\n".join(map(tex.paragraph, paragraphs))
    return (
        f"\\begingroup\\tolerance=2000 \\emergencystretch=.4\\linewidth\n{text}\n\\par\\endgroup\n"
    )


def _figure(stem: str, chart: BarChart, page: classes.DocumentClass) -> tuple[str, bytes]:
    """Its float and its PDF, which has the page's width and the tables' size of type."""
    width, pdf = page.text_width / classes.POINTS_PER_INCH, io.BytesIO()
    style = PlotStyle(width, ("STIXGeneral", FONT), classes.POINTS)
    with matplotlib.style.context(style.settings):
        bars.draw(chart, style).savefig(pdf, format="pdf", metadata={"CreationDate": None})
    environment = "figure*" if page.text_width > page.column_width else "figure"
    caption = tex.prose(f"{chart.title} {chart.caption}".strip())
    lines = [
        rf"\begin{{{environment}}}[tp]",
        r"\centering",
        rf"\includegraphics{{\kembenchfolder {stem}.pdf}}",
        rf"\caption{{{caption}}}\label{{fig:kembench:{stem}}}",
        rf"\ifdefined\Description\Description{{{tex.prose(chart.title)}}}\fi",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines) + "\n", pdf.getvalue()


def _example(page: classes.DocumentClass, has_references: bool) -> str:
    references = [rf"\bibliographystyle{{{page.bibliography_style}}}", r"\bibliography{kembench}"]
    lines = [
        "% Typeset with pdflatex, bibtex and pdflatex twice more.",
        page.declaration,
        r"\usepackage{booktabs,graphicx}",
        r"\newcommand{\kembenchfolder}{} % Leave this out in a manuscript beside the folder.",
        r"\input{macros.tex}",
        r"\begin{document}",
        r"\title{Evaluation}\author{}\maketitle",
        r"\input{all.tex}",
        r"\clearpage",
        *(references if has_references else []),
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"


def _save(folder: Path, files: dict[str, bytes]) -> None:
    """--out may name the manuscript's own folder, so only files written here are replaced."""
    with manifest.writing(folder):
        ours = manifest.listed(folder)
        if theirs := [name for name in files if name not in ours and (folder / name).exists()]:
            raise UsageError(
                f"{folder} has a {theirs[0]} that kembench did not write. "
                "Give --out a folder of its own."
            )
        manifest.remove_stale(folder, files)
        for name, content in files.items():
            with replacing(folder / name) as scratch:
                scratch.write_bytes(content)
