"""Writes figures into docs/performance.md, and from there into the chart and the README."""

import itertools
from xml.sax.saxutils import escape

from builds import tables
from builds.measure import CORES, Figure
from harness import ROOT
from harness.tables import format_table, update_table

PAGE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/speed.svg"
README = ROOT / "README.md"

# The first cell of a row, and what the chart or the README calls it.
CHART_LABELS = {
    "six": "six: one module",
    "Django": "Django: 3,600 files",
    "Brotli": "Brotli: C",
    "cytoolz": "cytoolz: Cython",
    "8 torch sources": "8 torch sources",
    "8 CUDA sources, 3 architectures": "8 CUDA sources, 3 architectures",
    "asyncpg, --fast": "asyncpg, with --fast",
    "8 torch sources, one edited": "8 torch sources, one edited",
    "Brotli, cleaned tree, warm cache": "Brotli, warm (beside ccache)",
    "cytoolz, cleaned tree, warm cache": "cytoolz, warm (beside ccache)",
}
README_LABELS = {
    "Django": "Django (pure Python)",
    "Brotli": "Brotli (C), empty cache",
    "Brotli, cleaned tree, warm cache": "Brotli, warm cache; setuptools has a warm ccache",
}
README_HEADER = ("Wheel", "setuptools", "pyext", "Speed-up")
# Middle tones, since the page behind the chart may be light or dark.
INK, BAR = "#757f8b", "#2f81f7"
WIDTH, TOP, ROW, LEFT, LONGEST_BAR = 720, 34, 26, 240, 290


def _read(table: tables.Table) -> dict[str, dict[str, str]]:
    """The page's rows by their build, each with its cells by their field."""
    lines = PAGE.read_text().splitlines()
    start = lines.index(format_table(table.header, [])[0]) + 2
    rows = [
        dict(zip(table.columns.values(), map(str.strip, line.split("|")[1:-1]), strict=True))
        for line in itertools.takewhile(lambda line: line.startswith("|"), lines[start:])
    ]
    return {row["build"]: row for row in rows}


def _refuse_second_timing(build: str, table: tables.Table) -> None:
    for other in tables.ALL:
        if other is not table and other.shows_our_figure and build in _read(other):
            raise SystemExit(f"{PAGE} already times {build!r}, under {other.header[0]!r}")


def record(figures: list[Figure]) -> None:
    """Each figure replaces its build's row, or else adds one."""
    for figure in figures:
        if (table := figure.table) is None:
            continue
        if table.shows_our_figure and table in tables.ALL:
            _refuse_second_timing(figure.build, table)
        row = [getattr(figure, field) for field in table.columns.values()]
        update_table(PAGE, table.header, [row])


def _headlines(labels: dict[str, str]) -> list[tuple[str, str, str, float]]:
    """The label, the peer's time, pyext's and their ratio."""
    rows = _read(tables.COLD) | _read(tables.REBUILDS)
    for build, row in _read(tables.FAST).items():
        rows[f"{build}, --fast"] = rows.get(build, {}) | row
    chosen = {label: rows[build] for build, label in labels.items()}
    return [
        (label, row["theirs"], row["ours"], float(row["result"].partition("x")[0]))
        for label, row in chosen.items()
    ]


def write_headlines() -> None:
    """From the page's figures, so that all agree after a run of only some cases."""
    rows = [(*cells, f"{ratio:.1f}x") for *cells, ratio in _headlines(README_LABELS)]
    update_table(README, README_HEADER, rows)
    _draw_chart(_headlines(CHART_LABELS))


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(words)}</text>'


def _draw_chart(bars: list[tuple[str, str, str, float]]) -> None:
    unit = LONGEST_BAR / max(ratio for *_, ratio in bars)
    bottom = TOP + ROW * len(bars)
    title = f"Times as fast as setuptools 84 at building a wheel, on {CORES} cores"
    parts = [f"<title>{title}</title>", _text(0, 16, title, ' font-weight="bold"')]
    for number, (label, theirs, ours, ratio) in enumerate(bars):
        y, length = TOP + ROW * number, unit * ratio
        parts += [
            _text(LEFT - 8, y + 14, label, ' text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="18" rx="2" fill="{BAR}"/>',
            _text(LEFT + length + 6, y + 14, f"{ratio:.1f}x", ' font-weight="bold"'),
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
