#include "codec.h"

int is_fuzzing(void) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  return sizeof NAME == sizeof "a b";
#else
  return 0;
#endif
}

int wrapped(void) { return 1; }
