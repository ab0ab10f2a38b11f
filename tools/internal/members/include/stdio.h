#include_next <stdio.h>

#if defined _STDIO_H && !defined __HUNT_STDIO_H
#define __HUNT_STDIO_H
#include <hunt_members.h>

/* C++ libraries have functions of their own by these names. */
#ifndef __cplusplus
#define sprintf(to, ...) __HUNT_AFTER(sprintf, char, (__SIZE_TYPE__)(__hunt_result + 1), to, __VA_ARGS__)
#define fgets(to, ...) __HUNT_STRING(fgets, char, to, __VA_ARGS__)
#define snprintf(to, size, ...) snprintf(to, __HUNT_TO(to, 1, size), __VA_ARGS__)
#define fread(to, size, count, ...) \
  fread(to, __HUNT_TO(to, __HUNT_OR(count, 0), size), __HUNT_TO(to, __HUNT_OR(size, 0), count), __VA_ARGS__)
#endif
#endif
