/* Comes before a harness for CBMC or SV-COMP, whose tools need no declarations. */
#pragma clang diagnostic ignored "-Wimplicit-function-declaration"
#pragma clang diagnostic ignored "-Wimplicit-int"

#define __CPROVER_bool _Bool
#define __CPROVER_size_t __SIZE_TYPE__

/* In SV-COMP a call of reach_error is the failure, whatever its body, and abort only ends a run. */
#ifdef __HUNT_SV_COMP
#pragma weak reach_error
#define abort hunt_verifier_stop
#endif
