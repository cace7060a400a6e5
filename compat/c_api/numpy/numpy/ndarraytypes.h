#pragma GCC system_header
#include_next <numpy/ndarraytypes.h>

#include "pyext_numpy1.h"
