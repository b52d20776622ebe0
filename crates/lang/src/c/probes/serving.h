/* A server's end of the protocol in `docs/probes.md`. */

enum { REQUESTS = 200, REPLIES, INPUT, OUTPUT, TRACE };
enum { MAX_WORDS = 1 << 14, SHOWN_STACK = 32 };

static char name[] = "./program";
static char *words[MAX_WORDS] = {name};
static int word_count;

static unsigned at_most(unsigned long count, unsigned most) { return count < most ? (unsigned)count : most; }

static int take_request(FILE *requests) {
    static char bytes[1 << 15];
    unsigned count, length, byte, used = 0;
    if (fscanf(requests, "%u %lu %lu %lu %lu %lu %u", &faultlens_edit, &request.steps, &request.output,
               &request.recorded, &request.milliseconds, &request.memory, &count) != 7 || count + 2 > MAX_WORDS)
        return 0;
    request.recorded = at_most(request.recorded, MAX_STEPS);
    for (word_count = 1; count--; bytes[used++] = 0) {
        words[word_count++] = bytes + used;
        if (fscanf(requests, "%u", &length) != 1 || used + length >= sizeof bytes) return 0;
        while (length-- && fscanf(requests, "%u", &byte) == 1) bytes[used++] = (char)byte;
    }
    words[word_count] = NULL;
    return 1;
}

static void send_value(FILE *trace, unsigned at) {
    long whole = record->value[at].whole;
    char kind = record->value[at].kind;
    fprintf(trace, "value %d ", record->value[at].step);
    if (*record->value[at].name) fprintf(trace, "%.*s = ", LONGEST_NAME, record->value[at].name);
    if (kind == 'b') fprintf(trace, whole ? "true\n" : "false\n");
    else if (kind == 'f') fprintf(trace, "%g\n", record->value[at].real);
    else if (kind == 'c' && whole == '\n') fprintf(trace, "'\\n'\n");
    else if (kind == 'c' && whole >= ' ' && whole <= '~') fprintf(trace, "'%c'\n", (int)whole);
    else fprintf(trace, "%ld\n", whole);
}

static void send_trace(FILE *trace) {
    unsigned at, depth = record->depth;
    for (at = 0; at < at_most(record->sites, MAX_SITES); at++)
        if (record->hits[at].count) fprintf(trace, "hits %u %u %u\n", at, record->hits[at].count, record->hits[at].taken);
    fprintf(trace, "stack %d\n", record->current.site);
    for (at = 1; at < at_most(depth, SHOWN_STACK); at++)
        fprintf(trace, "stack %d\n", record->callers[(depth - at) % MAX_DEPTH].site);
    for (at = 0; at < at_most(record->faults, MAX_FAULTS); at++)
        fprintf(trace, "fault %.24s %d %.200s\n", record->fault[at].kind, record->fault[at].place, record->fault[at].message);
    for (at = 0; at < at_most(record->recorded, MAX_STEPS); at++)
        fprintf(trace, "step %u %u\n", record->step[at].site, record->step[at].depth);
    for (at = 0; at < at_most(record->values, MAX_STEPS); at++) send_value(trace, at);
    for (at = 0; at < at_most(record->prints, MAX_PRINTS); at++)
        fprintf(trace, "print %d %ld %d\n", record->print[at].by.site, record->print[at].end, record->print[at].by.step);
    if (request.recorded && record->prints < MAX_PRINTS)
        fprintf(trace, "print %d %ld %d\n", record->current.site, (long)lseek(OUTPUT, 0, SEEK_END), record->current.step);
    fflush(trace);
}

static void send_reply(FILE *replies, int status, const char *more) {
    if (record->reached != NO_LIMIT) fprintf(replies, "%s 0", record->reached == TIME_LIMIT ? "time" : "memory");
    else if (WIFEXITED(status)) fprintf(replies, "exit %d", WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGXFSZ) fprintf(replies, "output 0");
    else fprintf(replies, "signal %d", WTERMSIG(status));
    fprintf(replies, " %lu%s\n", record->steps, more);
    fflush(replies);
}

static void clear_record(void) {
    memset(record->hits, 0, at_most(record->sites, MAX_SITES) * sizeof *record->hits);
    memset(record, 0, offsetof(struct record, fault));
    record->current.site = record->current.step = NOWHERE;
}

static void greet(FILE *replies) {
    dup2(INPUT, STDIN_FILENO);
    dup2(OUTPUT, STDOUT_FILENO);
    fprintf(replies, "ready\n");
    fflush(replies);
}
