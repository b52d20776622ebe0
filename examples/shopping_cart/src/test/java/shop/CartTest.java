package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CartTest {
    private final Cart cart = new Cart();

    @Test
    void anEmptyCartIsFree() {
        assertEquals(0, cart.toPay());
    }

    @ParameterizedTest
    @CsvSource({"1000, 2, 2490", "4999, 1, 5489", "2500, 2, 5000", "3000, 3, 9000"})
    void smallOrdersPayForShipping(int price, int count, int toPay) {
        cart.add(price, count);
        assertEquals(toPay, cart.toPay());
    }
}
