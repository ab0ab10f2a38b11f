// A number read from a stream takes a path for each shape, and not for each digit.
#include <iostream>
#include <vector>

int main() {
  std::vector<int> seats(900);
  unsigned seat;
  if (std::cin >> seat) return seats[seat]; // expect: memory
}
