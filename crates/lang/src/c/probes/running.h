/* What happens inside one run: probes, limits and faults. */

enum { PLAIN_STACK = 8 << 20, SHALLOW = 64, WATCH_MILLISECONDS = 10 };

unsigned faultlens_edit;
int (*faultlens_main)(int, char **, char **);
static int may_have_printed;
static long printed;
static char *stack_top;
static int last_stray_site = NOWHERE;

#ifdef __cplusplus
struct Buffer : std::streambuf {
    static long unsent(std::streambuf *b) { return b ? (b->*&Buffer::pptr)() - (b->*&Buffer::pbase)() : 0; }
};
#endif

static void note_output(void) {
    long end;
    if (!may_have_printed || !request.recorded || record->prints >= MAX_PRINTS) return;
    end = lseek(STDOUT_FILENO, 0, SEEK_CUR) + (long)__fpending(stdout);
#ifdef __cplusplus
    end += Buffer::unsent(std::cout.rdbuf());
#endif
    if (end > printed) {
        record->print[record->prints].by = record->current;
        record->print[record->prints++].end = printed = end;
    }
}

/* What was printed before a crash is evidence too. */
static void flush_output(void) {
#ifdef __cplusplus
    if (std::cout.rdbuf()) std::cout.rdbuf()->pubsync();
#endif
    fflush_unlocked(stdout);
}

static void stop(enum limit reached) {
    record->reached = reached;
    flush_output();
    _exit(0);
}

__attribute__((format(printf, 3, 4))) static void fault(const char *kind, int place, const char *format, ...) {
    unsigned count = record->faults, at;
    va_list values;
    if (place == NOWHERE || count >= MAX_FAULTS) return;
    for (at = 0; at < count; at++)
        if (record->fault[at].place == place && !strcmp(record->fault[at].kind, kind)) return;
    strcpy(record->fault[count].kind, kind);
    record->fault[count].place = place;
    va_start(values, format);
    vsnprintf(record->fault[count].message, sizeof record->fault[count].message, format, values);
    va_end(values);
    record->faults = count + 1;
}

static void die_of(int number) {
    flush_output();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_crash(int number, siginfo_t *cause, void *context) {
    int site = record->current.site;
    unsigned long depth = (unsigned long)stack_top - (unsigned long)cause->si_addr;
    (void)context;
    if (number == SIGFPE) {
        fault("division_by_zero", site, "{it} divides by zero");
    } else if (number != SIGSEGV && number != SIGBUS) {
        fault("abort", site, "{it} aborts the program");
    } else if (depth > PLAIN_STACK && depth < 1UL << 34 && record->depth > SHALLOW) {
        int call = record->callers[(record->depth - 1) % MAX_DEPTH].site;
        fault("stack_overflow", call, "stack overflow: the recursive call in {it} goes too deep, or never ends");
    } else if (depth > PLAIN_STACK && depth < 1UL << 34) {
        fault("stack_overflow", site, "stack overflow: {it} needs more than the 8 MB of stack that there are");
    } else if ((unsigned long)cause->si_addr < 4096 && cause->si_code != SI_KERNEL) {
        fault("bad_pointer", site, "{it} goes through a null pointer");
    } else if (site != last_stray_site) {
        fault("bad_pointer", site, "{it} uses memory that is not its own");
    }
    die_of(number);
}

static void on_timer(int number) {
    static unsigned long spent;
    static long waits;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    if ((unsigned long)usage.ru_maxrss > request.memory >> 10) stop(MEMORY_LIMIT);
    if (number == SIGPROF && (spent += WATCH_MILLISECONDS) > request.milliseconds) stop(TIME_LIMIT);
    /* A run that has not waited for anything since it last used the processor is only short of one. */
    if (number == SIGALRM && usage.ru_nvcsw > waits) stop(TIME_LIMIT);
    waits = usage.ru_nvcsw;
}

#ifdef __cplusplus
static void on_uncaught() {
    try {
        if (std::current_exception()) throw;
    } catch (const std::exception &error) {
        fault("abort", record->current.site, "{it} throws an exception that nothing catches: %s", error.what());
    } catch (...) {
        fault("abort", record->current.site, "{it} throws an exception that nothing catches");
    }
    abort();
}
#endif

/* Done once by the server, since runs inherit it. */
static void install_handlers(void) {
    static char spare_stack[1 << 16];
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    struct sigaction action;
    stack_t stack;
    unsigned at;
    stack_top = (char *)__builtin_frame_address(0);
    stack.ss_sp = spare_stack, stack.ss_size = sizeof spare_stack, stack.ss_flags = 0;
    sigaltstack(&stack, NULL);
    memset(&action, 0, sizeof action);
    action.sa_flags = SA_ONSTACK | SA_RESTART;
    action.sa_handler = on_timer;
    sigaction(SIGPROF, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
    action.sa_flags |= SA_SIGINFO | SA_RESETHAND | SA_NODEFER;
    action.sa_sigaction = on_crash;
    for (at = 0; at < sizeof crashes / sizeof *crashes; at++) sigaction(crashes[at], &action, NULL);
#ifdef __cplusplus
    std::set_terminate(on_uncaught);
#endif
}

static void begin_run(void) {
    struct itimerval busy = {{0, WATCH_MILLISECONDS * 1000}, {0, WATCH_MILLISECONDS * 1000}};
    struct timeval patience = {(time_t)(1 + request.milliseconds / 1000), 900000};
    struct itimerval asleep = {patience, patience};
    struct rlimit output = {request.output + 1, request.output + 1};
    setrlimit(RLIMIT_FSIZE, &output);
    setitimer(ITIMER_PROF, &busy, NULL);
    setitimer(ITIMER_REAL, &asleep, NULL);
}

/* A turn of a loop, or a call, stands for about two sites. */
int faultlens_tick(void) {
    if ((record->steps += 2) > request.steps) stop(TIME_LIMIT);
    return 0;
}

void faultlens_at(unsigned site, int may_print) {
    unsigned step = record->recorded;
    note_output();
    if (++record->steps > request.steps) stop(TIME_LIMIT);
    if (site >= MAX_SITES) return;
    may_have_printed = may_print;
    record->hits[site].count++;
    if (site >= record->sites) record->sites = site + 1;
    record->current.site = (int)site;
    record->current.step = NOWHERE;
    if (step < request.recorded) {
        record->step[step].site = site;
        record->step[step].depth = record->depth;
        record->current.step = (int)step;
        record->recorded = step + 1;
    }
}

void faultlens_value(const char *name, char kind, double real, long whole) {
    unsigned at = record->values;
    if (!kind || record->current.step == NOWHERE || at >= MAX_STEPS) return;
    strncpy(record->value[at].name, name ? name : "", LONGEST_NAME);
    record->value[at].step = record->current.step;
    record->value[at].kind = kind;
    record->value[at].real = real;
    record->value[at].whole = whole;
    record->values = at + 1;
}

int faultlens_decided(int truth) {
    if (record->current.site != NOWHERE) record->hits[record->current.site].taken += (unsigned)truth;
    faultlens_value(NULL, 'b', 0, truth);
    return truth;
}

/* A turn of a loop that shows no condition. */
void faultlens_turn(unsigned site) {
    faultlens_at(site, 0);
    if (site < MAX_SITES) record->hits[site].taken++;
}

unsigned faultlens_enter(unsigned site) {
    unsigned depth = record->depth;
    record->callers[depth % MAX_DEPTH] = record->current;
    record->depth = depth + 1;
    faultlens_at(site, 0);
#ifndef FAULTLENS_PROJECT
    /* Probed frames get a larger stack, in which an oversized array would go unnoticed. A project may have
       threads, whose stacks lie as far down. */
    if (depth < SHALLOW && (unsigned long)(stack_top - (char *)__builtin_frame_address(0)) - PLAIN_STACK < 1UL << 30) {
        fault("stack_overflow", (int)site,
              "stack overflow: the arrays of {it} need more than the 8 MB of stack that there are");
        die_of(SIGSEGV);
    }
#endif
    return depth;
}

void faultlens_leave(unsigned *depth) {
    note_output();
    record->depth = *depth;
    may_have_printed = 1;
    /* The stack of a finished run shows where `main` ended. */
    if (*depth > 0) record->current = record->callers[*depth % MAX_DEPTH];
}

void faultlens_unset(unsigned place) {
    fault("unset", (int)place, "{it} is read before it has been given a value");
}

long faultlens_index(unsigned place, long length, long index) {
    if (length < 0 || (index >= 0 && index < length)) return index;
    last_stray_site = record->current.site;
    if (length == 0)
        fault("out_of_range", (int)place, "{it} uses index %ld, but {variable} has no elements", index);
    else
        fault("out_of_range", (int)place, "{it} uses index %ld, but the indexes of {variable} go from 0 to %ld",
              index, length - 1);
    return index;
}
