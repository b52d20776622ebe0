#include <stdio.h>

int share(int total, int people) {
    return total / people; /* @stack 0 @fault DivisionByZero */
}

int main(void) {
    printf("before ");           /* @prints before */
    printf("%d\n", share(6, 0)); /* @stack 1 */
    return 0;                    /* @runs 0 */
}
