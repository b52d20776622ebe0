import sys

print("waiting")  # @prints waiting
while sys.stdin.readline() != "\n": pass  # @ends time @stack 0
