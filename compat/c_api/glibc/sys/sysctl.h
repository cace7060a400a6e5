/* Dropped by glibc 2.32, with sysctl(). Portable code includes it for the BSDs. */
#include <stddef.h>
#include <sys/types.h>
