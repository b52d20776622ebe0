static int half(int n) {
    return n / 2; /* @runs 1 */
}
