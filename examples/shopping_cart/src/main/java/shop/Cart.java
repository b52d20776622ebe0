package shop;

/** Prices are in cents. */
public class Cart {
    private int total;

    public void add(int price, int count) {
        total += price * count;
    }

    public int toPay() {
        return total + Shipping.cost(total);
    }
}
