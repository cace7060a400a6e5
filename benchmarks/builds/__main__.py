"""Times whole builds beside their peers."""

import argparse
import importlib
import pkgutil
import sys
import traceback

import builds
from builds import page
from builds.measure import CASES, Figure
from harness.tables import format_table

#: What `page` leaves out, since docs/performance.md has no row of theirs.
OFF_THE_PAGE = "limit", "port", "release-tests"


def show(group: str, figures: list[Figure], *, with_header: bool) -> None:
    header = (f"Build ({group})", "Peer", "Peer's figure", "pyext's", "Result", "Target", "Met")
    rows = [
        (f.build, f.peer, f.theirs, f.ours, f.result, f.target, "yes" if f.met else "NO")
        for f in figures
    ]
    print(*format_table(header, rows)[0 if with_header else 2 :], sep="\n", flush=True)


def main() -> int:
    for module in pkgutil.iter_modules(builds.__path__):
        if module.name != "__main__":
            importlib.import_module(f"builds.{module.name}")
    groups = dict.fromkeys(group for group, _ in CASES.values())
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument(
        "what",
        nargs="*",
        metavar="GROUP_OR_CASE",
        help=f"page, for all of docs/performance.md; groups: {', '.join(groups)}; "
        f"cases: {', '.join(CASES)}",
    )
    parser.add_argument(
        "--write", action="store_true", help="update docs/performance.md, its chart and the README"
    )
    options = parser.parse_args()
    if "page" in options.what:
        options.what.remove("page")
        options.what += [group for group in groups if group not in OFF_THE_PAGE]
    if unknown := [word for word in options.what if word not in (*groups, *CASES)]:
        parser.error(f"{unknown[0]!r} is neither a group nor a case; see --help")
    if not (options.what or options.write):
        parser.error("name a group or a case; see --help")

    all_met, shown_group = True, None
    for name, (group, measure) in CASES.items():
        if name in options.what or group in options.what:
            try:
                figures = measure()
            except (Exception, SystemExit):  # A whole run is too long to lose to one case.
                print(f"{name} has failed:\n{traceback.format_exc()}", file=sys.stderr)
                all_met, figures = False, []
            if not figures:
                continue
            show(group, figures, with_header=group != shown_group)
            shown_group = group
            if options.write:
                page.record(figures)
            all_met &= all(figure.met for figure in figures)
    if options.write:
        page.write_headlines()
    return 0 if all_met else 1


sys.exit(main())
