/* What C needs on a chip without a system: a heap, an end, streams that lead nowhere, and atomics.
 * FUNCTIONS(X) comes before this text, and lists the functions of physlab.h. */

#include <picolibc.h>
#include <picotls.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *physlab_lab_alloc(size_t size, size_t alignment);
void physlab_lab_free(void *block, size_t size, size_t alignment);
_Noreturn void physlab_lab_give_up(const char *words);

/* Weak, so that an engine may bring its own. */
#define DEFAULT __attribute__((weak))

/* ---- The heap is the lab's, which counts it. A block's header lies just before it. ---- */

typedef struct { size_t size, alignment; } Header;

static size_t held_bytes, peak_bytes;

DEFAULT void *aligned_alloc(size_t alignment, size_t size) {
    if (alignment & (alignment - 1)) return NULL;
    if (alignment < sizeof(Header)) alignment = sizeof(Header);
    size_t whole = size > SIZE_MAX - alignment ? SIZE_MAX : size + alignment;
    char *block = (char *)physlab_lab_alloc(whole, alignment) + alignment;
    ((Header *)block)[-1] = (Header){size, alignment};
    held_bytes += whole;
    if (held_bytes > peak_bytes) peak_bytes = held_bytes;
    return block;
}

DEFAULT void free(void *block) {
    if (!block) return;
    Header header = ((Header *)block)[-1];
    size_t whole = header.size + header.alignment;
    /* A freed block's header is overwritten with the heap's own notes. */
    if (header.alignment < sizeof(Header) || header.alignment & (header.alignment - 1) || whole > held_bytes)
        physlab_lab_give_up("the engine freed what `malloc` had not given it, or wrote outside a block");
    ((volatile Header *)block)[-1].alignment = 0;
    held_bytes -= whole;
    physlab_lab_free((char *)block - header.alignment, whole, header.alignment);
}

DEFAULT void *malloc(size_t size) { return aligned_alloc(1, size); }
DEFAULT void *memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }

DEFAULT int posix_memalign(void **block, size_t alignment, size_t size) {
    enum { INVALID = 22 };
    return (*block = aligned_alloc(alignment, size)) ? 0 : INVALID;
}

DEFAULT void *calloc(size_t count, size_t size) {
    if (__builtin_mul_overflow(count, size, &size)) size = SIZE_MAX;
    return memset(malloc(size), 0, size);
}

DEFAULT void *realloc(void *old, size_t size) {
    if (!old) return malloc(size);
    size_t held = ((Header *)old)[-1].size;
    if (size <= held) return old;
    void *block = memcpy(malloc(size), old, held);
    free(old);
    return block;
}

/* ---- Ends ---- */

DEFAULT void abort(void) { physlab_lab_give_up("the engine called `abort`"); }
DEFAULT void exit(int status) { (void)status, physlab_lab_give_up("the engine called `exit`"); }
DEFAULT void _exit(int status) { exit(status); }

DEFAULT void __assert_func(const char *file, int line, const char *function, const char *condition) {
    (void)file, (void)line;
    const char *parts[] = {"the engine's assertion `", condition, "` failed in `", function ? function : "?", "`"};
    char words[200];
    size_t length = 0;
    for (size_t part = 0; part < sizeof parts / sizeof *parts; part++)
        for (const char *letter = parts[part]; *letter && length < sizeof words - 1; letter++) words[length++] = *letter;
    words[length] = 0;
    physlab_lab_give_up(words);
}

/* ---- Streams ---- */

static int discard(char letter, FILE *stream) { return (void)stream, (unsigned char)letter; }
static FILE nowhere = FDEV_SETUP_STREAM(discard, NULL, NULL, _FDEV_SETUP_WRITE);
DEFAULT FILE *const stdin = &nowhere, *const stdout = &nowhere, *const stderr = &nowhere;

/* ---- Atomics that a core lacks. There is one thread, and no interrupt handler calls the engine. ---- */

#define ATOMIC(result, name, bytes, parameters, ...)                                 \
    DEFAULT result name##_##bytes parameters __asm__("__atomic_" #name "_" #bytes); \
    result name##_##bytes parameters { __VA_ARGS__; }
#define CHANGE(T, name, bytes, value) ATOMIC(T, name, bytes, (T *at, T by), T old = *at; *at = value; return old)
#define ATOMICS(T, bytes)                                \
    ATOMIC(T, load, bytes, (T *at), return *at)          \
    ATOMIC(void, store, bytes, (T *at, T by), *at = by)  \
    CHANGE(T, exchange, bytes, by)                       \
    CHANGE(T, fetch_add, bytes, old + by)                \
    CHANGE(T, fetch_sub, bytes, old - by)                \
    CHANGE(T, fetch_and, bytes, old & by)                \
    CHANGE(T, fetch_or, bytes, old | by)                 \
    CHANGE(T, fetch_xor, bytes, old ^ by)                \
    ATOMIC(bool, compare_exchange, bytes, (T *at, T *old, T by), \
           bool same = *at == *old; if (same) *at = by; else *old = *at; return same)

ATOMICS(uint8_t, 1)
ATOMICS(uint16_t, 2)
ATOMICS(uint32_t, 4)
ATOMICS(uint64_t, 8)

/* ---- What the lab calls ---- */

/* The linker script defines these. The last two are sizes. */
extern void (*const physlab_lab_first_constructor[])(void), (*const physlab_lab_last_constructor[])(void);
extern const char physlab_lab_tls[], physlab_lab_tls_filled[], physlab_lab_tls_zeroed[];

void physlab_start(void) {
    /* The C library keeps `errno` and the state of `rand` for each thread. */
    size_t filled = (size_t)physlab_lab_tls_filled, zeroed = (size_t)physlab_lab_tls_zeroed;
    if (filled + zeroed > 0) _set_tls(memcpy(calloc(1, filled + sizeof(Header) + zeroed), physlab_lab_tls, filled));
    for (void (*const *construct)(void) = physlab_lab_first_constructor; construct != physlab_lab_last_constructor; construct++)
        (*construct)();
}

static size_t counted_memory(const void *world) { return (void)world, peak_bytes; }

#define DECLARE(name) DEFAULT void name(void);
FUNCTIONS(DECLARE)

/* By its place in FUNCTIONS; null if the engine lacks it. Its memory is counted for it if it does not tell. */
void *physlab_function(size_t index) {
#define ADDRESS(name) name,
    static void (*const functions[])(void) = {FUNCTIONS(ADDRESS)};
    return index == MEMORY_FUNCTION && !functions[index] ? (void *)counted_memory : (void *)functions[index];
}
