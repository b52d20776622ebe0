/* The server of a project: `launcher PROGRAM NAME WORD...` starts that afresh for each request, with the
   request's words added. */
#include "system.h"

static unsigned faultlens_edit;

#include "record.h"
#include "serving.h"

enum { SPARE_SECONDS = 2 };

static void on_alarm(int number) { (void)number; }

static void start(int count, char **arguments) {
    char **all = calloc((size_t)(count + word_count), sizeof *all);
    int descriptor;
    if (!all) _exit(127);
    memcpy(all, arguments + 2, (size_t)(count - 2) * sizeof *all);
    memcpy(all + count - 2, words + 1, (size_t)word_count * sizeof *all);
    for (descriptor = REQUESTS; descriptor <= TRACE; descriptor++) close(descriptor);
    execv(arguments[1], all);
    _exit(127);
}

int main(int count, char **arguments) {
    FILE *requests = fdopen(REQUESTS, "r"), *replies = fdopen(REPLIES, "w"), *trace = fdopen(TRACE, "w");
    int file = memfd_create("record", MFD_CLOEXEC), child, status;
    struct sigaction waking = {.sa_handler = on_alarm};
    struct shared *shared;
    char path[64];
    if (count < 3 || !requests || !replies || !trace || ftruncate(file, sizeof *shared)) return 1;
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED) return 1;
    record = &shared->record;
    /* By name, since scripts close descriptors that they do not know. */
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), file);
    setenv(SHARED_VARIABLE, path, 1);
    sigaction(SIGALRM, &waking, NULL);
    greet(replies);
    while (take_request(requests)) {
        int is_late;
        clear_record();
        shared->request = request;
        shared->edit = faultlens_edit;
        if ((child = fork()) == 0) start(count, arguments);
        if (child < 0) break;
        alarm((unsigned)(request.milliseconds / 1000) + SPARE_SECONDS);
        is_late = waitpid(child, &status, 0) < 0;
        alarm(0);
        if (is_late) record->reached = TIME_LIMIT;
        if (record->sites) send_trace(trace);
        /* Only the end of this server ends all that a late run has started. */
        send_reply(replies, status, is_late ? " last" : "");
    }
    return 1;
}
