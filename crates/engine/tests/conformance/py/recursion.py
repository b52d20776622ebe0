def depth(n):
    return 1 + depth(n + 1)  # @fault StackOverflow @stack 1


depth(0)
