#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    while (true) std::cout << "again\n"; // @ends output @prints again
}
