/* Joints. Each of Chipmunk's constraints does one thing, so a joint is made of up to four. */

#include "adapter.h"

/* In metres: half of a groove without limits, and how far down its axis a spring is anchored. */
static const cpFloat FAR = 1000;

enum { POINT, ANGLE, SPRING, MOTOR, PARTS };

typedef struct {
    cpConstraint *parts[PARTS]; /* Each may be null. Their user data is this joint. */
    physlab_joint def;
    physlab_handle handle;
    cpBody *a, *b;
} Joint;

static cpConstraint *add_part(physlab_world *world, Joint *joint, int part, cpConstraint *constraint) {
    cpConstraintSetUserData(constraint, joint);
    cpConstraintSetCollideBodies(constraint, joint->def.collide);
    return joint->parts[part] = cpSpaceAddConstraint(world->space, constraint);
}

/* A body that is not dynamic has an infinite mass and moment, and so adds nothing to these. */
static cpFloat inverse_inertia(const Joint *joint) {
    return 1 / cpBodyGetMoment(joint->a) + 1 / cpBodyGetMoment(joint->b);
}

/* How easily a push at `point` along `direction`, both in the world, moves that point of the body. */
static cpFloat inverse_mass_at(cpBody *body, cpVect point, cpVect direction) {
    cpFloat arm = cpvcross(cpvsub(point, cpBodyLocalToWorld(body, cpBodyGetCenterOfGravity(body))), direction);
    return 1 / cpBodyGetMass(body) + arm * arm / cpBodyGetMoment(body);
}

/* Chipmunk's springs take a stiffness and a damping, which follow from the mass that they move. */
static cpFloat stiffness(const physlab_joint *def, cpFloat inverse_mass) {
    return pow(2 * CP_PI * def->spring_hz, 2) / inverse_mass;
}

static cpFloat damping(const physlab_joint *def, cpFloat inverse_mass) {
    return 4 * CP_PI * def->spring_hz * def->spring_damping / inverse_mass;
}

static void add_linear_spring(physlab_world *world, Joint *joint, cpVect anchor_a, cpFloat length) {
    const physlab_joint *def = &joint->def;
    cpVect from = cpBodyLocalToWorld(joint->a, anchor_a), to = cpBodyLocalToWorld(joint->b, to_cp(def->anchor_b));
    cpVect direction = cpvnormalize(cpvsub(to, from));
    cpFloat inverse = inverse_mass_at(joint->a, from, direction) + inverse_mass_at(joint->b, to, direction);
    add_part(world, joint, SPRING, cpDampedSpringNew(joint->a, joint->b, anchor_a, to_cp(def->anchor_b),
             length + def->spring_target, stiffness(def, inverse), damping(def, inverse)));
}

static void add_linear_parts(physlab_world *world, Joint *joint) {
    const physlab_joint *def = &joint->def;
    cpBody *a = joint->a, *b = joint->b;
    cpVect anchor_a = to_cp(def->anchor_a), anchor_b = to_cp(def->anchor_b), axis = to_cp(def->axis);
    switch (def->kind) {
    case PHYSLAB_PRISMATIC:
    case PHYSLAB_WHEEL: {
        cpFloat low = def->has_limits ? def->low : -FAR, high = def->has_limits ? def->high : FAR;
        cpVect start = cpvadd(anchor_a, cpvmult(axis, low)), end = cpvadd(anchor_a, cpvmult(axis, high));
        /* A groove of no length has no direction. */
        add_part(world, joint, POINT, low < high ? cpGrooveJointNew(a, b, start, end, anchor_b) : cpPivotJointNew2(a, b, start, anchor_b));
        if (def->has_spring) add_linear_spring(world, joint, cpvsub(anchor_a, cpvmult(axis, FAR)), FAR);
        break;
    }
    case PHYSLAB_DISTANCE:
        if (def->has_spring) {
            add_linear_spring(world, joint, anchor_a, def->length);
        } else if (def->length > 0) {
            cpPinJointSetDist(add_part(world, joint, POINT, cpPinJointNew(a, b, anchor_a, anchor_b)), def->length);
        } else {
            add_part(world, joint, POINT, cpPivotJointNew2(a, b, anchor_a, anchor_b));
        }
        break;
    case PHYSLAB_APART:
        add_part(world, joint, POINT, cpSlideJointNew(a, b, anchor_a, anchor_b, 0, INFINITY));
        break;
    case PHYSLAB_ROPE:
        add_part(world, joint, POINT, cpSlideJointNew(a, b, anchor_a, anchor_b, 0, def->length));
        break;
    default:
        add_part(world, joint, POINT, cpPivotJointNew2(a, b, anchor_a, anchor_b));
    }
}

static void add_angular_parts(physlab_world *world, Joint *joint) {
    const physlab_joint *def = &joint->def;
    cpBody *a = joint->a, *b = joint->b;
    /* Chipmunk's angles count whole turns. This is b's less a's when the joint's angle is 0. */
    cpFloat now = cpBodyGetAngle(b) - cpBodyGetAngle(a);
    cpFloat zero = now - remainder(now - angle_of(def->reference), 2 * CP_PI);
    if (def->kind == PHYSLAB_PRISMATIC || def->kind == PHYSLAB_WELD) add_part(world, joint, ANGLE, cpGearJointNew(a, b, zero, 1));
    if (def->kind != PHYSLAB_REVOLUTE) return;
    if (def->has_limits) add_part(world, joint, ANGLE, cpRotaryLimitJointNew(a, b, zero + def->low, zero + def->high));
    if (def->has_spring) {
        /* Its rotary spring and its motor count a's angle less b's. */
        cpFloat inverse = inverse_inertia(joint);
        add_part(world, joint, SPRING, cpDampedRotarySpringNew(a, b, -(zero + def->spring_target), stiffness(def, inverse), damping(def, inverse)));
    }
}

static physlab_result set_motor(physlab_world *world, Joint *joint, float speed, float max) {
    if (joint->def.kind == PHYSLAB_PRISMATIC) return physlab_unsupported("it has no motor along an axis");
    if (inverse_inertia(joint) == 0) return physlab_ok();
    if (!joint->parts[MOTOR]) add_part(world, joint, MOTOR, cpSimpleMotorNew(joint->a, joint->b, 0));
    /* Its setters wake the bodies. */
    if (cpSimpleMotorGetRate(joint->parts[MOTOR]) != -speed) cpSimpleMotorSetRate(joint->parts[MOTOR], -speed);
    if (cpConstraintGetMaxForce(joint->parts[MOTOR]) != max) cpConstraintSetMaxForce(joint->parts[MOTOR], max);
    return physlab_ok();
}

/* Null if the body was removed. */
static cpBody *body_of(const physlab_world *world, physlab_handle handle) {
    if (handle == PHYSLAB_NO_BODY) return cpSpaceGetStaticBody(world->space);
    const Body *own = table_get(&world->bodies, handle);
    return own ? own->body : NULL;
}

physlab_result physlab_insert_joint(physlab_world *world, const physlab_joint *def, physlab_handle *handle) {
    Joint *joint = malloc(sizeof *joint);
    if (!joint || !table_insert(&world->joints, joint, handle)) {
        free(joint);
        return no_memory();
    }
    *joint = (Joint){.def = *def, .handle = *handle, .a = body_of(world, def->a), .b = body_of(world, def->b)};
    /* Chipmunk divides by zero in a constraint that can move nothing. */
    if (is_dynamic(joint->a) || is_dynamic(joint->b)) add_linear_parts(world, joint);
    if (inverse_inertia(joint) > 0) add_angular_parts(world, joint);
    return def->has_motor ? set_motor(world, joint, def->motor_speed, def->motor_max) : physlab_ok();
}

/* The joint goes with its last part. */
static void remove_part(cpBody *body, cpConstraint *constraint, void *data) {
    (void)body;
    physlab_world *world = data;
    Joint *joint = cpConstraintGetUserData(constraint);
    bool has_more = false;
    for (int part = 0; part < PARTS; part++) {
        if (joint->parts[part] == constraint) joint->parts[part] = NULL;
        has_more |= joint->parts[part] != NULL;
    }
    cpSpaceRemoveConstraint(world->space, constraint);
    cpConstraintFree(constraint);
    if (!has_more) physlab_remove_joint(world, joint->handle);
}

void remove_joints_of(physlab_world *world, cpBody *body) { cpBodyEachConstraint(body, remove_part, world); }

physlab_result physlab_remove_joint(physlab_world *world, physlab_handle handle) {
    Joint *joint = table_get(&world->joints, handle);
    for (int part = 0; part < PARTS; part++) {
        if (!joint->parts[part]) continue;
        cpSpaceRemoveConstraint(world->space, joint->parts[part]);
        cpConstraintFree(joint->parts[part]);
    }
    table_remove(&world->joints, handle);
    free(joint);
    return physlab_ok();
}

void free_joints(physlab_world *world) {
    for (uint32_t i = 0; i < world->joints.count; i++) {
        Joint *joint = world->joints.slots[i].item;
        for (int part = 0; joint && part < PARTS; part++) cpConstraintFree(joint->parts[part]);
        free(joint);
    }
    free(world->joints.slots);
}

bool physlab_contains_joint(const physlab_world *world, physlab_handle handle) {
    /* A joint that can move nothing has no parts, so it stays in the table when a body goes. */
    const Joint *joint = table_get(&world->joints, handle);
    return joint && body_of(world, joint->def.a) && body_of(world, joint->def.b);
}

physlab_result physlab_set_motor(physlab_world *world, physlab_handle handle, float speed, float max) {
    return set_motor(world, table_get(&world->joints, handle), speed, max);
}

float physlab_joint_force(const physlab_world *world, physlab_handle handle) {
    const Joint *joint = table_get(&world->joints, handle);
    cpConstraint *point = joint->parts[POINT], *spring = joint->def.kind == PHYSLAB_REVOLUTE ? NULL : joint->parts[SPRING];
    /* A spring pulls along the axis, and a groove across it. */
    return (float)(hypot(point ? cpConstraintGetImpulse(point) : 0, spring ? cpConstraintGetImpulse(spring) : 0) * world->settings.hz);
}
