#include <iostream>
#include <vector>

int last(const std::vector<int> &items) {
    return items.at(items.size()); // @stack 0 @fault Abort `return items.at(items.size())` throws an exception
}

int main() {
    std::vector<int> items(3);
    int total, big = 2000000000;
    std::cout << "before"; // @prints before
    total += big;          // @fault Unset
    big += items[3] * 0 + big / 2; // @fault Overflow @fault OutOfRange `items[3]` uses index 3, but the indexes of `items` go from 0 to 2
    return last(items);    // @stack 1
}
