"""Runs Cython's translations on the job pool and through the cache.

Cython stays in charge and serial: it decides what to translate, in which order, and what to print.
When it reaches a file, the result is taken from the store, where workers have put it ahead of time.
Whatever a worker cannot do, a failure included, is left to Cython in the script's own process.
"""

from __future__ import annotations

import functools
import os
import sys
import time

from pyext import _tree_lock
from pyext._engine import jobs
from pyext._engine import translations as engine
from pyext.adapters.cython import _contexts, _errors, _guesses, _outputs, _request, _worker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# The attributes of a CompilationResult that name outputs, by the end of the file's name.
_OUTPUT_ATTRIBUTES = {
    "h_file": ".h",
    "api_file": "_api.h",
    "i_file": ".pxi",
    "listing_file": ".lis",
}


def adapt(module: Any) -> None:
    if module.__name__ == "Cython.Compiler.Main":
        _contexts.adapt(module.Context)
        own_pipeline = module.run_pipeline
    for owner, name, replacement in (
        ("Cython.Compiler.Main", "run_pipeline", _run_pipeline),
        ("Cython.Build.Dependencies", "cythonize", _cythonize),
        ("Cython.Utils", "file_generated_by_this_cython", _is_usable_output),
        ("Cython.Distutils.old_build_ext", "newer_group", _newer_group),
    ):
        if module.__name__ == owner and hasattr(module, name):
            setattr(module, name, _in_front_of(getattr(module, name), replacement))
    if module.__name__ == "Cython.Compiler.Main":
        module.run_pipeline = _errors.noting_errors(module.run_pipeline, own_pipeline)


def _in_front_of(original: Any, replacement: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(original)
    def call(*args: Any, **keywords: Any) -> Any:
        return replacement(original, *args, **keywords)

    return call


def _cythonize(
    original: Any,
    module_list: Any,
    exclude: Any = None,
    nthreads: Any = 0,
    *args: Any,
    **keywords: Any,
) -> Any:
    # Without nthreads Cython starts no processes of its own, which might run the script again.
    run = functools.partial(original, module_list, exclude, 0, *args, **keywords)
    if _worker.current:
        run()
        os._exit(0)
    try:
        with _tree_lock.held(), _guesses.Call(nthreads):
            extensions = run()
    except BaseException:
        engine.stop()
        raise
    if not engine.has_guesses():
        engine.stop()
    return extensions


def _run_pipeline(
    original: Any, source: Any, options: Any, full_module_name: Any = None, context: Any = None
) -> Any:
    def translate() -> Any:
        _contexts.complete(context)
        return original(source, options, full_module_name, context)

    if "distutils" not in sys.modules and not _has_joined_a_build():
        return translate()
    options.configure_language_defaults(os.path.splitext(source)[1][1:])
    if _worker.current:
        return _worker.current.translate(source, options, full_module_name, context, translate)
    try:
        request = _request.describe(source, options, full_module_name, context)
    except _request.Unsupported as obstacle:
        return _translate_here(source, translate, str(obstacle))
    sys.audit("pyext.change", options.output_file or source)
    requester = _guesses.requester()
    delivery, has_failed = engine.obtain(request, requester)
    if delivery is None and not has_failed:
        again = functools.partial(
            _run_pipeline, original, source, options, full_module_name, context
        )
        if _guesses.start_with(source, again):
            delivery, _ = engine.obtain(request, requester)
    if delivery is None:
        return _translate_here(source, translate, "a worker could not do it")
    _outputs.settle(delivery.files[0])
    return _result_of(delivery, source, options, full_module_name)


@functools.cache
def _has_joined_a_build() -> bool:
    """Whether this is the `cython` command under a build's CMake or make."""
    return jobs.join_outer_build()


def _translate_here(source: str, translate: Callable[[], Any], obstacle: str) -> Any:
    start = time.monotonic()
    result = translate()
    if not result.num_errors:
        jobs.record(
            "translate", source, start, time.monotonic() - start, f"unsupported ({obstacle})"
        )
    return result


def _result_of(
    delivery: engine.TranslationOutput, source: str, options: Any, name: str | None
) -> Any:
    sys.stdout.write(delivery.output)
    sys.stderr.write(delivery.errors)
    main = sys.modules["Cython.Compiler.Main"]
    result = main.CompilationResult()
    result.c_file = delivery.files[0]
    stem = os.path.splitext(result.c_file)[0]
    for attribute, ending in _OUTPUT_ATTRIBUTES.items():
        setattr(result, attribute, stem + ending if stem + ending in delivery.files else None)
    result.num_errors = 0
    result.main_source_file = os.path.abspath(source)
    result.embedded_metadata = options.embedded_metadata
    descriptor = main.FileSourceDescriptor(result.main_source_file, source)
    result.compilation_source = main.CompilationSource(descriptor, name, os.getcwd())
    # An old page turns annotation on in the options, which the files that follow share.
    if options.annotate is None and not main.Options.annotate and stem + ".html" in delivery.files:
        options.annotate = True
    return result


def _is_usable_output(original: Any, path: str) -> Any:
    """cythonize goes on to compare times only if this is true (difference 2)."""
    caller = sys._getframe(2)
    if not _guesses.is_cython_frame(caller, "cythonize"):
        return original(path)
    if not _outputs.is_replaceable(path, _guesses.requester()):
        return original(path)
    if _worker.current or caller.f_locals.get("force"):
        return False
    try:
        is_current = engine.is_current(_request.describe_next(caller.f_locals))
    except (_request.Unsupported, KeyError):
        return False
    if is_current:
        _outputs.settle(path)
    return is_current


def _newer_group(original: Any, sources: Any, target: str, *args: Any, **keywords: Any) -> Any:
    """old_build_ext has no options yet when it asks, so pyext's own outputs go to the store."""
    is_older = original(sources, target, *args, **keywords)
    return is_older or _outputs.is_replaceable(target, engine.Requester.build_ext)
