class Crash {
    static int last(int[] items) {
        return items[items.length]; // @stack 0 @fault OutOfRange `return items[items.length]` throws ArrayIndexOutOfBoundsException: Index 2
    }

    public static void main(String[] args) {
        System.out.println("before"); // @prints before
        System.out.println(last(new int[2])); // @stack 1
        System.out.println("after"); // @runs 0
    }
}
