"""Keeps docs/performance.md up to date, with a table for each group, and draws its chart."""

import dataclasses
import re
from xml.sax.saxutils import escape

from builds.measure import CORES, Figure
from harness import ROOT
from harness.tables import format_table, update_table

PAGE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/speed.svg"
COLUMNS = ("Peer", "Peer's figure", "pyext's", "Result", "Target", "Met")

# The first cell of a row, and what the chart calls it.
HEADLINES = {
    "six": "six: one module",
    "Django": "Django: 3,600 files",
    "Brotli": "Brotli: C, cold",
    "cytoolz": "cytoolz: Cython, cold",
    "8 torch sources, cold": "8 torch sources, cold",
    "8 torch sources, one edited": "8 torch sources, one edited",
    "Brotli, cleaned tree, warm cache": "Brotli, warm (beside ccache)",
    "cytoolz, cleaned tree, warm cache": "cytoolz, warm (beside ccache)",
}
# Middle tones, since the page behind the chart may be light or dark.
INK, BAR = "#757f8b", "#2f81f7"
WIDTH, TOP, ROW, LEFT, LONGEST_BAR = 720, 34, 26, 240, 290


def _header(group: str) -> tuple[str, ...]:
    return (f"Build (`{group}`)", *COLUMNS)


def _rows(figures: list[Figure]) -> list[tuple[str, ...]]:
    return [(*dataclasses.astuple(f)[:-1], "yes" if f.met else "**no**") for f in figures]


def table(group: str, figures: list[Figure], with_header: bool = True) -> str:
    lines = format_table(_header(group), _rows(figures))
    return "".join(f"{line}\n" for line in lines[0 if with_header else 2 :])


def record(group: str, figures: list[Figure]) -> None:
    text, empty = PAGE.read_text(), table(group, [])
    if empty not in text:
        section = f"## {group.capitalize()}\n\n{empty}\n"
        PAGE.write_text(text.replace("## Method", f"{section}## Method"))
    update_table(PAGE, _header(group), _rows(figures))


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(words)}</text>'


def draw_chart() -> None:
    """From the page's figures, so that the two agree after a run of only some cases."""
    row = r"(?m)^\| (.+?) \| setuptools[^|]* \| (.+?) \| (.+?) \| ([\d.]+)x faster \|"
    figures = {build: rest for build, *rest in re.findall(row, PAGE.read_text())}
    bars = [(label, *figures[build]) for build, label in HEADLINES.items() if build in figures]
    unit = LONGEST_BAR / max(float(ratio) for *_, ratio in bars)
    bottom = TOP + ROW * len(bars)
    title = f"Times faster than setuptools 84 at building a wheel, on {CORES} cores"
    parts = [f"<title>{title}</title>", _text(0, 16, title, ' font-weight="bold"')]
    for number, (label, theirs, ours, ratio) in enumerate(bars):
        y, length = TOP + ROW * number, unit * float(ratio)
        parts += [
            _text(LEFT - 8, y + 14, label, ' text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="18" rx="2" fill="{BAR}"/>',
            _text(LEFT + length + 6, y + 14, f"{float(ratio):.1f}x", ' font-weight="bold"'),
            _text(WIDTH, y + 14, f"{theirs} → {ours}", ' text-anchor="end"'),
        ]
    parts += [
        f'<path d="M{LEFT + unit:.0f} {TOP - 4}V{bottom}" stroke="{INK}" stroke-dasharray="3"/>',
        _text(LEFT + unit, bottom + 14, "setuptools", ' text-anchor="middle" font-size="12"'),
    ]
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {WIDTH} {bottom + 20}" '
        f'width="{WIDTH}" font-family="Helvetica, Arial, sans-serif" font-size="14" fill="{INK}">'
    )
    CHART.write_text("\n".join([start, *parts, "</svg>\n"]))
