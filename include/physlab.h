/* physlab.h: what a shared library, or C sources, implement to be an engine of the physlab benchmarking lab.
 *
 *     cc -O2 -shared -fPIC mine.c -o libmine.so
 *     physlab conform --engine ./libmine.so
 *
 * Units are metres, kilograms, seconds and radians. y points up, and angles run counter-clockwise.
 * The lab calls one function at a time. What a pointer from the lab points to lasts for that call.
 *
 * A later version of this header only adds: optional functions, feature bits, and fields at the end
 * of a struct that is passed by pointer. So a library keeps working with every later physlab.
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0 */

#ifndef PHYSLAB_H
#define PHYSLAB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PHYSLAB_VERSION 1

#ifdef _WIN32
#define PHYSLAB_EXPORT __declspec(dllexport)
#else
#define PHYSLAB_EXPORT __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Values ---- */

/* Your world. Define `struct physlab_world` as you like. */
typedef struct physlab_world physlab_world;

/* Names a body or a joint: a slot in the high 32 bits and a generation in the low 32. The lab keeps
 * tables by slot, so count slots from 0 or 1, and never give two living bodies the same one. Change
 * the generation when you reuse a slot. Joints have slots of their own. */
typedef uint64_t physlab_handle;

/* In place of a body: the world, or nothing. */
#define PHYSLAB_NO_BODY UINT64_MAX

typedef struct physlab_vec2 { float x, y; } physlab_vec2;
typedef struct physlab_rotation { float cos, sin; } physlab_rotation;

enum {
    PHYSLAB_OK = 0,
    PHYSLAB_UNSUPPORTED = 1,  /* The engine cannot express this. The case is skipped. */
    PHYSLAB_FAILED = 2,       /* The case ends as an error. */
    PHYSLAB_FULL = 3,         /* A fixed pool has no room. It is counted, and the case goes on. */
    PHYSLAB_OUT_OF_MEMORY = 4
};

/* `reason` is shown to the user. It may be null; if not, it must last until the next call. */
typedef struct physlab_result { uint32_t status; const char *reason; } physlab_result;

static inline physlab_result physlab_status(uint32_t status, const char *reason) {
    physlab_result result = {status, reason};
    return result;
}
static inline physlab_result physlab_ok(void) { return physlab_status(PHYSLAB_OK, NULL); }
static inline physlab_result physlab_unsupported(const char *reason) {
    return physlab_status(PHYSLAB_UNSUPPORTED, reason);
}

/* ---- The engine ---- */

/* What an engine may lack. A scenario that needs a feature whose bit is clear is skipped. */
enum {
    PHYSLAB_ROUNDED_SHAPES = 1 << 0,   /* Segments and polygons with a radius. */
    PHYSLAB_COMPOUND_BODIES = 1 << 1,  /* Bodies of no shape or several, and circles off the origin. */
    PHYSLAB_CHAINS = 1 << 2,           /* Segments with `in_chain`. */
    PHYSLAB_MASS_PROPERTIES = 1 << 3,  /* A centre and an inertia that are not the shapes' own. */
    PHYSLAB_FIXED_ROTATION = 1 << 4,
    PHYSLAB_GRAVITY_SCALE = 1 << 5,
    PHYSLAB_COLLISION_GROUPS = 1 << 6,
    PHYSLAB_START_ASLEEP = 1 << 7,
    PHYSLAB_CONTINUOUS = 1 << 8,
    PHYSLAB_CASTS = 1 << 9,            /* Needs physlab_cast. */
    PHYSLAB_OVERLAPS = 1 << 10,        /* Needs physlab_overlap. */
    PHYSLAB_REVOLUTE_JOINTS = 1 << 11, /* Any kind of joint needs the five joint functions. */
    PHYSLAB_PRISMATIC_JOINTS = 1 << 12,
    PHYSLAB_WHEEL_JOINTS = 1 << 13,
    PHYSLAB_DISTANCE_JOINTS = 1 << 14,
    PHYSLAB_ROPE_JOINTS = 1 << 15,
    PHYSLAB_WELD_JOINTS = 1 << 16,
    PHYSLAB_ROLLBACK = 1 << 17,        /* Needs physlab_checkpoint and physlab_restore. */
    PHYSLAB_SURFACE_SPEED = 1 << 18,
    PHYSLAB_ROLLING_RESISTANCE = 1 << 19,
    PHYSLAB_DISABLED_BODIES = 1 << 20,  /* `disabled`, and PHYSLAB_SET_ENABLED. */
    PHYSLAB_SHAPE_EDITS = 1 << 21,      /* PHYSLAB_SET_SHAPE and PHYSLAB_SET_SHAPES. */
    PHYSLAB_KIND_EDITS = 1 << 22,       /* PHYSLAB_SET_KIND. */
    PHYSLAB_PROPERTY_EDITS = 1 << 23,   /* The changes from PHYSLAB_SET_AWAKE to PHYSLAB_SET_ROLLING_RESISTANCE. */
    PHYSLAB_BREAKABLE_JOINTS = 1 << 24, /* Needs physlab_broken_joints. */
    PHYSLAB_TARGET_JOINTS = 1 << 25,    /* Needs physlab_aim. */
    PHYSLAB_APART_JOINTS = 1 << 26,
    PHYSLAB_WALKING = 1 << 27,          /* Needs physlab_walk. */
    PHYSLAB_CAST_DETAILS = 1 << 28,     /* Needs physlab_cast_in_detail. */
    PHYSLAB_IMPACTS = 1 << 29,          /* Needs physlab_impacts. */
    PHYSLAB_TUNING = 1 << 30            /* The settings from `contact_hz` to `sleep_speed`. Without it they are 30, 10, 3 and 0.05. */
};

/* It comes zeroed. The strings must last while the library is loaded. */
typedef struct physlab_engine {
    const char *name;    /* What results call it: up to 32 of a-z, 0-9, `-` and `_`. Keep it between builds. */
    uint64_t features;   /* The bits above. */
    const char *simd;    /* Optional: the instructions that it was built for, such as "avx2". */
    const char *warning; /* Optional: what a reader of its times must know. */
} physlab_engine;

/* Return PHYSLAB_VERSION. */
PHYSLAB_EXPORT uint32_t physlab_version(void);
PHYSLAB_EXPORT void physlab_describe(physlab_engine *engine);

/* ---- Worlds ---- */

enum { PHYSLAB_SOFT = 0, PHYSLAB_IMPULSE = 1 };

typedef struct physlab_settings {
    physlab_vec2 gravity;
    float hz;                     /* Steps a second. */
    uint32_t solver;              /* PHYSLAB_SOFT or PHYSLAB_IMPULSE. */
    uint32_t substeps;            /* 1 under PHYSLAB_IMPULSE. */
    uint32_t velocity_iterations; /* 0 under PHYSLAB_SOFT, as is the next. */
    uint32_t position_iterations;
    float contact_margin;         /* Shapes nearer than this touch. */
    float bounce_threshold;       /* A slower approach does not bounce. */
    uint32_t body_limit;          /* The bodies that a fixed pool holds, or 0. You may ignore it. */
    uint32_t threads;
    bool collisions;              /* If false, nothing collides. */
    bool sleep;
    bool continuous;              /* Never true without PHYSLAB_CONTINUOUS. */
    bool observed;                /* False in timed runs: collect no events then, but move the same. */
    float contact_hz;             /* How stiff contacts are; twice that against a body that is not dynamic. */
    float contact_damping;        /* Their damping ratio. */
    float push_speed;             /* The fastest that an overlap is pushed apart. */
    float sleep_speed;            /* A slower body counts as still. */
} physlab_settings;

/* Makes an empty world. This is not timed. */
PHYSLAB_EXPORT physlab_result physlab_create(const physlab_settings *settings, physlab_world **world);
PHYSLAB_EXPORT void physlab_destroy(physlab_world *world);
/* Advances by 1 / hz. */
PHYSLAB_EXPORT physlab_result physlab_step(physlab_world *world);

/* ---- Bodies ---- */

enum { PHYSLAB_CIRCLE = 0, PHYSLAB_SEGMENT = 1, PHYSLAB_POLYGON = 2 };

/* A convex shape in its body's coordinates. */
typedef struct physlab_shape {
    const struct physlab_shape *next; /* The body's next shape, or null. */
    uint32_t kind;
    uint32_t count;                   /* 1 for a circle, 2 for a segment, 3 to 8 for a polygon. */
    physlab_vec2 points[8];           /* A circle's centre; a polygon's corners, counter-clockwise. */
    float radius;                     /* Added all around. A segment with one is a capsule. */
    float friction;                   /* A pair uses the geometric mean. */
    float restitution;                /* A pair uses the larger. */
    uint32_t layer, mask;             /* Two shapes meet when each one's layer has a bit in the other's mask. */
    bool sensor;                      /* It pushes nothing, and reports what overlaps it unless both are static. */
    bool in_chain;                    /* A link of a chain, whose joins should catch nothing. */
    bool one_sided;                   /* It is solid only from the left of points[0] -> points[1]. */
    physlab_vec2 before, after;       /* The chain's neighbouring points; at an open end, the end itself. */
    float surface_speed;              /* The surface runs clockwise around the shape. A pair uses the sum. */
    float rolling_resistance;         /* The most torque is this * the larger radius * the normal force. A pair uses the larger. */
} physlab_shape;

enum { PHYSLAB_STATIC = 0, PHYSLAB_KINEMATIC = 1, PHYSLAB_DYNAMIC = 2 };

typedef struct physlab_body {
    const physlab_shape *shapes; /* The first, or null. */
    uint32_t kind;
    physlab_vec2 position;       /* Of the origin of the body's coordinates. */
    physlab_rotation rotation;
    physlab_vec2 velocity;       /* Of the centre of mass. */
    float spin;
    float mass;                  /* These three are worked out for you. They are 0 unless it is dynamic. */
    physlab_vec2 center;         /* Of mass, in the body's coordinates. */
    float inertia;               /* About that centre. */
    float linear_damping;        /* A substep of length h divides the velocity by 1 + h * damping. */
    float angular_damping;
    float gravity_scale;
    int32_t collision_group;     /* Two with one negative number never meet; with one positive, always. */
    bool fixed_rotation;
    bool asleep;
    bool bullet;                 /* With `continuous`, it also passes through no moving body. */
    bool disabled;               /* It keeps its joints and its state, but does not move, touch or get found. */
} physlab_body;

typedef struct physlab_motion {
    physlab_vec2 position; /* Of the origin. */
    physlab_rotation rotation;
    physlab_vec2 center;   /* Of mass, in the world. */
    physlab_vec2 velocity; /* Of that centre. */
    float spin;
    float mass, inertia;   /* 0 unless it is dynamic. */
    bool awake;            /* False for a static body. */
} physlab_motion;

/* The kinds of change, each with the fields that it uses. */
enum {
    PHYSLAB_APPLY_FORCE = 0,   /* `vector` at the centre of mass and a torque `scalar`, for the next step only. */
    PHYSLAB_APPLY_IMPULSE = 1, /* `vector` at the centre of mass, and an angular impulse `scalar`. */
    PHYSLAB_SET_POSE = 2,      /* `vector`, the origin, and `rotation`. */
    PHYSLAB_SET_VELOCITY = 3,  /* `vector`. */
    PHYSLAB_SET_SPIN = 4,      /* `scalar`. */
    PHYSLAB_SET_MASS = 5,      /* `scalar`. The inertia scales with it. */
    PHYSLAB_SET_LAYER = 6,     /* `bits`, for every shape. */
    PHYSLAB_SET_MASK = 7,      /* `bits`, for every shape. */
    /* The rest need a feature bit. The body keeps its handle and its joints, and what it touches wakes. */
    PHYSLAB_SET_ENABLED = 8,             /* `bits` is 1 or 0. */
    PHYSLAB_SET_AWAKE = 9,               /* `bits` is 1, or 0 to stop it and put it to sleep with all that it touches. */
    PHYSLAB_SET_GRAVITY_SCALE = 10,      /* `scalar`. */
    PHYSLAB_SET_FRICTION = 11,           /* These four: `scalar`, for every shape, and at once in its contacts. */
    PHYSLAB_SET_RESTITUTION = 12,
    PHYSLAB_SET_SURFACE_SPEED = 13,
    PHYSLAB_SET_ROLLING_RESISTANCE = 14,
    PHYSLAB_SET_SHAPES = 15,             /* The shapes, mass, center and inertia of `body`. Its origin moves on as it did. */
    PHYSLAB_SET_SHAPE = 16,              /* The same with one shape, which takes its material, filter and `sensor` from the first old one. */
    PHYSLAB_SET_KIND = 17                /* The kind, mass, center, inertia, dampings and gravity scale of `body`. */
};

typedef struct physlab_change {
    uint32_t kind;
    physlab_vec2 vector;
    physlab_rotation rotation;
    float scalar;
    uint32_t bits;
    const physlab_body *body;
} physlab_change;

PHYSLAB_EXPORT physlab_result physlab_insert(physlab_world *world, const physlab_body *body, physlab_handle *handle);
/* Removes a living body and its joints. The next step's events include the end of whatever it touched. */
PHYSLAB_EXPORT physlab_result physlab_remove(physlab_world *world, physlab_handle body);
/* Changes a living body and wakes it. Ignore a change that means nothing for the body's kind, and
 * answer PHYSLAB_UNSUPPORTED to a kind of change that you do not know. */
PHYSLAB_EXPORT physlab_result physlab_apply(physlab_world *world, physlab_handle body, const physlab_change *change);
/* Fills in `motion`, which comes zeroed. Returns false if the body was removed. */
PHYSLAB_EXPORT bool physlab_read(const physlab_world *world, physlab_handle body, physlab_motion *motion);

/* ---- Events and contacts, which are not timed. Both are of pairs of shapes: the lab merges them. ---- */

enum { PHYSLAB_TOUCH_BEGIN = 0, PHYSLAB_TOUCH_END = 1, PHYSLAB_SENSOR_BEGIN = 2, PHYSLAB_SENSOR_END = 3 };

/* In a sensor's event, `a` is the body of the sensor. */
typedef void physlab_event_visitor(void *context, uint32_t kind, physlab_handle a, physlab_handle b);

typedef struct physlab_contact {
    physlab_handle a, b;
    physlab_vec2 normal;    /* From a to b. */
    float friction_impulse; /* Over the last step. */
    uint32_t count;         /* Of points: 1 or 2. */
    struct {
        physlab_vec2 position;
        float separation;   /* Negative when the shapes overlap. */
        float impulse;      /* Along the normal, over the last step. */
    } points[2];
} physlab_contact;

typedef void physlab_contact_visitor(void *context, const physlab_contact *contact);

/* Visits the last step's events. */
PHYSLAB_EXPORT void physlab_events(const physlab_world *world, physlab_event_visitor *visit, void *context);
/* Visits the pairs that touch, asleep or awake, without sensors. */
PHYSLAB_EXPORT void physlab_contacts(const physlab_world *world, physlab_contact_visitor *visit, void *context);

/* ==== Everything below is optional. ==== */

/* Announces the opening scene, before its bodies are inserted. */
PHYSLAB_EXPORT physlab_result physlab_reserve(physlab_world *world, size_t moving, size_t statics);
/* Comes after the opening scene. Like it, this is not timed. */
PHYSLAB_EXPORT physlab_result physlab_finish_setup(physlab_world *world);
/* The heap bytes that the world holds. Without it, results show no memory. */
PHYSLAB_EXPORT size_t physlab_memory(const physlab_world *world);
/* Saves the world to bytes and goes on from a world loaded from them. Handles stay valid. */
PHYSLAB_EXPORT physlab_result physlab_reload(physlab_world *world);
/* Keeps one copy of the world's state, and goes back to it. Only steps come between the two. */
PHYSLAB_EXPORT physlab_result physlab_checkpoint(physlab_world *world);
PHYSLAB_EXPORT physlab_result physlab_restore(physlab_world *world);

typedef void physlab_impact_visitor(void *context, physlab_handle a, physlab_handle b, float speed);

/* Visits the pairs of shapes that began to touch in the last step, with how fast they were closing. It is not timed. */
PHYSLAB_EXPORT void physlab_impacts(const physlab_world *world, physlab_impact_visitor *visit, void *context);

/* ---- Phases ---- */

enum {
    PHYSLAB_PHASE_BOUNDS = 0,    /* Boxes around the bodies that moved. */
    PHYSLAB_PHASE_PAIRS = 1,     /* The broad phase. */
    PHYSLAB_PHASE_COLLIDE = 2,   /* The narrow phase. */
    PHYSLAB_PHASE_SOLVE = 3,     /* The passes over contacts and joints. */
    PHYSLAB_PHASE_INTEGRATE = 4, /* The passes over the bodies. */
    PHYSLAB_PHASE_SLEEP = 5,     /* Islands and sleep. */
    PHYSLAB_PHASE_NONE = 255     /* Work that belongs to none of these. */
};

typedef void physlab_phase_visitor(void *context, uint32_t phase);

/* Does just what physlab_step does, and calls `enter`, on the caller's thread, as each phase begins.
 * That ends the phase before. Phases may come in any order, and many times. The lab calls this
 * to share a step's cost among them, and never in a timed sample. */
PHYSLAB_EXPORT physlab_result physlab_step_in_phases(physlab_world *world, physlab_phase_visitor *enter, void *context);

/* ---- Queries ---- */

/* A query sees the shapes whose layer is in `mask` and whose own mask is not 0, but no sensor. */
typedef struct physlab_query {
    uint32_t mask;
    physlab_handle exclude; /* A body that it does not see, or PHYSLAB_NO_BODY. */
} physlab_query;

typedef void physlab_body_visitor(void *context, physlab_handle body);

/* Moves a circle, or with radius 0 a ray, and returns the fraction of the way to its first hit, or
 * a negative number. It ignores the shapes that it starts in, and the back of a one-sided link. */
PHYSLAB_EXPORT float physlab_cast(const physlab_world *world, physlab_vec2 from, physlab_vec2 to, float radius,
                                  const physlab_query *query);
/* Visits the body of each shape that overlaps `shape`, whose points are in the world. */
PHYSLAB_EXPORT void physlab_overlap(const physlab_world *world, const physlab_shape *shape, const physlab_query *query,
                                    physlab_body_visitor *visit, void *context);

typedef void physlab_hit_visitor(void *context, physlab_handle body, float fraction, physlab_vec2 normal);

/* Casts as physlab_cast does, and visits the hits in any order, each with the unit normal out of its
 * shape. Without `all`, the nearest is enough. */
PHYSLAB_EXPORT void physlab_cast_in_detail(const physlab_world *world, physlab_vec2 from, physlab_vec2 to, float radius,
                                           const physlab_query *query, bool all, physlab_hit_visitor *visit, void *context);

/* ---- Walking ---- */

typedef struct physlab_stride {
    physlab_vec2 velocity;
    float max_slope;   /* The steepest that it climbs, and stands still on. */
    float step_height; /* The highest ledge that it steps up. */
} physlab_stride;

/* Moves a living kinematic body by one step's worth of the velocity, sliding along solids. */
PHYSLAB_EXPORT physlab_result physlab_walk(physlab_world *world, physlab_handle body, const physlab_stride *stride);

/* ---- Joints ---- */

enum {
    PHYSLAB_REVOLUTE = 0,  /* Limits, spring and motor act on the angle. */
    PHYSLAB_PRISMATIC = 1, /* They act on the travel along `axis`. */
    PHYSLAB_WHEEL = 2,     /* Limits and spring act on the travel, and the motor on the angle. */
    PHYSLAB_DISTANCE = 3,  /* Keeps `length`; with a spring, rests at `length + spring_target`. */
    PHYSLAB_ROPE = 4,      /* Keeps at most `length`. */
    PHYSLAB_WELD = 5,
    PHYSLAB_TARGET = 6,    /* Its spring pulls b's anchor towards a's from any side, with at most `max_force`. */
    PHYSLAB_APART = 7      /* Holds nothing, and keeps its bodies from meeting. */
};

typedef struct physlab_joint {
    uint32_t kind;
    physlab_handle a, b;             /* `a` may be PHYSLAB_NO_BODY, whose coordinates are the world's. */
    physlab_vec2 anchor_a, anchor_b; /* Each in its body's coordinates. */
    physlab_vec2 axis;               /* Of length 1, in a's coordinates. */
    physlab_rotation reference;      /* b's rotation as a sees it when the joint's angle is 0. */
    float length;
    float low, high;                 /* The limits. */
    float spring_hz, spring_damping, spring_target; /* The damping is a ratio: 1 is critical. */
    float motor_speed, motor_max;    /* The most force or torque. */
    bool has_limits, has_spring, has_motor;
    bool collide;                    /* Whether a and b still meet. */
    float max_force;
    float break_force, break_torque; /* Remove it after a step whose mean is more. Infinite if it never breaks. */
} physlab_joint;

/* A joint between two bodies that cannot move is counted, and does nothing. */
PHYSLAB_EXPORT physlab_result physlab_insert_joint(physlab_world *world, const physlab_joint *joint, physlab_handle *handle);
PHYSLAB_EXPORT physlab_result physlab_remove_joint(physlab_world *world, physlab_handle joint);
PHYSLAB_EXPORT bool physlab_contains_joint(const physlab_world *world, physlab_handle joint);
/* Gives a living joint this motor, whether or not it had one. A change wakes its bodies. */
PHYSLAB_EXPORT physlab_result physlab_set_motor(physlab_world *world, physlab_handle joint, float speed, float max);
/* The size of the force that a living joint put on b, in newtons: the mean over the last step. */
PHYSLAB_EXPORT float physlab_joint_force(const physlab_world *world, physlab_handle joint);
/* Moves the anchor on a of a living PHYSLAB_TARGET. A change wakes b. */
PHYSLAB_EXPORT physlab_result physlab_aim(physlab_world *world, physlab_handle joint, physlab_vec2 target);

typedef void physlab_joint_visitor(void *context, physlab_handle joint);

/* Visits the joints that broke in the last step. */
PHYSLAB_EXPORT void physlab_broken_joints(const physlab_world *world, physlab_joint_visitor *visit, void *context);

#ifdef __cplusplus
}
#endif

#endif
