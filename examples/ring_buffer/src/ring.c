#include "ring.h"

void ring_push(struct ring *ring, int value) {
    int slot = (ring->oldest + ring->count) % RING_SIZE;
    ring->values[slot] = value;
    if (ring->count < RING_SIZE)
        ring->count++;
    else
        ring->oldest = (ring->oldest + 1) % RING_SIZE;
}

int ring_get(const struct ring *ring, int index) {
    return ring->values[(ring->oldest + index) % RING_SIZE];
}
