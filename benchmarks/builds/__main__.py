"""Times whole builds beside their peers."""

import argparse
import importlib
import pkgutil
import sys

import builds
from builds import page
from builds.measure import CASES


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
        help=f"groups: {', '.join(groups)}; cases: {', '.join(CASES)}",
    )
    parser.add_argument(
        "--write", action="store_true", help="update docs/performance.md and docs/speed.svg"
    )
    options = parser.parse_args()
    if unknown := [word for word in options.what if word not in (*groups, *CASES)]:
        parser.error(f"{unknown[0]!r} is neither a group nor a case; see --help")
    if not (options.what or options.write):
        parser.error("name a group or a case; see --help")

    all_met, shown_group = True, None
    for name, (group, measure) in CASES.items():
        if name in options.what or group in options.what:
            if not (figures := measure()):
                continue
            print(page.table(group, figures, group != shown_group), end="", flush=True)
            shown_group = group
            if options.write:
                page.record(group, figures)
            all_met &= all(figure.met for figure in figures)
    if options.write:
        page.draw_chart()
    return 0 if all_met else 1


sys.exit(main())
