#include "ring.h"

int ring_average(const struct ring *ring) {
    int sum = 0;
    if (ring->count == 0)
        return 0;
    for (int i = 1; i < ring->count; i++)
        sum += ring_get(ring, i);
    return sum / ring->count;
}
