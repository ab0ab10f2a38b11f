// What the C++ library calls for checks that the engines do not make yet.
__attribute__((weak)) void hunt_mark_block(void) {}
__attribute__((weak)) void hunt_unmark_block(void) {}
__attribute__((weak)) void __sanitizer_annotate_contiguous_container(void) {}
__attribute__((weak)) void __sanitizer_annotate_double_ended_contiguous_container(void) {}
