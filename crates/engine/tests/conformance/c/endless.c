#include <stdio.h>

int main(void) {
    puts("waiting");            /* @prints waiting */
    while (getchar() != '\n') { /* @ends time @stack 0 */
    }
}
