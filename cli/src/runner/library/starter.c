/* An engine for physlab to start from: bodies that fly freely and meet nothing.
 * physlab.h says what each function must do. Put calls to your own engine in their place. */

#include <math.h>
#include <stdlib.h>

#include "physlab.h"

typedef struct {
    physlab_body def; /* Its `shapes` are gone once physlab_insert returns. */
    physlab_vec2 center, force;
    float angle, torque;
    uint32_t generation, next_free;
    bool alive;
} Body;

struct physlab_world {
    physlab_settings settings;
    Body *bodies;
    uint32_t slots, capacity, living, first_free;
};

uint32_t physlab_version(void) { return PHYSLAB_VERSION; }

void physlab_describe(physlab_engine *engine) {
    engine->name = "mine";
    engine->features = PHYSLAB_GRAVITY_SCALE | PHYSLAB_MASS_PROPERTIES;
}

physlab_result physlab_create(const physlab_settings *settings, physlab_world **world) {
    if (settings->threads > 1) return physlab_unsupported("it has no threads");
    *world = calloc(1, sizeof **world);
    if (!*world) return physlab_status(PHYSLAB_OUT_OF_MEMORY, NULL);
    (*world)->settings = *settings;
    return physlab_ok();
}

void physlab_destroy(physlab_world *world) {
    free(world->bodies);
    free(world);
}

size_t physlab_memory(const physlab_world *world) { return sizeof *world + world->capacity * sizeof(Body); }

/* From the body's origin to its centre of mass, in the world. */
static physlab_vec2 center_offset(const Body *body) {
    physlab_vec2 local = body->def.center;
    float c = cosf(body->angle), s = sinf(body->angle);
    return (physlab_vec2){c * local.x - s * local.y, s * local.x + c * local.y};
}

static void set_pose(Body *body, physlab_vec2 position, physlab_rotation rotation) {
    body->angle = atan2f(rotation.sin, rotation.cos);
    physlab_vec2 offset = center_offset(body);
    body->center = (physlab_vec2){position.x + offset.x, position.y + offset.y};
}

physlab_result physlab_insert(physlab_world *world, const physlab_body *def, physlab_handle *handle) {
    if (world->settings.collisions && world->living > 0) return physlab_unsupported("it has no collisions");
    if (world->living == world->capacity) {
        uint32_t capacity = 2 * world->capacity + 16;
        Body *bodies = realloc(world->bodies, capacity * sizeof(Body));
        if (!bodies) return physlab_status(PHYSLAB_OUT_OF_MEMORY, NULL);
        world->bodies = bodies;
        world->capacity = capacity;
    }
    uint32_t slot = world->slots, generation = 0;
    if (world->living < world->slots) {
        slot = world->first_free;
        generation = world->bodies[slot].generation + 1;
        world->first_free = world->bodies[slot].next_free;
    } else {
        world->slots++;
    }
    world->bodies[slot] = (Body){.def = *def, .generation = generation, .alive = true};
    set_pose(&world->bodies[slot], def->position, def->rotation);
    world->living++;
    *handle = (physlab_handle)slot << 32 | generation;
    return physlab_ok();
}

physlab_result physlab_remove(physlab_world *world, physlab_handle handle) {
    Body *body = &world->bodies[handle >> 32];
    body->alive = false;
    body->next_free = world->first_free;
    world->first_free = (uint32_t)(handle >> 32);
    world->living--;
    return physlab_ok();
}

physlab_result physlab_apply(physlab_world *world, physlab_handle handle, const physlab_change *change) {
    Body *body = &world->bodies[handle >> 32];
    physlab_body *def = &body->def;
    bool dynamic = def->kind == PHYSLAB_DYNAMIC;
    switch (change->kind) {
    case PHYSLAB_APPLY_FORCE:
        body->force.x += change->vector.x;
        body->force.y += change->vector.y;
        body->torque += change->scalar;
        break;
    case PHYSLAB_APPLY_IMPULSE:
        if (!dynamic) break;
        def->velocity.x += change->vector.x / def->mass;
        def->velocity.y += change->vector.y / def->mass;
        def->spin += change->scalar / def->inertia;
        break;
    case PHYSLAB_SET_POSE: set_pose(body, change->vector, change->rotation); break;
    case PHYSLAB_SET_VELOCITY: if (def->kind != PHYSLAB_STATIC) def->velocity = change->vector; break;
    case PHYSLAB_SET_SPIN: if (def->kind != PHYSLAB_STATIC) def->spin = change->scalar; break;
    case PHYSLAB_SET_MASS:
        if (!dynamic) break;
        def->inertia *= change->scalar / def->mass;
        def->mass = change->scalar;
        break;
    default: return physlab_unsupported("it has no filters");
    }
    return physlab_ok();
}

static void integrate(Body *body, physlab_vec2 gravity, float h) {
    physlab_body *def = &body->def;
    if (def->kind == PHYSLAB_DYNAMIC) {
        float drag = 1 + h * def->linear_damping;
        def->velocity.x = def->velocity.x / drag + h * (def->gravity_scale * gravity.x + body->force.x / def->mass);
        def->velocity.y = def->velocity.y / drag + h * (def->gravity_scale * gravity.y + body->force.y / def->mass);
        def->spin = def->spin / (1 + h * def->angular_damping) + h * body->torque / def->inertia;
    }
    body->center.x += h * def->velocity.x;
    body->center.y += h * def->velocity.y;
    body->angle += h * def->spin;
}

physlab_result physlab_step(physlab_world *world) {
    uint32_t substeps = world->settings.substeps;
    float h = 1 / (world->settings.hz * (float)substeps);
    for (uint32_t slot = 0; slot < world->slots; slot++) {
        Body *body = &world->bodies[slot];
        if (!body->alive || body->def.kind == PHYSLAB_STATIC) continue;
        for (uint32_t substep = 0; substep < substeps; substep++) integrate(body, world->settings.gravity, h);
        body->force = (physlab_vec2){0, 0};
        body->torque = 0;
    }
    return physlab_ok();
}

bool physlab_read(const physlab_world *world, physlab_handle handle, physlab_motion *motion) {
    const Body *body = &world->bodies[handle >> 32];
    if (!body->alive || body->generation != (uint32_t)handle) return false;
    physlab_vec2 offset = center_offset(body);
    *motion = (physlab_motion){
        .position = {body->center.x - offset.x, body->center.y - offset.y},
        .rotation = {cosf(body->angle), sinf(body->angle)},
        .center = body->center,
        .velocity = body->def.velocity,
        .spin = body->def.spin,
        .mass = body->def.mass,
        .inertia = body->def.inertia,
        .awake = body->def.kind != PHYSLAB_STATIC,
    };
    return true;
}

/* Nothing touches here, so there is nothing to visit. */
void physlab_events(const physlab_world *world, physlab_event_visitor *visit, void *context) {
    (void)world, (void)visit, (void)context;
}

void physlab_contacts(const physlab_world *world, physlab_contact_visitor *visit, void *context) {
    (void)world, (void)visit, (void)context;
}
