#include <iostream>

int main() {
    int n = 1;
    std::cin >> n;
    while (n != 0) n = -n; // @ends time
}
