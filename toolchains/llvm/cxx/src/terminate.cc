// The default handlers, which end the program with a finding.
#include "port.h"

namespace {

[[noreturn]] void report_termination() {
  const std::type_info *type = abi::__cxa_current_exception_type();
  if (type == nullptr) {
    __hunt_libcxx_abort("std::terminate is called");
  }
  __hunt_uncaught(abi::__cxa_current_primary_exception(), type->name());
}

} // namespace

constinit std::terminate_handler __cxa_terminate_handler = report_termination;
constinit std::unexpected_handler __cxa_unexpected_handler = std::terminate;
constinit std::new_handler __cxa_new_handler = nullptr;

namespace std {

terminate_handler set_terminate(terminate_handler handler) noexcept {
  return __libcpp_atomic_exchange(&__cxa_terminate_handler, handler ? handler : report_termination);
}

unexpected_handler set_unexpected(unexpected_handler handler) noexcept {
  return __libcpp_atomic_exchange(&__cxa_unexpected_handler, handler ? handler : terminate);
}

new_handler set_new_handler(new_handler handler) noexcept {
  return __libcpp_atomic_exchange(&__cxa_new_handler, handler);
}

} // namespace std

extern "C" {
void abort_message(const char *format, ...) { __hunt_libcxx_abort(format); }
void __cxa_pure_virtual() { __hunt_libcxx_abort("a pure virtual function is called"); }
void __cxa_deleted_virtual() { __hunt_libcxx_abort("a deleted virtual function is called"); }
}
