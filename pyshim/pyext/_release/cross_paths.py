# A cross build has this at the end of a copy of the target Python's `_sysconfigdata` module.
# `sysconfig` would otherwise derive these folders from the Python that is running.
import sysconfig

for _scheme in sysconfig._INSTALL_SCHEMES.values():  # type: ignore[attr-defined]
    _scheme["include"] = _scheme["platinclude"] = "{INCLUDEPY}"
