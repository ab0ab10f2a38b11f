// The part of libc++abi that the engines and native programs share: exception objects, type
// information and dynamic_cast.

// This comes before any throw. Otherwise clang drops the frame pointer of __cxa_allocate_exception,
// which ASan follows to the line that throws.
#include <cxa_exception.cpp>

#include <cxa_aux_runtime.cpp>
#include <cxa_exception_storage.cpp>
#include <cxa_handlers.cpp>
#include <cxa_thread_atexit.cpp>
#include <cxa_vector.cpp>
#include <private_typeinfo.cpp>
#include <stdlib_exception.cpp>
#include <stdlib_stdexcept.cpp>
#include <stdlib_typeinfo.cpp>

// This part of libc++ declares its class anew, so it cannot be in std.cc.
#include <condition_variable_destructor.cpp>

#include "operators.cc"
#include "terminate.cc"
