/* Stands before Python's own header on the include path of a repaired build; see docs/c-api.md.
 *
 * These headers are compiled as C99 or later and as C++, by GCC and Clang. A name comes back as a
 * function where it can: `#ifdef NAME` then takes the branch that it takes without them, and a
 * project's own macro of that name still wins. */
#pragma GCC system_header
#ifndef PYEXT_PYTHON_H
#define PYEXT_PYTHON_H

/* Before 3.13 this selects the functions that take a Py_ssize_t, to which the lengths are
 * converted. */
#if defined(PYEXT_FORMATS) && !defined(PY_SSIZE_T_CLEAN)
#define PY_SSIZE_T_CLEAN
#endif
#ifdef PYEXT_NO_LIMITED_API
#undef Py_LIMITED_API
#endif

#include_next <Python.h>

#define PYEXT_SINCE(minor) (PY_MINOR_VERSION >= (minor))
#define PYEXT_INLINE static __inline__ __attribute__((__unused__))
/* For a function that must not be called. pyext reads the reason from the compiler's message. */
#define PYEXT_REFUSED(reason) __attribute__((__error__("pyext: " reason)))

#ifdef __cplusplus
extern "C" {
#endif

#ifdef PYEXT_C_API
/* Python.h once included these. */
#include <sys/time.h>

#include "pyext/calls.h"
#include "pyext/configuration.h"
#include "pyext/library.h"
#ifndef Py_LIMITED_API
#include "pyext/arguments.h"
#include "pyext/containers.h"
#include "pyext/frames.h"
#include "pyext/numbers.h"
#include "pyext/objects.h"
#include "pyext/wide_strings.h"
/* These use the ones above. */
#include "pyext/strings.h"
#include "pyext/wide_codecs.h"
#endif
#ifdef PYEXT_OLD_CYTHON
#include "pyext/cython.h"
#endif
#endif

#ifdef PYEXT_FORMATS
#include "pyext/formats.h"
#endif

#ifdef __cplusplus
}
#endif
#endif
