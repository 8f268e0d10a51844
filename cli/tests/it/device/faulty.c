/* The starter, whose step goes wrong in the way that the scenario's sideways gravity picks. */

#include <assert.h>
#include <stdio.h>

#define physlab_step starter_step
#include "mine.c"
#undef physlab_step

void *volatile block;

static int descend(int depth) {
    int frame[16] = {depth};
    block = frame;
    return depth < 1000000 ? descend(depth + 1) + frame[0] : 0;
}

/* It leaves the end of the stack itself untouched. */
__attribute__((noinline)) static int leap(void) {
    volatile char frame[20000];
    return frame[0] = 1, frame[0];
}

physlab_result physlab_step(physlab_world *world) {
    int fault = (int)world->settings.gravity.x;
    printf("%d\n", __builtin_popcountll((unsigned long long)rand() * rand()));
    if (fault == 1) __builtin_trap();
    if (fault == 2) abort();
    if (fault == 3) exit(0);
    assert(fault != 4);
    if (fault == 5) descend(0);
    while (fault == 6) block = malloc(100000);
    while (fault == 7) block = NULL;
    if (fault == 8) return physlab_status(PHYSLAB_FAILED, COMPLAINT);
    if (fault == 10) leap();
    return starter_step(world);
}
