class Flood {
    public static void main(String[] args) {
        for (;;) System.out.println("more"); // @ends output
    }
}
