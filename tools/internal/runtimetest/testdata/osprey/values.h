// Moving between C and Osprey values in tests.
#ifndef VALUES_H
#define VALUES_H

#include <string.h>

#include "osprey/osprey.h"

static inline osp_value text_of(const char *text) { return osp_string_from_c((uintptr_t)text); }
static inline const char *c_of(osp_value text) { return (const char *)osp_string_to_c(text); }
static inline int failed(osp_value result) { return ((osp_result *)result)->tag == OSP_ERROR; }
static inline osp_value payload(osp_value result) { return ((osp_result *)result)->payload; }

#endif
