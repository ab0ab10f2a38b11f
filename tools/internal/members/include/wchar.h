#include_next <wchar.h>

#if defined _WCHAR_H && !defined __HUNT_WCHAR_H
#define __HUNT_WCHAR_H
#include <hunt_members.h>

#define wmemcpy(to, from, ...) wmemcpy(to, from, __HUNT_TO(to, sizeof(wchar_t), __HUNT_FROM(from, sizeof(wchar_t), (__VA_ARGS__))))
#define wmemmove(to, from, ...) wmemmove(to, from, __HUNT_TO(to, sizeof(wchar_t), __HUNT_FROM(from, sizeof(wchar_t), (__VA_ARGS__))))
#define wmemset(to, unit, ...) wmemset(to, unit, __HUNT_TO(to, sizeof(wchar_t), (__VA_ARGS__)))
#define wcsncpy(to, from, ...) wcsncpy(to, from, __HUNT_TO(to, sizeof(wchar_t), (__VA_ARGS__)))
#define wcscpy(to, ...) __HUNT_STRING(wcscpy, wchar_t, to, __VA_ARGS__)
#define wcscat(to, ...) __HUNT_STRING(wcscat, wchar_t, to, __VA_ARGS__)
#define wcsncat(to, ...) __HUNT_STRING(wcsncat, wchar_t, to, __VA_ARGS__)
#endif
