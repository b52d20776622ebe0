/* Takes the place of the sanitizers' own reports, which are slow, and which end the run. */

struct checked_operation {
    const char *file;
    unsigned line, column;
    const struct {
        unsigned short kind, size;
    } *type;
};

static void overflow(void *data, long left, const char *sign, long right) {
    unsigned bits = 1u << (((struct checked_operation *)data)->type->size >> 1);
    if (bits == 32)
        fault("overflow", record->current.site, "{it} overflows: %d %s %d does not fit an `int`", (int)left, sign,
              (int)right);
    else if (bits == 64)
        fault("overflow", record->current.site, "{it} overflows: %ld %s %ld does not fit a `long long`", left,
              sign, right);
}

static void stray_access(void) {
    if (record->current.site != last_stray_site)
        fault("out_of_range", record->current.site, "{it} reaches outside its array, or into freed memory");
}

#ifdef __cplusplus
extern "C" {
#endif

void __ubsan_handle_add_overflow(void *data, void *a, void *b) { overflow(data, (long)a, "+", (long)b); }
void __ubsan_handle_sub_overflow(void *data, void *a, void *b) { overflow(data, (long)a, "-", (long)b); }
void __ubsan_handle_mul_overflow(void *data, void *a, void *b) { overflow(data, (long)a, "*", (long)b); }
void __ubsan_handle_negate_overflow(void *data, void *a) { overflow(data, 0, "-", (long)a); }
void __ubsan_handle_divrem_overflow(void *data, void *a, void *b) { overflow(data, (long)a, "/", (long)b); }

#define REPORTS(size) \
    void __asan_report_load##size##_noabort(void *address) { (void)address, stray_access(); } \
    void __asan_report_store##size##_noabort(void *address) { (void)address, stray_access(); }
REPORTS(1) REPORTS(2) REPORTS(4) REPORTS(8) REPORTS(16)

const char *__asan_get_report_description(void) __attribute__((weak));

/* For what a library function does. */
void __asan_on_error(void) {
    const char *what = __asan_get_report_description();
    if (strcmp(what, "double-free") && strcmp(what, "bad-free")) {
        stray_access();
        return;
    }
    fault("bad_pointer", record->current.site, "{it} frees memory that was not allocated, or was freed already");
    die_of(SIGABRT);
}

const char *__asan_default_options(void) {
    return "halt_on_error=0:detect_leaks=0:symbolize=0:handle_segv=0:handle_sigfpe=0:handle_sigbus=0:"
           "max_malloc_fill_size=0:allocator_may_return_null=1:detect_stack_use_after_return=0:"
           "quarantine_size_mb=8:malloc_context_size=0:print_legend=0:print_summary=0";
}

#ifdef __cplusplus
}
#endif
