#include <assert.h>

#include "ring.h"

int main(void) {
    struct ring ring = {0};
    for (int value = 1; value <= 6; value++)
        ring_push(&ring, value);
    assert(ring.count == RING_SIZE);
    assert(ring_get(&ring, 0) == 3);
    assert(ring_get(&ring, 3) == 6);
    return 0;
}
