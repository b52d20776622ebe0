import sys

# Each run must find the interpreter as the first did.
print(sys.getrecursionlimit() < 2000, "seen" in globals())
seen = open(0).read().split()
sys.setrecursionlimit(5000)
total = 0
while True:
    try:
        total += int(seen.pop())  # @runs 3
    except:
        break
print(total, end="")
exit()
