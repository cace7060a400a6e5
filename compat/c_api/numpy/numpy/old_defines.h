/* Dropped by numpy 2.3. */
#include <numpy/ndarraytypes.h>
