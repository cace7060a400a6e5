"""Single functions and methods that Python has removed, and that have a direct successor."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from typing import Any

from pyext.repairs import restore as restore_names


def _escape(text: str, quote: bool = False) -> str:
    import html

    escaped = html.escape(text, quote=False)
    return escaped.replace('"', "&quot;") if quote else escaped


def _loader_method(name: str) -> Callable[..., Any]:
    import unittest

    return lambda source, *options: getattr(unittest.defaultTestLoader, name)(source)


def _unescape(parser: object, text: str) -> str:
    import html

    return html.unescape(text)


# For each name, as an error spells it: the release that removed it, its owner, and its successor.
_REMOVED: dict[str, tuple[str, str, str | Callable[[], object]]] = {
    "os.errno": ("3.7", "os", "errno"),
    "os.stat_float_times": ("3.7", "os", lambda: lambda value=None: True),
    "re._pattern_type": ("3.7", "re", "re:Pattern"),
    "time.clock": ("3.8", "time", "time:process_time"),
    "cgi.escape": ("3.8", "cgi", lambda: _escape),
    "cgi.parse_qs": ("3.8", "cgi", "urllib.parse:parse_qs"),
    "cgi.parse_qsl": ("3.8", "cgi", "urllib.parse:parse_qsl"),
    "base64.encodestring": ("3.9", "base64", "base64:encodebytes"),
    "base64.decodestring": ("3.9", "base64", "base64:decodebytes"),
    "fractions.gcd": ("3.9", "fractions", "math:gcd"),
    "sys.getcheckinterval": ("3.9", "sys", lambda: lambda: 100),
    "sys.setcheckinterval": ("3.9", "sys", lambda: lambda interval: None),
    "HTMLParser.unescape": ("3.9", "html.parser:HTMLParser", lambda: _unescape),
    "Thread.isAlive": ("3.9", "threading:Thread", "threading:Thread.is_alive"),
    "asyncio.coroutine": ("3.11", "asyncio", "types:coroutine"),
    "unittest._TextTestResult": ("3.12", "unittest", "unittest:TextTestResult"),
    "locale.format": ("3.12", "locale", "locale:format_string"),
    "unittest.makeSuite": ("3.13", "unittest", lambda: _loader_method("loadTestsFromTestCase")),
    "unittest.findTestCases": ("3.13", "unittest", lambda: _loader_method("loadTestsFromModule")),
    "locale.resetlocale": ("3.13", "locale", lambda: lambda category=None: None),
    "sqlite3.version": ("3.14", "sqlite3", lambda: "2.6.0"),
    "shutil.ExecError": ("3.14", "shutil", "builtins:RuntimeError"),
    "locale.getdefaultlocale": ("3.15", "locale", "locale:getlocale"),
}


def removal_of(name: str) -> str:
    return _REMOVED[name][0] if name in _REMOVED else ""


def restore(name: str) -> None:
    _, owner, successor = _REMOVED[name]
    value = pkgutil.resolve_name(successor) if isinstance(successor, str) else successor()
    restore_names(pkgutil.resolve_name(owner), **{name.rpartition(".")[2]: value})
