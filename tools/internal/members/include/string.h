#include_next <string.h>

#if defined _STRING_H && !defined __HUNT_STRING_H
#define __HUNT_STRING_H
#include <hunt_members.h>

#undef memcpy
#undef memmove
#undef mempcpy
#undef memset
#undef strncpy
#undef strcpy
#undef strcat
#undef strncat
#undef stpcpy

#define memcpy(to, from, ...) memcpy(to, from, __HUNT_TO(to, 1, __HUNT_FROM(from, 1, (__VA_ARGS__))))
#define memmove(to, from, ...) memmove(to, from, __HUNT_TO(to, 1, __HUNT_FROM(from, 1, (__VA_ARGS__))))
#define memset(to, byte, ...) memset(to, byte, __HUNT_TO(to, 1, (__VA_ARGS__)))
#define strncpy(to, from, ...) strncpy(to, from, __HUNT_TO(to, 1, (__VA_ARGS__)))
#define strcpy(to, ...) __HUNT_STRING(strcpy, char, to, __VA_ARGS__)
#define strcat(to, ...) __HUNT_STRING(strcat, char, to, __VA_ARGS__)
#define strncat(to, ...) __HUNT_STRING(strncat, char, to, __VA_ARGS__)
#ifdef __USE_XOPEN2K8
#define stpcpy(to, ...) __HUNT_STRING(stpcpy, char, to, __VA_ARGS__)
#endif
#ifdef __USE_GNU
#define mempcpy(to, from, ...) mempcpy(to, from, __HUNT_TO(to, 1, __HUNT_FROM(from, 1, (__VA_ARGS__))))
#endif
#endif
