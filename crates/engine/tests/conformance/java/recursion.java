class Recursion {
    static int depth(int n) {
        return 1 + depth(n + 1); // @fault StackOverflow @stack 1 @varies
    }

    public static void main(String[] args) {
        depth(0);
    }
}
