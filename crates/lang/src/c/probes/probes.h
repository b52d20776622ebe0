/* What a probed C or C++ program sees before its own text. Macros avoid `int`, which people redefine. */
#ifndef FAULTLENS_PROBES_H
#define FAULTLENS_PROBES_H

#ifdef __cplusplus
extern "C" {
#endif
extern unsigned faultlens_edit;
extern int (*faultlens_main)(int, char **, char **);
int faultlens_tick(void);
void faultlens_at(unsigned site, int may_print);
int faultlens_decided(int truth);
void faultlens_turn(unsigned site);
unsigned faultlens_enter(unsigned site);
void faultlens_leave(unsigned *depth);
void faultlens_unset(unsigned place);
long faultlens_index(unsigned place, long length, long index);
void faultlens_value(const char *name, char kind, double real, long whole);
#ifdef __cplusplus
}
#endif

#define FAULTLENS_ENTER(site) \
    unsigned faultlens_depth __attribute__((cleanup(faultlens_leave))) = faultlens_enter(site)

#ifdef __cplusplus

#define FAULTLENS_TICK (__builtin_is_constant_evaluated() ? 0 : faultlens_tick())
#define FAULTLENS_VALUE(name, value) faultlens::show(name, value)
#define FAULTLENS_INDEX(place, array, ...) faultlens::checked(place, faultlens::length(array, 0), (__VA_ARGS__))

#define FAULTLENS_COPY(edit) \
    static bool faultlens_chosen = faultlens_edit == edit && (faultlens_main = (decltype(faultlens_main))main)

namespace faultlens {
template <class T> void show(const char *, const T &) {}
inline void show(const char *name, bool value) { faultlens_value(name, 'b', 0, value); }
inline void show(const char *name, char value) { faultlens_value(name, 'c', 0, value); }
inline void show(const char *name, int value) { faultlens_value(name, 'i', 0, value); }
inline void show(const char *name, long value) { faultlens_value(name, 'i', 0, value); }
inline void show(const char *name, long long value) { faultlens_value(name, 'i', 0, value); }
inline void show(const char *name, float value) { faultlens_value(name, 'f', value, 0); }
inline void show(const char *name, double value) { faultlens_value(name, 'f', value, 0); }

struct Unknown {};
struct Length {
    long value;
    /* A string's end may be read. */
    bool is_text;
};
template <class T> auto is_text(const T &text, int) -> decltype(text.c_str(), true) { return true; }
template <class T> bool is_text(const T &, long) { return false; }
template <class T, unsigned long N> Length length(const T (&)[N], int) { return {N, false}; }
/* Sequences have a front; maps do not. */
template <class T> auto length(const T &items, int) -> decltype((void)items.front(), Length()) {
    return {(long)items.size(), is_text(items, 0)};
}
template <class T> Unknown length(const T &, long) { return {}; }

inline long checked(unsigned place, Length length, long index) {
    return length.is_text && index == length.value ? index : faultlens_index(place, length.value, index);
}
template <class Key> Key checked(unsigned, Unknown, Key key) { return key; }
}

#else

#define FAULTLENS_TICK faultlens_tick()
#define FAULTLENS_NUMBER(value) \
    _Generic((value), char: (value), signed: (value), long: (value), long long: (value), \
             float: (value), double: (value), default: 0)
#define FAULTLENS_VALUE(name, value) \
    faultlens_value(name, \
                    _Generic((value), char: 'c', signed: 'i', long: 'i', long long: 'i', float: 'f', \
                             double: 'f', default: 0), \
                    FAULTLENS_NUMBER(value), FAULTLENS_NUMBER(value))
#define FAULTLENS_LENGTH(array) \
    (__builtin_types_compatible_p(__typeof__(array), __typeof__(&(array)[0])) \
         ? -1L : (long)(sizeof(array) / sizeof((array)[0])))
#define FAULTLENS_INDEX(place, array, ...) faultlens_index(place, FAULTLENS_LENGTH(array), (__VA_ARGS__))

#endif

/* These stand in for keywords, and are as long, so that nothing else moves. */
#define _Fo(...) for (__VA_ARGS__) if (FAULTLENS_TICK) ; else
#define _Whil(...) while (FAULTLENS_TICK, (__VA_ARGS__))
#define _Got if (FAULTLENS_TICK) ; else goto

#endif
