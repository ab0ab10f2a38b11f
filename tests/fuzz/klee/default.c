#include "input.h"
#include TARGET

int main(void) { call_target(); }
