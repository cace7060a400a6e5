"""Skips a test that the machine cannot run, except in CI, where a skip would hide a gap."""

import os

import pytest

from harness.sandboxed import BACKENDS, why_unavailable


def machine_lacks(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI may not skip this test: {reason}", pytrace=False)
    pytest.skip(reason)


def require_backend(backend):
    if reason := why_unavailable(backend):
        machine_lacks(f"this machine does not allow the {backend} sandbox: {reason}")


def require_any_backend():
    if all(map(why_unavailable, BACKENDS)):
        machine_lacks("this machine allows no sandbox")
