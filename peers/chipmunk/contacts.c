/* Collision callbacks, and the events and contacts that the lab reads. */

#include "adapter.h"

static cpFloat closing_speed(const cpArbiter *arbiter) {
    CP_ARBITER_GET_BODIES(arbiter, a, b);
    cpFloat fastest = 0;
    for (int i = 0; i < cpArbiterGetCount(arbiter); i++) {
        cpVect point = cpArbiterGetPointA(arbiter, i);
        cpVect relative = cpvsub(cpBodyGetVelocityAtWorldPoint(a, point), cpBodyGetVelocityAtWorldPoint(b, point));
        fastest = cpfmax(fastest, cpvdot(relative, cpArbiterGetNormal(arbiter)));
    }
    return fastest;
}

static void add_event(physlab_world *world, uint32_t kind, const cpShape *a, const cpShape *b, cpFloat speed) {
    if (world->event_count == world->event_capacity) {
        size_t capacity = 2 * world->event_capacity + 64;
        Event *events = realloc(world->events, capacity * sizeof *events);
        if (!events) {
            world->out_of_memory = true;
            return;
        }
        world->events = events;
        world->event_capacity = capacity;
    }
    world->events[world->event_count++] = (Event){kind, handle_of(a), handle_of(b), (float)speed};
}

static void report(physlab_world *world, cpArbiter *arbiter, uint32_t touch, uint32_t sensor) {
    CP_ARBITER_GET_SHAPES(arbiter, a, b);
    cpBody *body_a = cpShapeGetBody(a), *body_b = cpShapeGetBody(b);
    if (cpShapeGetSensor(a)) add_event(world, sensor, a, b, 0);
    if (cpShapeGetSensor(b)) add_event(world, sensor, b, a, 0);
    /* Chipmunk also tells of a kinematic body in a wall. */
    bool pushes = !cpShapeGetSensor(a) && !cpShapeGetSensor(b) && (is_dynamic(body_a) || is_dynamic(body_b));
    if (pushes) add_event(world, touch, a, b, touch == PHYSLAB_TOUCH_BEGIN ? closing_speed(arbiter) : 0);
}

static cpBool begin(cpArbiter *arbiter, cpSpace *space, cpDataPointer data) {
    (void)space;
    physlab_world *world = data;
    CP_ARBITER_GET_SHAPES(arbiter, a, b);
    cpVect normal = cpArbiterGetNormal(arbiter);
    /* What meets a link from behind is ignored until the two part. */
    bool meets = is_solid_towards(a, normal) && is_solid_towards(b, cpvneg(normal));
    bool reported = meets && world->settings.observed;
    cpArbiterSetUserData(arbiter, reported ? world : NULL);
    if (reported) report(world, arbiter, PHYSLAB_TOUCH_BEGIN, PHYSLAB_SENSOR_BEGIN);
    return meets;
}

static void separate(cpArbiter *arbiter, cpSpace *space, cpDataPointer world) {
    (void)space;
    if (cpArbiterGetUserData(arbiter)) report(world, arbiter, PHYSLAB_TOUCH_END, PHYSLAB_SENSOR_END);
    cpArbiterSetUserData(arbiter, NULL);
}

/* Chipmunk would multiply the two restitutions, and bounce at any speed. */
static cpBool pre_solve(cpArbiter *arbiter, cpSpace *space, cpDataPointer data) {
    (void)space;
    const physlab_world *world = data;
    CP_ARBITER_GET_SHAPES(arbiter, a, b);
    cpFloat running = cpShapeGetSurfaceVelocity(a).x + cpShapeGetSurfaceVelocity(b).x;
    cpArbiterSetSurfaceVelocity(arbiter, cpvmult(cpvperp(cpArbiterGetNormal(arbiter)), running));
    cpFloat restitution = cpfmax(cpShapeGetElasticity(a), cpShapeGetElasticity(b));
    if (restitution == 0) return cpTrue;
    cpArbiterSetRestitution(arbiter, closing_speed(arbiter) > world->settings.bounce_threshold ? restitution : 0);
    return cpTrue;
}

void use_callbacks(physlab_world *world) {
    cpCollisionHandler *handler = cpSpaceAddDefaultCollisionHandler(world->space);
    handler->beginFunc = begin;
    handler->preSolveFunc = pre_solve;
    handler->separateFunc = separate;
    handler->userData = world;
}

void physlab_events(const physlab_world *world, physlab_event_visitor *visit, void *context) {
    for (size_t i = 0; i < world->last_step_events; i++) {
        visit(context, world->events[i].kind, world->events[i].a, world->events[i].b);
    }
}

void physlab_impacts(const physlab_world *world, physlab_impact_visitor *visit, void *context) {
    for (size_t i = 0; i < world->last_step_events; i++) {
        const Event *event = &world->events[i];
        if (event->kind == PHYSLAB_TOUCH_BEGIN) visit(context, event->a, event->b, event->speed);
    }
}

typedef struct {
    physlab_contact_visitor *visit;
    void *context;
} Visitor;

static void visit_arbiter(cpBody *body, cpArbiter *arbiter, void *data) {
    (void)body;
    CP_ARBITER_GET_SHAPES(arbiter, a, b);
    /* Both bodies list the arbiter, each with itself first. */
    if (handle_of(a) > handle_of(b)) return;
    cpContactPointSet set = cpArbiterGetContactPointSet(arbiter);
    cpVect impulse = cpArbiterTotalImpulse(arbiter);
    physlab_contact contact = {
        .a = handle_of(a),
        .b = handle_of(b),
        .normal = from_cp(set.normal),
        .friction_impulse = (float)cpvcross(set.normal, impulse),
        .count = (uint32_t)set.count,
    };
    for (int i = 0; i < set.count; i++) {
        contact.points[i].position = from_cp(cpvlerp(set.points[i].pointA, set.points[i].pointB, 0.5));
        contact.points[i].separation = (float)set.points[i].distance;
        /* Chipmunk gives only the sum. */
        contact.points[i].impulse = (float)fabs(cpvdot(impulse, set.normal) / set.count);
    }
    const Visitor *visitor = data;
    if (set.count > 0) visitor->visit(visitor->context, &contact);
}

void physlab_contacts(const physlab_world *world, physlab_contact_visitor *visit, void *context) {
    Visitor visitor = {visit, context};
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        const Body *own = world->bodies.slots[i].item;
        if (own) cpBodyEachArbiter(own->body, visit_arbiter, &visitor);
    }
}
