#include_next <unistd.h>

#if defined _UNISTD_H && !defined __HUNT_UNISTD_H && !defined __cplusplus
#define __HUNT_UNISTD_H
#include <hunt_members.h>

/* Structs have members named read, so only a call with a descriptor and two more arguments is checked. */
#define __HUNT_AS_WRITTEN(...) __VA_ARGS__
#define __HUNT_READ(from, to, size) \
  from, to, __builtin_choose_expr(__builtin_types_compatible_p(__typeof__((void)0, from), int), __HUNT_TO(to, 1, size), size)
#define __HUNT_NINTH(a, b, c, d, e, f, g, h, i, ...) i
#define read(...)                                                                                             \
  read(__HUNT_NINTH(__VA_ARGS__, __HUNT_AS_WRITTEN, __HUNT_AS_WRITTEN, __HUNT_AS_WRITTEN, __HUNT_AS_WRITTEN, \
                    __HUNT_AS_WRITTEN, __HUNT_READ, __HUNT_AS_WRITTEN, __HUNT_AS_WRITTEN, 0)(__VA_ARGS__))
#endif
