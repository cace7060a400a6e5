/* What Python had in this header now comes with Python.h. */
#include <Python.h>
