#include <stdio.h>

int main(void) {
    for (;;)
        puts("again"); /* @ends output @prints again */
}
