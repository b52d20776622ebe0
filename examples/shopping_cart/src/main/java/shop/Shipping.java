package shop;

final class Shipping {
    private static final int FREE_FROM = 5000;
    private static final int FEE = 490;

    static int cost(int total) {
        if (total == 0 || total > FREE_FROM) {
            return 0;
        }
        return FEE;
    }
}
