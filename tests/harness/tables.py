"""Keeps a table of results in a Markdown page up to date."""


def _line(cells):
    return "| " + " | ".join(map(str, cells)) + " |"


def format_table(header, rows):
    return [_line(header), "|---" * len(header) + "|", *map(_line, rows)]


def update_table(page, header, rows):
    """In the table with `header`, replaces rows that have the same first cell; adds the rest."""
    lines = page.read_text().splitlines()
    start = end = lines.index(_line(header)) + 2
    while end < len(lines) and lines[end].startswith("|"):
        end += 1
    merged = {line.split("|")[1]: line for line in [*lines[start:end], *map(_line, rows)]}
    lines[start:end] = merged.values()
    page.write_text("\n".join(lines) + "\n")
