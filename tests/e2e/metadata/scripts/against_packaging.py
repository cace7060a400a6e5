"""Runs under pyext: gives seeded random texts to the engine and to `packaging`, and compares.

The argument names the property. Prints the number of valid and of invalid texts that were tried.
"""

import io
import random
import sys

import setuptools  # Makes `packaging` importable.

# isort: split
from packaging import licenses, markers, metadata, requirements, specifiers, utils, version

from pyext import _packaging
from pyext._engine import standards

ROUNDS = 1500
rng = random.Random(int(sys.argv[2]))


def pick(*options):
    return rng.choice(options)


def maybe(text, chance=0.3):
    return text if rng.random() < chance else ""


def several(make, separator, most=3):
    return separator.join(make() for _ in range(rng.randint(1, most)))


def damaged(text):
    """One time in four, a text with one character added, replaced or removed."""
    if rng.random() > 0.25:
        return text
    at = rng.randrange(len(text) + 1)
    return text[:at] + pick(*"0a.-_+!*,;()[]<=>~@ ", "") + text[at + pick(0, 1) :]


def a_number():
    return pick("0", "0", "1", "1", "2", "10", "007", "9" * 25)


def a_suffix(*words):
    return pick("", "", *"-_.") + pick(*words) + pick("", "", *"-_.") + maybe(a_number(), 0.8)


def a_version(local=0.2):
    release = maybe("v", 0.05) + maybe(a_number() + "!", 0.1) + several(a_number, ".")
    pre = maybe(a_suffix("a", "B", "c", "rc", "alpha", "beta", "pre", "preview"))
    post = maybe(pick(a_suffix("post", "r", "Rev"), "-" + a_number()))
    label = maybe("+" + several(lambda: pick("a", "B1", "01", "2"), pick(*"-_.")), local)
    return release + pre + post + maybe(a_suffix("dev", "DEV")) + label


def a_clause():
    comparison = pick("==", "!=", "<", ">", "<=", ">=", "~=", "===")
    # packaging takes the prefix for "~=" from the text, which is right for the normal form only.
    plain = several(lambda: pick(*"012"), ".")
    operand = (
        plain + maybe(pick("a1", ".post1", ".dev1")) if comparison == "~=" else a_version(0.05)
    )
    return comparison + maybe(" ") + pick(operand, operand, plain, plain + ".*")


def a_name():
    return several(lambda: pick("a", "Bc", "1", "x2"), pick("-", "_", ".", "_.", ""))


def a_comparison():
    variable, *values = pick(
        ("python_version", "3", "3.9", "3.11", "3.*", "2.7 3.11"),
        ("python_full_version", "3.11.0rc1", "4", "x"),
        ("platform_release", "5", "z"),
        ("os.name", "posix", "nt", ""),
        ("sys_platform", "linux", "lin", "win32"),
        ("python_implementation", "CPython", "PyPy"),
        ("extra", "a-b", "test"),
    )
    quote = pick("'", '"')
    sides = [variable, quote + pick(*values) + quote]
    return pick("==", "!=", "<", ">=", "<=", ">", "~=", " in ", " not  in ").join(
        sides if rng.random() < 0.85 else sides[::-1]
    )


def a_marker(depth=2):
    def term():
        return f"({a_group(depth - 1)})" if depth and rng.random() < 0.3 else a_comparison()

    return term() + "".join(pick(" and ", " or ") + term() for _ in range(rng.randrange(3)))


def a_group(depth):
    # packaging 26.0 drops doubled parentheses altogether, which changes the meaning.
    return a_marker(depth) + pick(" and ", " or ") + a_comparison()


def a_requirement():
    clauses = several(a_clause, pick(",", " , "))
    source = pick("", clauses, clauses, f" ({clauses})", " @ https://host/a;b#c ")
    extras = maybe(f"[{several(a_name, pick(',', ' , '))}]")
    return maybe(" ") + a_name() + extras + source + maybe(pick(";", " ; ") + a_marker())


def a_license(depth=2):
    def term():
        if depth and rng.random() < 0.2:
            return f"({a_license(depth - 1)})"
        name = pick("mit", "Apache-2.0", "GPL-2.0+", "bsd-3-CLAUSE", "licenseRef-My.1", "0BSD")
        return name + maybe(" with llvm-exception", 0.2)

    return several(term, pick(" and ", " OR "))


def outcome(action, *args):
    try:
        return action(*args)
    except (ValueError, KeyError, SyntaxError):
        return "refused"


def versions(library):
    def describe(first, second):
        one, other = library.Version(first), library.Version(second)
        parts = one.epoch, one.release, one.pre, one.post, one.dev, one.local, one.is_prerelease
        return str(one), one.public, one.base_version, parts, one < other, one == other

    return describe


def two_versions():
    first = damaged(a_version())
    return first, pick(a_version(), first + maybe(".0") + maybe("+a") + maybe(".dev1"))


def specifier_sets(library):
    def describe(written, *candidates):
        parsed = library.SpecifierSet(written)
        return str(parsed), [parsed.contains(item, prereleases=True) for item in candidates]

    return describe


def a_set_and_candidates():
    written = several(a_clause, ",", 2)
    near = written.split(",")[0].strip("=!<>~ .*")
    variants = [near + end for end in ("", ".0", ".1", "a1", ".post2", ".dev0", "+x")]
    return (written if "~=" in written else damaged(written)), a_version(), *variants


def marker_values(library):
    def describe(written, extra):
        parsed = library.Marker(written)
        return str(parsed), outcome(parsed.evaluate, {"extra": extra})

    return describe


def requirement_parts(library):
    def describe(written):
        parsed = library.Requirement(written)
        return str(parsed), parsed.name, parsed.extras, str(parsed.specifier), parsed.url

    return describe


def a_project():
    def text():
        return several(lambda: pick("a", "B: c", "é", '"', "'", "\\", "\n", "\r\n", " "), "", 6)

    needs = [line for line in (a_requirement(), a_requirement()) if is_plain_requirement(line)]
    return ({"name": a_name(), "version": a_version(), "author": "x" + text(), "url": text(),
             "description": text(), "license": text(), "long_description": "x" + text(),
             "classifiers": [text()], "install_requires": needs},)  # fmt: skip


def is_plain_requirement(line):
    return outcome(requirements.Requirement, line) != "refused"


def as_given(keywords):
    needs = [str(requirements.Requirement(line)) for line in keywords["install_requires"]]
    body = keywords["long_description"].rstrip("\n")
    return keywords["name"], keywords["author"].split(), needs, body, {}


def as_read_back(keywords):
    written = io.StringIO()
    version = setuptools.sic(keywords["version"])
    setuptools.Distribution({**keywords, "version": version}).metadata.write_pkg_file(written)
    raw, unparsed = metadata.parse_email(written.getvalue())
    needs, body = raw.get("requires_dist", []), raw["description"].rstrip("\n")
    return raw["name"], raw["author"].split(), needs, body, unparsed


PROPERTIES = {
    "versions": (two_versions, versions(version), versions(_packaging)),
    "specifiers": (a_set_and_candidates, specifier_sets(specifiers), specifier_sets(_packaging)),
    "markers": (
        lambda: (damaged(a_marker()), pick("", "A_b", "test")),
        marker_values(markers),
        marker_values(_packaging),
    ),
    "requirements": (
        lambda: (damaged(a_requirement()),),
        requirement_parts(requirements),
        requirement_parts(_packaging),
    ),
    "names": (lambda: (damaged(a_name()),), utils.canonicalize_name, standards.canonical_name),
    "licenses": (
        lambda: (damaged(a_license()),),
        licenses.canonicalize_license_expression,
        standards.license_expression,
    ),
    "metadata": (a_project, as_given, as_read_back),
}


def main():
    make, reference, engine = PROPERTIES[sys.argv[1]]
    refused, differences = 0, []
    for _ in range(ROUNDS):
        args = make()
        expected, actual = outcome(reference, *args), outcome(engine, *args)
        refused += expected == "refused"
        if expected != actual:
            differences.append(f"{args}\n  packaging: {expected}\n  engine:    {actual}")
    print(ROUNDS - refused, refused)
    sys.exit("\n".join(sorted(differences, key=len)[:5]) or 0)


main()
