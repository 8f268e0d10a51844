/* Makes, changes and reads bodies. */

#include "adapter.h"

#include <chipmunk/chipmunk_structs.h>

cpShape *make_shape(cpBody *body, const physlab_shape *def) {
    cpVect points[8] = {{0, 0}};
    for (uint32_t i = 0; i < def->count; i++) points[i] = to_cp(def->points[i]);
    if (def->kind == PHYSLAB_CIRCLE) return cpCircleShapeNew(body, def->radius, points[0]);
    if (def->kind == PHYSLAB_POLYGON) return cpPolyShapeNewRaw(body, (int)def->count, points, def->radius);
    cpShape *segment = cpSegmentShapeNew(body, points[0], points[1], def->radius);
    if (def->in_chain) cpSegmentShapeSetNeighbors(segment, to_cp(def->before), to_cp(def->after));
    return segment;
}

static void add_shape(physlab_world *world, cpBody *body, const physlab_shape *def, int32_t group) {
    cpShape *shape = make_shape(body, def);
    /* Chipmunk multiplies the two frictions, so their roots give the geometric mean. */
    cpShapeSetFriction(shape, sqrt(def->friction));
    cpShapeSetElasticity(shape, def->restitution);
    cpShapeSetSensor(shape, def->sensor);
    cpShapeSetFilter(shape, cpShapeFilterNew((uint32_t)group, def->layer, def->mask));
    cpShapeSetCollisionType(shape, def->one_sided ? ONE_SIDED : TWO_SIDED);
    /* Chipmunk's surface velocity is fixed in the world, so a callback turns it along each contact. */
    cpShapeSetSurfaceVelocity(shape, cpv(def->surface_speed, 0));
    if (def->one_sided || def->restitution > 0 || def->surface_speed != 0) use_callbacks(world);
    cpSpaceAddShape(world->space, shape);
}

/* Chipmunk's own gravity and damping are the same for every body. */
static void update_velocity(cpBody *body, cpVect gravity, cpFloat damping, cpFloat dt) {
    (void)damping;
    const Body *own = cpBodyGetUserData(body);
    /* Written directly, since the setters would keep the body from ever sleeping. */
    body->v = cpvmult(body->v, own->linear_decay);
    body->w *= own->angular_decay;
    cpBodyUpdateVelocity(body, cpvmult(gravity, own->gravity_scale), 1, dt);
}

static cpFloat decay(const physlab_settings *settings, float damping) {
    return damping == 0 ? 1 : pow(1 + damping / ((cpFloat)settings->hz * settings->substeps), -(cpFloat)settings->substeps);
}

static void set_pose(cpBody *body, physlab_vec2 position, cpFloat angle) {
    /* In this order, since a body turns about its centre of mass. */
    cpBodySetAngle(body, angle);
    cpBodySetPosition(body, to_cp(position));
}

physlab_result physlab_insert(physlab_world *world, const physlab_body *def, physlab_handle *handle) {
    if (def->collision_group > 0) return physlab_unsupported("its groups can only keep bodies apart");
    Body *own = malloc(sizeof *own);
    if (!own || !table_insert(&world->bodies, own, handle)) {
        free(own);
        return no_memory();
    }
    bool dynamic = def->kind == PHYSLAB_DYNAMIC;
    cpBody *body = dynamic                          ? cpBodyNew(def->mass, def->fixed_rotation ? INFINITY : def->inertia)
                   : def->kind == PHYSLAB_KINEMATIC ? cpBodyNewKinematic()
                                                    : cpBodyNewStatic();
    const physlab_settings *settings = &world->settings;
    *own = (Body){body, *handle, def->gravity_scale, decay(settings, def->linear_damping), decay(settings, def->angular_damping)};
    cpBodySetUserData(body, own);
    cpBodySetCenterOfGravity(body, to_cp(def->center));
    set_pose(body, def->position, angle_of(def->rotation));
    if (def->kind != PHYSLAB_STATIC) {
        cpBodySetVelocity(body, to_cp(def->velocity));
        cpBodySetAngularVelocity(body, def->fixed_rotation ? 0 : def->spin);
    }
    if (dynamic && (def->gravity_scale != 1 || def->linear_damping != 0 || def->angular_damping != 0)) {
        cpBodySetVelocityUpdateFunc(body, update_velocity);
    }
    cpSpaceAddBody(world->space, body);
    for (const physlab_shape *shape = def->shapes; shape && settings->collisions; shape = shape->next) {
        add_shape(world, body, shape, def->collision_group);
    }
    if (dynamic && def->asleep && settings->sleep) cpBodySleep(body);
    return physlab_ok();
}

static void remove_shape(cpBody *body, cpShape *shape, void *space) {
    (void)body;
    cpSpaceRemoveShape(space, shape);
    cpShapeFree(shape);
}

physlab_result physlab_remove(physlab_world *world, physlab_handle handle) {
    Body *own = table_get(&world->bodies, handle);
    remove_joints_of(world, own->body);
    cpBodyEachShape(own->body, remove_shape, world->space);
    cpSpaceRemoveBody(world->space, own->body);
    cpBodyFree(own->body);
    table_remove(&world->bodies, handle);
    free(own);
    return physlab_ok();
}

static void free_shape(cpBody *body, cpShape *shape, void *unused) {
    (void)body, (void)unused;
    cpShapeFree(shape);
}

void free_bodies(physlab_world *world) {
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        Body *own = world->bodies.slots[i].item;
        if (!own) continue;
        cpBodyEachShape(own->body, free_shape, NULL);
        cpBodyFree(own->body);
        free(own);
    }
    free(world->bodies.slots);
}

static void change_filter(cpBody *body, cpShape *shape, void *data) {
    (void)body;
    const physlab_change *change = data;
    cpShapeFilter filter = cpShapeGetFilter(shape);
    *(change->kind == PHYSLAB_SET_LAYER ? &filter.categories : &filter.mask) = change->bits;
    cpShapeSetFilter(shape, filter);
}

physlab_result physlab_apply(physlab_world *world, physlab_handle handle, const physlab_change *change) {
    cpBody *body = ((Body *)table_get(&world->bodies, handle))->body;
    cpVect vector = to_cp(change->vector);
    bool dynamic = is_dynamic(body), moves = !is_static(body);
    if (!moves) cpBodyActivateStatic(body, NULL);
    switch (change->kind) {
    case PHYSLAB_APPLY_FORCE:
        if (!dynamic) break;
        cpBodySetForce(body, cpvadd(cpBodyGetForce(body), vector));
        cpBodySetTorque(body, cpBodyGetTorque(body) + change->scalar);
        break;
    case PHYSLAB_APPLY_IMPULSE:
        if (!dynamic) break;
        cpBodySetVelocity(body, cpvadd(cpBodyGetVelocity(body), cpvmult(vector, 1 / cpBodyGetMass(body))));
        cpBodySetAngularVelocity(body, cpBodyGetAngularVelocity(body) + change->scalar / cpBodyGetMoment(body));
        break;
    case PHYSLAB_SET_POSE: {
        /* Its joints count whole turns, so the angle changes by as little as it can. */
        cpFloat angle = cpBodyGetAngle(body);
        set_pose(body, change->vector, angle + remainder(angle_of(change->rotation) - angle, 2 * CP_PI));
        cpSpaceReindexShapesForBody(world->space, body);
        break;
    }
    case PHYSLAB_SET_VELOCITY:
        if (moves) cpBodySetVelocity(body, vector);
        break;
    case PHYSLAB_SET_SPIN:
        if (moves && !(dynamic && isinf(cpBodyGetMoment(body)))) cpBodySetAngularVelocity(body, change->scalar);
        break;
    case PHYSLAB_SET_MASS:
        if (!dynamic) break;
        cpBodySetMoment(body, cpBodyGetMoment(body) * change->scalar / cpBodyGetMass(body));
        cpBodySetMass(body, change->scalar);
        break;
    case PHYSLAB_SET_LAYER:
    case PHYSLAB_SET_MASK:
        cpBodyEachShape(body, change_filter, (void *)change);
        break;
    default:
        return physlab_unsupported("its adapter does not know this change");
    }
    return physlab_ok();
}

bool physlab_read(const physlab_world *world, physlab_handle handle, physlab_motion *motion) {
    const Body *own = table_get(&world->bodies, handle);
    if (!own) return false;
    cpBody *body = own->body;
    cpVect rotation = cpBodyGetRotation(body);
    motion->position = from_cp(cpBodyGetPosition(body));
    motion->rotation = (physlab_rotation){(float)rotation.x, (float)rotation.y};
    motion->center = from_cp(cpBodyLocalToWorld(body, cpBodyGetCenterOfGravity(body)));
    motion->velocity = from_cp(cpBodyGetVelocity(body));
    motion->spin = (float)cpBodyGetAngularVelocity(body);
    motion->awake = !is_static(body) && !cpBodyIsSleeping(body);
    if (is_dynamic(body)) {
        motion->mass = (float)cpBodyGetMass(body);
        motion->inertia = isinf(cpBodyGetMoment(body)) ? 0 : (float)cpBodyGetMoment(body);
    }
    return true;
}
