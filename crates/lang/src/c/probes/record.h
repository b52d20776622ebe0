/* What one run leaves for the server, in memory that they share, so that it outlasts a crash.
   It holds no pointer, since another program may read it. */
#ifndef FAULTLENS_RECORD_H
#define FAULTLENS_RECORD_H

enum {
    MAX_SITES = 1 << 18,
    MAX_DEPTH = 1 << 20,
    MAX_STEPS = 1 << 20,
    MAX_PRINTS = 200000,
    MAX_FAULTS = 12,
    LONGEST_NAME = 43,
    NOWHERE = -1
};

enum limit { NO_LIMIT, TIME_LIMIT, MEMORY_LIMIT };

struct position {
    int site, step;
};

struct record {
    unsigned long steps;
    enum limit reached;
    unsigned sites, depth, recorded, values, prints, faults;
    struct position current;
    struct {
        char kind[24];
        int place;
        char message[200];
    } fault[MAX_FAULTS];
    struct {
        unsigned count, taken;
    } hits[MAX_SITES];
    struct position callers[MAX_DEPTH];
    struct {
        unsigned site, depth;
    } step[MAX_STEPS];
    struct {
        char name[LONGEST_NAME];
        int step;
        char kind;
        double real;
        long whole;
    } value[MAX_STEPS];
    struct {
        struct position by;
        long end;
    } print[MAX_PRINTS];
};

struct request {
    unsigned long steps, output, recorded, milliseconds, memory;
};

/* What a launcher shares with the programs of a project. */
#define SHARED_VARIABLE "FAULTLENS_RECORD"
struct shared {
    struct request request;
    unsigned edit;
    struct record record;
};

static struct record *record;
static struct request request;

#endif
