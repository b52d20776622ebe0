/* Waits before `main`, and forks a run for each request. Compiles as C and as C++.
   It avoids `read`, `write`, `getline` and other names that programs take for their own. */
#include "system.h"

#include "probes.h"
#include "record.h"

#include "running.h"
#include "sanitizers.h"
#include "serving.h"

/* Returns only in a run, before the program's own constructors. */
__attribute__((constructor(101))) static void serve(void) {
    FILE *requests = fdopen(REQUESTS, "r"), *replies = fdopen(REPLIES, "w"), *trace = fdopen(TRACE, "w");
    int child, status, descriptor;
    record = (struct record *)mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!requests || !replies || !trace || record == MAP_FAILED) _exit(1);
    install_handlers();
    greet(replies);
    while (take_request(requests)) {
        clear_record();
        if ((child = fork()) == 0) {
            for (descriptor = REQUESTS; descriptor <= TRACE; descriptor++) syscall(SYS_close, descriptor);
            /* Closing this stream at exit must not look for its descriptor. */
            __fpurge(requests);
            begin_run();
            return;
        }
        if (child < 0 || waitpid(child, &status, 0) < 0) break;
        if (record->sites) send_trace(trace);
        send_reply(replies, status, "");
    }
    _exit(1);
}

#ifdef __cplusplus
extern "C" {
#endif
int __real_main(int count, char **arguments, char **environment);
int __wrap_main(int count, char **arguments, char **environment) {
    (void)count, (void)arguments;
    return (faultlens_main ? faultlens_main : __real_main)(word_count, words, environment);
}
#ifdef __cplusplus
}
#endif
