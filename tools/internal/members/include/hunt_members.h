/* What the library headers in this folder share. It must compile as any C or C++.

   A call whose argument names no member of a known size compiles exactly as it was written. The
   compiler knows no size for an array that ends a struct reached through a pointer. */
#ifndef __HUNT_MEMBERS_H
#define __HUNT_MEMBERS_H

/* The engine provides the first, and a native build the second. */
extern void __hunt_overrun(const char *, int, __SIZE_TYPE__, __SIZE_TYPE__) __asm__("hunt_member_overrun") __attribute__((__weak__));
extern void __hunt_fail(const char *, const char *) __asm__("hunt_fail") __attribute__((__weak__));

#define __HUNT_HELPER static __inline__ __attribute__((__unused__, __nodebug__, __no_sanitize__("undefined", "coverage")))

/* Says whether an expression with a known size is `a.b`, `a.b + 1` or `&a.b[1]`. Programs do copy
   from `&a.b` over a run of fields, and from `a.b[0]` over all rows of a table. */
__HUNT_HELPER int __hunt_names_array(const char *__text, int __points_to_array) {
  int __is_member = 0, __is_address = 0, __subscripts = 0, __depth = 0;
  for (; *__text != 0; __text++) {
    char __c = *__text;
    if (__c == '[' || __c == ']') {
      __subscripts += __c == '[' && __depth == 0;
      __depth += __c == '[' ? 1 : -1;
    } else if (__depth > 0) {
    } else if (__c == '.' || (__c == '-' && __text[1] == '>')) {
      __is_member = 1;
      __subscripts = 0;
    } else if (__c == '+' || __c == '-') {
      break;
    } else if (__c == '*' && __text[1] != ')' && __text[1] != '>' && __text[1] != ' ' && __text[1] != '(') {
      return 0;
    } else if (__c == '&') {
      __is_address = !__points_to_array;
    }
  }
  return __is_member && __subscripts == __is_address;
}

/* Returns `count`, unless that many units do not fit. An array of one byte stands for a flexible one. */
__HUNT_HELPER __SIZE_TYPE__ __hunt_fit(__SIZE_TYPE__ __count, __SIZE_TYPE__ __unit, int __is_write, __SIZE_TYPE__ __room,
                                       const char *__text, int __points_to_array) {
  if (__unit == 0 || __room <= 1 || __count <= __room / __unit || !__hunt_names_array(__text, __points_to_array)) return __count;
  if (__hunt_overrun) {
    __hunt_overrun(__text, __is_write, __count * __unit, __room);
  } else if (__hunt_fail) {
    __hunt_fail("memory", "a copy runs past an array member");
  } else {
    __builtin_trap();
  }
  return __count;
}

/* The units in a string, with its terminator. */
__HUNT_HELPER __SIZE_TYPE__ __hunt_string_size(const void *__string, __SIZE_TYPE__ __unit) {
  __SIZE_TYPE__ __size = 0;
  while (__unit == 1 ? ((const char *)__string)[__size++] != 0 : ((const __WCHAR_TYPE__ *)__string)[__size++] != 0) {
  }
  return __size;
}

#ifdef __cplusplus
/* A macro's text starts with this name, so that `std::` may stand before it. */
extern "C++" {
template <class __type> __inline__ __attribute__((__always_inline__, __nodebug__)) __type __hunt_call(__type __result) { return __result; }
namespace std {
using ::__hunt_call;
}
}
#define __HUNT_POINTS_TO_ARRAY(p) 0
#else
#define __hunt_call
#define __HUNT_POINTS_TO_ARRAY(p) (__extension__ _Generic((p), char(*)[]: 1, unsigned char(*)[]: 1, default: 0))
#endif

#define __HUNT_SIZE(p) __builtin_object_size((const void *)(p), 1)
#define __HUNT_OR(maybe_constant, otherwise) (__builtin_constant_p(maybe_constant) ? (maybe_constant) : (otherwise))
#define __HUNT_ROOM(p) __HUNT_OR(__HUNT_SIZE(p), ~(__SIZE_TYPE__)0)
#define __HUNT_IS_MEMBER(p) \
  __HUNT_OR(__HUNT_SIZE(p) != ~(__SIZE_TYPE__)0 && (__builtin_strchr(#p, '.') != 0 || __builtin_strchr(#p, '>') != 0), 0)
#define __HUNT_CHECK(p, is_write, unit, count) __hunt_fit(count, unit, is_write, __HUNT_ROOM(p), #p, __HUNT_POINTS_TO_ARRAY(p))

/* Stand for the argument that counts the units to write to p, or to read from it. */
#define __HUNT_TO(p, unit, count) __builtin_choose_expr(__HUNT_IS_MEMBER(p), __HUNT_CHECK(p, 1, unit, count), count)
#define __HUNT_FROM(p, unit, count) __builtin_choose_expr(__HUNT_IS_MEMBER(p), __HUNT_CHECK(p, 0, unit, count), count)

/* Calls function(to, ...), then checks the units `written`, which may speak of __hunt_to and __hunt_result. */
#define __HUNT_AFTER(function, type, written, to, ...)                                 \
  __hunt_call(__builtin_choose_expr(__HUNT_IS_MEMBER(to), __extension__({              \
    type *__hunt_to = (type *)(to);                                                    \
    __typeof__(function(__hunt_to, __VA_ARGS__)) __hunt_result = function(__hunt_to, __VA_ARGS__); \
    __HUNT_CHECK(to, 1, sizeof(type), written);                                        \
    __hunt_result;                                                                     \
  }), function(to, __VA_ARGS__)))

/* Calls a function that leaves a string at its first argument. */
#define __HUNT_STRING(function, type, to, ...) \
  __HUNT_AFTER(function, type, __hunt_result ? __hunt_string_size(__hunt_to, sizeof(type)) : 0, to, __VA_ARGS__)

#endif
