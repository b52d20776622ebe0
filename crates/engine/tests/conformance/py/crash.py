def last(items, count):
    return items[count]  # @stack 0 @fault OutOfRange `return items[count]` raises IndexError: list index out of range (with len(items) = 2, count = 2)


print("before")  # @prints before
print([last([4, 5], n) for n in range(3)])  # @stack 1
print("after")  # @runs 0
