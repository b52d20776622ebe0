/* Linked into every program and library of a project. It writes to the record of the launcher that is
   above it, however many processes lie between. Compiles as C and as C++. */
#define FAULTLENS_PROJECT
#include "system.h"

#include "probes.h"
#include "record.h"

#include "running.h"
#include "sanitizers.h"

__attribute__((constructor(101))) static void attach(void) {
    const char *path = getenv(SHARED_VARIABLE);
    int file = path ? (int)syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC) : -1;
    /* A program that the build runs has no launcher. */
    int sharing = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    struct shared *shared = (struct shared *)mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, sharing, file, 0);
    if (shared == MAP_FAILED) _exit(1);
    if (file < 0) shared->request.steps = (unsigned long)-1;
    else syscall(SYS_close, file);
    record = &shared->record;
    request = shared->request;
    faultlens_edit = shared->edit;
    record->depth = 0;
    record->current.site = record->current.step = NOWHERE;
    printed = lseek(STDOUT_FILENO, 0, SEEK_CUR);
    install_handlers();
    /* The launcher keeps the time, so these are the program's own. */
    signal(SIGPROF, SIG_DFL);
    signal(SIGALRM, SIG_DFL);
}
