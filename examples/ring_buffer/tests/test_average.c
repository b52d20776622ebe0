#include <assert.h>

#include "ring.h"

int main(void) {
    struct ring ring = {0};
    assert(ring_average(&ring) == 0);
    ring_push(&ring, 10);
    ring_push(&ring, 20);
    assert(ring_average(&ring) == 15);
    for (int i = 0; i < 3; i++)
        ring_push(&ring, 100);
    assert(ring_average(&ring) == 80);
    return 0;
}
