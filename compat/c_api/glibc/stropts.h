/* Dropped by glibc 2.30. Linux has never had STREAMS, so only ioctl() was of use. */
#include <sys/ioctl.h>
