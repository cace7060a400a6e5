"""Rows of `user_options` that several install and bdist commands have."""

FORCE = ("force", "f", "replace installed files even if they are newer")
SKIP_BUILD = ("skip-build", None, "use what an earlier build left")
ROOT = ("root=", None, "put this folder in front of every destination")
INSTALL_DIR = ("install-dir=", "d", "the destination")
BUILD_DIR = ("build-dir=", "b", "the folder that holds the built files")
BYTECODE = [
    ("compile", "c", "write .pyc files (the default)"),
    ("no-compile", None, "write no .pyc files"),
    ("optimize=", "O", "also write .pyc files for python -O (1) or -OO (2)"),
]

STAGING_HELP = "the folder in which the archive's files are gathered"
PLAT_NAME = ("plat-name=", "p", "the platform in the archive's name (default: this one)")
KEEP_TEMP = ("keep-temp", "k", "leave the gathered files in place afterwards")
DIST_DIR = ("dist-dir=", "d", "where the archive goes (default: dist)")
RELATIVE = ("relative", None, "name members from the installation prefix, not from /")
OWNERSHIP = [
    ("owner=", "u", "the user who owns the members of a tar file"),
    ("group=", "g", "the group that owns the members of a tar file"),
]
