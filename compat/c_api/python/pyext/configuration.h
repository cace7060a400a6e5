/* What pyconfig.h no longer says, because every system has it. Without these, old code takes its
 * branch for compilers and libraries from before C99. */

#ifndef HAVE_COPYSIGN
#define HAVE_COPYSIGN 1
#endif
#ifndef HAVE_DECL_ISFINITE
#define HAVE_DECL_ISFINITE 1
#endif
#ifndef HAVE_DECL_ISINF
#define HAVE_DECL_ISINF 1
#endif
#ifndef HAVE_DECL_ISNAN
#define HAVE_DECL_ISNAN 1
#endif
#ifndef HAVE_GETTIMEOFDAY
#define HAVE_GETTIMEOFDAY 1
#endif
#ifndef HAVE_HYPOT
#define HAVE_HYPOT 1
#endif
#ifndef HAVE_LGAMMA
#define HAVE_LGAMMA 1
#endif
#ifndef HAVE_MEMORY_H
#define HAVE_MEMORY_H 1
#endif
#ifndef HAVE_PUTENV
#define HAVE_PUTENV 1
#endif
#ifndef HAVE_ROUND
#define HAVE_ROUND 1
#endif
#ifndef HAVE_STDARG_PROTOTYPES
#define HAVE_STDARG_PROTOTYPES 1
#endif
#ifndef HAVE_STRDUP
#define HAVE_STRDUP 1
#endif
#ifndef HAVE_TGAMMA
#define HAVE_TGAMMA 1
#endif
#ifndef HAVE_UNSETENV
#define HAVE_UNSETENV 1
#endif
#ifndef TIME_WITH_SYS_TIME
#define TIME_WITH_SYS_TIME 1
#endif
