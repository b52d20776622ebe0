"""Much of what people write."""

import sys
from collections import Counter
from dataclasses import dataclass

from tour_helper import halved

LIMIT = 3


@dataclass
class Tally:
    total: int = 0

    def add(self, amount):
        """Keeps its documentation."""
        self.total += amount  # @is added @runs 3


def squares(numbers):
    for number in numbers:  # @taken 3 @runs 4
        square = number * number  # @is square @value 16
        yield square  # @from square


def factorial(n):  # @runs 4
    return 1 if n < 2 else n * factorial(n - 1)  # @value 24


count = int(input())  # @value 3 @is count
numbers = [int(word) for word in sys.stdin.readline().split()][:LIMIT]
tally = Tally()
for square in squares(numbers): tally.add(square)
print(f"total {tally.total:>4}", Tally.add.__doc__)  # @prints total @from added
while count > 0:  # @runs 4 @taken 3 @from count
    count -= 1
    if count % 2:  # @taken 1
        continue
    elif count == 7:
        print("never")  # @runs 0
    else:
        sys.stdout.write("é even ")  # @prints even
try:
    input()
except EOFError:  # @taken 1
    print("ended")
with open("given.txt") as given:
    print(given.read(), sys.argv[1:], {"b", "a", "c"}, __name__)
print(sorted(Counter("abb").items(), key=lambda pair: -pair[1]), factorial(4), halved(9))
sys.exit(count + 3)
