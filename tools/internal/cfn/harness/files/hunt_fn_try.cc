// The part of a harness that C cannot say.
#include <cxxabi.h>

#include <typeinfo>

extern "C" const char *hunt_fn_try(void (*body)()) {
  try {
    body();
  } catch (...) {
    return abi::__cxa_current_exception_type()->name();
  }
  return nullptr;
}
