/* Chipmunk2D as an engine of physlab: what the adapter's files share. docs/c-interface.md says how to build it. */

#ifndef ADAPTER_H
#define ADAPTER_H

#include <chipmunk/chipmunk.h>

#include "physlab.h"

#pragma GCC visibility push(hidden)

/* Chipmunk names things by pointer, and the lab by slot and generation. */
typedef struct {
    struct Slot {
        void *item; /* Null while the slot is free. */
        uint32_t generation, next_free;
    } *slots;
    uint32_t count, capacity, living, first_free;
} Table;

/* Returns false if there is no memory. */
bool table_insert(Table *table, void *item, physlab_handle *handle);
void table_remove(Table *table, physlab_handle handle);
/* Null if the item was removed. */
void *table_get(const Table *table, physlab_handle handle);

/* A cpBody's user data. */
typedef struct {
    cpBody *body;
    physlab_handle handle;
    cpFloat gravity_scale;
    cpFloat linear_decay, angular_decay; /* What damping leaves of a velocity in one step. */
} Body;

typedef struct {
    uint32_t kind;
    physlab_handle a, b;
    float speed; /* At which they were closing, if they begin to touch. */
} Event;

struct physlab_world {
    cpSpace *space;
    physlab_settings settings;
    Table bodies, joints;
    /* The first `last_step_events` are the last step's. Removals since then have added the rest. */
    Event *events;
    size_t event_count, event_capacity, last_step_events;
    bool out_of_memory;
};

/* A shape's collision type. */
enum { TWO_SIDED, ONE_SIDED };

/* A new shape with its geometry only. `body` may be null. */
cpShape *make_shape(cpBody *body, const physlab_shape *def);
/* Turns on the callbacks that give events, bounces, running surfaces and one-sided links. */
void use_callbacks(physlab_world *world);
void remove_joints_of(physlab_world *world, cpBody *body);
void free_joints(physlab_world *world);
void free_bodies(physlab_world *world);

#pragma GCC visibility pop

static inline cpVect to_cp(physlab_vec2 v) { return cpv(v.x, v.y); }
static inline physlab_vec2 from_cp(cpVect v) { return (physlab_vec2){(float)v.x, (float)v.y}; }
static inline cpFloat angle_of(physlab_rotation rotation) { return atan2(rotation.sin, rotation.cos); }
static inline physlab_result no_memory(void) { return physlab_status(PHYSLAB_OUT_OF_MEMORY, NULL); }
static inline bool is_dynamic(cpBody *body) { return cpBodyGetType(body) == CP_BODY_TYPE_DYNAMIC; }
static inline bool is_static(cpBody *body) { return cpBodyGetType(body) == CP_BODY_TYPE_STATIC; }

static inline physlab_handle handle_of(const cpShape *shape) {
    return ((const Body *)cpBodyGetUserData(cpShapeGetBody(shape)))->handle;
}

/* Whether `direction`, in the world, points to the side from which the shape is solid. */
static inline bool is_solid_towards(const cpShape *shape, cpVect direction) {
    if (cpShapeGetCollisionType(shape) != ONE_SIDED) return true;
    cpVect along = cpvsub(cpSegmentShapeGetB(shape), cpSegmentShapeGetA(shape));
    return cpvcross(cpvrotate(cpBodyGetRotation(cpShapeGetBody(shape)), along), direction) > 0;
}

#endif
