int depth(int n) {
    return 1 + depth(n + 1); /* @fault StackOverflow @stack 1 */
}

int main(void) { return depth(0); }
