def count():
    total += 1  # @fault Unset `total += 1` raises UnboundLocalError


total = 0
count()  # @stack 1
