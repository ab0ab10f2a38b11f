// What a link defines anew when the user gives data files or variables.
#include "given.h"

__attribute__((weak)) const struct hunt_given_file hunt_given_files[] = {{0}};
__attribute__((weak)) const char *const hunt_given_environment[] = {0};
