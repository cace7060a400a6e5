#pragma GCC system_header
#include_next <numpy/arrayobject.h>

#include "pyext_numpy1.h"
