/* Describes the engine, and makes and steps its worlds. */

#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "adapter.h"

uint32_t physlab_version(void) { return PHYSLAB_VERSION; }

/* A Chipmunk with assertions, such as Debian's, prints a banner with its first space. That must not
 * reach standard output, which holds the lab's results, so a first space is made here. */
static bool prints_debug_banner(void) {
    FILE *capture = tmpfile();
    if (!capture) return false;
    fflush(stdout);
    int output = dup(STDOUT_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    cpSpaceFree(cpSpaceNew());
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    close(output);
    bool printed = lseek(fileno(capture), 0, SEEK_END) > 0;
    fclose(capture);
    return printed;
}

void physlab_describe(physlab_engine *engine) {
    if (prints_debug_banner()) {
        engine->warning = "Chipmunk2D was built with its assertions on, so it is slower than it can be; "
                          "link one that was built with -O3 -DNDEBUG";
    }
    engine->name = "chipmunk";
    engine->simd = "scalar";
    engine->features = PHYSLAB_ROUNDED_SHAPES | PHYSLAB_COMPOUND_BODIES | PHYSLAB_CHAINS | PHYSLAB_MASS_PROPERTIES |
                       PHYSLAB_FIXED_ROTATION | PHYSLAB_GRAVITY_SCALE | PHYSLAB_COLLISION_GROUPS |
                       PHYSLAB_START_ASLEEP | PHYSLAB_CASTS | PHYSLAB_OVERLAPS | PHYSLAB_REVOLUTE_JOINTS |
                       PHYSLAB_PRISMATIC_JOINTS | PHYSLAB_WHEEL_JOINTS | PHYSLAB_DISTANCE_JOINTS |
                       PHYSLAB_ROPE_JOINTS | PHYSLAB_WELD_JOINTS | PHYSLAB_APART_JOINTS |
                       PHYSLAB_SURFACE_SPEED | PHYSLAB_CAST_DETAILS | PHYSLAB_IMPACTS;
}

physlab_result physlab_create(const physlab_settings *settings, physlab_world **made) {
    if (settings->threads > 1) return physlab_unsupported("its adapter uses one thread");
    physlab_world *world = calloc(1, sizeof *world);
    if (!world) return no_memory();
    world->settings = *settings;
    cpSpace *space = world->space = cpSpaceNew();
    cpSpaceSetGravity(space, to_cp(settings->gravity));
    /* Chipmunk has no substeps. It gets as many passes over the constraints as they would make. */
    uint32_t passes = settings->solver == PHYSLAB_SOFT ? 2 * settings->substeps : settings->velocity_iterations;
    cpSpaceSetIterations(space, passes > 0 ? (int)passes : 1);
    /* Its defaults are for pixels. These are what the other engines use, in metres. */
    cpSpaceSetCollisionSlop(space, 0.005);
    if (settings->sleep) {
        cpSpaceSetIdleSpeedThreshold(space, 0.05);
        cpSpaceSetSleepTimeThreshold(space, 0.5);
    }
    if (settings->observed) use_callbacks(world);
    *made = world;
    return physlab_ok();
}

void physlab_destroy(physlab_world *world) {
    /* The space goes first: it wakes its bodies as it does, and then nothing need be removed from it. */
    cpSpaceFree(world->space);
    free_joints(world);
    free_bodies(world);
    free(world->events);
    free(world);
}

physlab_result physlab_step(physlab_world *world) {
    if (world->last_step_events > 0) {
        world->event_count -= world->last_step_events;
        memmove(world->events, world->events + world->last_step_events, world->event_count * sizeof(Event));
    }
    cpSpaceStep(world->space, 1.0 / world->settings.hz);
    world->last_step_events = world->event_count;
    return world->out_of_memory ? no_memory() : physlab_ok();
}
