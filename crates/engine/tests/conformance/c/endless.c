#include <stdio.h>

int main(void) {
    int c = getchar();
    puts("waiting");    /* @prints waiting */
    while (c != '\n') { /* @ends time @stack 0 */
    }
}
