/* Dropped by glibc 2.26. */
#include <locale.h>
