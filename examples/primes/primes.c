/* Reads n and prints the primes up to n, one a line. */
#include <stdio.h>

int is_prime(int n) {
    for (int d = 2; d * d < n; d++) {
        if (n % d == 0)
            return 0;
    }
    return 1;
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int candidate = 2; candidate <= n; candidate++) {
        if (is_prime(candidate))
            printf("%d\n", candidate);
    }
    return 0;
}
