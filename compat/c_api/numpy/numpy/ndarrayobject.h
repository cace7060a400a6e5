#pragma GCC system_header
#include_next <numpy/ndarrayobject.h>

#include "pyext_numpy1.h"
