class Endless {
    public static void main(String[] args) {
        int left = 1;
        while (left != 0) { // @ends time
            try {
                left += 2;
            } catch (Throwable any) {
                left = 1;
            }
        }
    }
}
