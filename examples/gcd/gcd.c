/* Reads two positive numbers and prints their greatest common divisor. */
#include <stdio.h>

int gcd(int a, int b) {
    while (b > 1) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\n", gcd(a, b));
    return 0;
}
