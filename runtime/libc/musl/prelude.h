// Comes before each source of musl, and fits it into the model.
#include <features.h>

// An alias must follow its target's new name.
#undef weak_alias
#define QUOTED(name) #name
#define weak_alias(old, new) extern __typeof(old) new __attribute__((__weak__, __alias__(QUOTED(old))))

#undef hidden
#define hidden
#define ___errno_location __errno_location

// These headers need musl's threads.
#define _LOCALE_IMPL_H

// What libc allocates for itself is outside the allocation policy, as it is natively.
#ifndef HUNT_MUSL_STRING
#define malloc hunt_library_malloc
#define calloc hunt_library_calloc
#define realloc hunt_library_realloc
#define free hunt_library_free
#endif

// For pattern.c.
#define mbtowc hunt_pattern_mbtowc
#define regcomp hunt_musl_regcomp
#define regexec hunt_musl_regexec
#define regfree hunt_musl_regfree

// For long_double.c.
#define __uflow hunt_musl_uflow
#define strtof hunt_musl_strtof
#define strtod hunt_musl_strtod
#define strtold hunt_musl_strtold

// For math_library.c.
#define acos hunt_musl_acos
#define acosh hunt_musl_acosh
#define asin hunt_musl_asin
#define asinh hunt_musl_asinh
#define atan hunt_musl_atan
#define atan2 hunt_musl_atan2
#define atanh hunt_musl_atanh
#define cbrt hunt_musl_cbrt
#define cos hunt_musl_cos
#define cosh hunt_musl_cosh
#define erf hunt_musl_erf
#define erfc hunt_musl_erfc
#define exp hunt_musl_exp
#define exp10 hunt_musl_exp10
#define exp2 hunt_musl_exp2
#define expm1 hunt_musl_expm1
#define hypot hunt_musl_hypot
#define j0 hunt_musl_j0
#define j1 hunt_musl_j1
#define jn hunt_musl_jn
#define y0 hunt_musl_y0
#define y1 hunt_musl_y1
#define yn hunt_musl_yn
#define lgamma_r hunt_musl_lgamma_r
#define log hunt_musl_log
#define log10 hunt_musl_log10
#define log1p hunt_musl_log1p
#define log2 hunt_musl_log2
#define pow hunt_musl_pow
#define remquo hunt_musl_remquo
#define sin hunt_musl_sin
#define sinh hunt_musl_sinh
#define tan hunt_musl_tan
#define tanh hunt_musl_tanh
#define tgamma hunt_musl_tgamma
