/* Dropped by glibc 2.28. */
#include <stdio.h>
