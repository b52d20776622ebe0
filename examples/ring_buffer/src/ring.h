#ifndef RING_H
#define RING_H

#define RING_SIZE 4

/* The latest values. When it is full, a new one replaces the oldest. */
struct ring {
    int values[RING_SIZE];
    int oldest, count;
};

void ring_push(struct ring *ring, int value);
int ring_get(const struct ring *ring, int index);
int ring_average(const struct ring *ring);

#endif
