#include <bits/stl_pair.h>

int main() { return std::pair<int, int>().first; }
