import os
import sys
import threading


def depth(n):
    return n and 1 + depth(n - 1)  # @runs 3001


def main():
    print(depth(int(os.read(0, 9))), flush=True)  # @prints 3000
    os._exit(4)


sys.setrecursionlimit(10**6)
threading.stack_size(1 << 26)
threading.Thread(target=main).start()
