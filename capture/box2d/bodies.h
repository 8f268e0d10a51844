
/* Bodies */

/* Box2D moves a dynamic body without mass as it does a kinematic one. */
static inline b2BodyType plc_kind(b2BodyId body) {
    b2BodyType type = b2Body_GetType(body);
    return type == b2_dynamicBody && b2Body_GetMass(body) == 0.0f ? b2_kinematicBody : type;
}

static inline bool plc_is_upright(PlcWriter *w, b2BodyId body) {
#ifdef PLC_BOX2D_3_2
    b2MotionLocks locks = b2Body_GetMotionLocks(body);
    plc_lose(w, "locks on translation, left out", locks.linearX || locks.linearY);
    /* Its solver still turns such a body, and then discards the spin. */
    plc_lose(w, "locks on rotation, as an endless inertia", locks.angularZ && b2Body_GetRotationalInertia(body) > 0.0f);
    return locks.angularZ;
#else
    (void)w;
    return b2Body_IsFixedRotation(body);
#endif
}

/* Whether the shape can be a body's one `shape`. */
static inline bool plc_is_plain(b2ShapeId shape) {
    if (b2Shape_GetType(shape) == b2_circleShape) return plc_same(b2Shape_GetCircle(shape).center, b2Vec2_zero);
    return !plc_is_link(shape);
}

/* Whether the shape's density gives this mass in any engine. Box2D only estimates a rounded polygon's. */
static inline bool plc_weighs(b2ShapeId shape, b2MassData body, bool upright) {
#ifdef PLC_BOX2D_3_2
    b2MassData own = b2Shape_ComputeMassData(shape);
#else
    b2MassData own = b2Shape_GetMassData(shape);
    /* In 3.1 that is about the origin. */
    own.rotationalInertia -= own.mass * b2LengthSquared(own.center);
#endif
    const float same_sum = 1e-5f;
    if (b2Shape_GetType(shape) == b2_polygonShape && b2Shape_GetPolygon(shape).radius > 0.0f) return false;
    return own.mass == body.mass &&
           b2Distance(own.center, body.center) <= same_sum * sqrtf(own.rotationalInertia / own.mass) &&
           (upright || fabsf(own.rotationalInertia - body.rotationalInertia) <= same_sum * body.rotationalInertia);
}

/* Returns whether the mass is that of `only`, the body's one plain shape if it has such. */
static inline bool plc_dynamics(PlcWriter *w, b2BodyId body, const b2ShapeId *only) {
    b2MassData mass = b2Body_GetMassData(body);
    bool upright = plc_is_upright(w, body) || mass.rotationalInertia == 0.0f;
    bool by_density = only && plc_weighs(*only, mass, upright);
    if (by_density) {
        plc_unless(w, ", density: ", b2Shape_GetDensity(*only) * w->unit * w->unit, 1.0f);
    } else {
        plc_number(w, ", mass: ", mass.mass);
        plc_vector(w, ", center: ", mass.center);
        plc_number(w, ", inertia: ", mass.rotationalInertia / w->unit / w->unit);
    }
    if (upright) plc_put(w, ", fixed_rotation: true");
    plc_lose(w, "spins of bodies that nothing can turn, left out", upright && b2Body_GetAngularVelocity(body) != 0.0f);
    plc_unless(w, ", gravity_scale: ", b2Body_GetGravityScale(body), 1.0f);
    plc_unless(w, ", linear_damping: ", b2Body_GetLinearDamping(body), 0.0f);
    plc_unless(w, ", angular_damping: ", b2Body_GetAngularDamping(body), 0.0f);
    if (b2Body_IsBullet(body)) plc_put(w, ", bullet: true");
    return by_density;
}

static inline void plc_motion(PlcWriter *w, b2BodyId body) {
    b2Vec2 velocity = b2Body_GetLinearVelocity(body);
    if (!plc_same(velocity, b2Vec2_zero)) plc_vector(w, ", velocity: ", velocity);
    plc_unless(w, ", spin: ", b2Body_GetAngularVelocity(body), 0.0f);
    if (b2Body_IsEnabled(body) && !b2Body_IsAwake(body)) plc_put(w, ", asleep: true");
    plc_lose(w, "bodies' own rules for sleep, left out",
             w->sleeps && (!b2Body_IsSleepEnabled(body) ||
                           b2Body_GetSleepThreshold(body) != w->sleep_speed));
}

/* A scenario has one group for a whole body. */
static inline void plc_group(PlcWriter *w, const b2ShapeId *shapes, size_t count) {
    int group = count ? b2Shape_GetFilter(shapes[0]).groupIndex : 0;
    if (group != 0) plc_whole(w, ", collision_group: ", group);
    for (size_t i = 1; i < count; i++) {
        plc_lose(w, "shapes in another group than their body's first, as in that one",
                 b2Shape_GetFilter(shapes[i]).groupIndex != group);
    }
}

static inline void plc_body(PlcWriter *w, const PlcBody *found) {
    b2BodyId body = found->id;
    b2BodyType kind = plc_kind(body);
    b2Rot rotation = b2Body_GetRotation(body);
    /* A build of Box2D in double precision has wider positions. */
    b2Vec2 position = {(float)b2Body_GetPosition(body).x, (float)b2Body_GetPosition(body).y};
    plc_lose(w, "positions of 64 bits, rounded to 32",
             position.x != b2Body_GetPosition(body).x || position.y != b2Body_GetPosition(body).y);
    plc_lose(w, "dynamic bodies without mass, as kinematic", kind != b2Body_GetType(body));
    plc_list_shapes(w, body);
    if (w->out_of_memory) return;
    const b2ShapeId *shapes = (const b2ShapeId *)w->ordered.items;
    size_t count = w->ordered.count;
    bool is_plain = count == 1 && plc_is_plain(shapes[0]);

    plc_put(w, "        Body(name: \"");
    plc_put(w, found->name);
    plc_put(w, kind == b2_staticBody ? "\", kind: Static" : kind == b2_kinematicBody ? "\", kind: Kinematic" : "\"");
    if (!plc_same(position, b2Vec2_zero)) plc_vector(w, ", position: ", position);
    if (rotation.c != 1.0f || rotation.s != 0.0f) plc_pair(w, ", rotation: ", rotation.c, rotation.s);
    if (!b2Body_IsEnabled(body)) plc_put(w, ", enabled: false");
    if (kind != b2_staticBody) plc_motion(w, body);
    if (kind == b2_dynamicBody) is_plain = plc_dynamics(w, body, is_plain ? shapes : NULL);
    plc_group(w, shapes, count);
    if (is_plain) {
        plc_put(w, ", ");
        plc_shape(w, shapes[0]);
    } else {
        plc_put(w, ", shapes: [");
        for (size_t i = 0; i < count;) {
            plc_put(w, i ? ", (" : "(");
            if (plc_is_link(shapes[i]) && kind != b2_dynamicBody) {
                i += plc_chain(w, shapes + i, count - i);
            } else {
                plc_shape(w, shapes[i++]);
            }
            plc_put(w, ")");
        }
        plc_put(w, "]");
    }
    plc_put(w, "),\n");
}

static inline int plc_by_id(const void *a, const void *b) {
    return ((const PlcBody *)a)->id.index1 - ((const PlcBody *)b)->id.index1;
}

static inline int plc_by_name(const void *a, const void *b) {
    return strcmp(((const PlcBody *)a)->name, ((const PlcBody *)b)->name);
}

static inline int plc_by_name_and_id(const void *a, const void *b) {
    return plc_by_name(a, b) ? plc_by_name(a, b) : plc_by_id(a, b);
}

/* Writes how a joint names a body, such as `"crate[3]"`, without the quotes. */
static inline void plc_member(PlcWriter *w, const PlcBody *body) {
    plc_put(w, body->name);
    plc_put(w, "[");
    for (int i = 0; i < body->padding; i++) plc_put(w, " ");
    plc_whole(w, "", body->member);
    plc_put(w, "]");
}

/* Whether some body has the very name by which this one would be mentioned. A reader looks that up first. */
static inline bool plc_is_ambiguous(PlcWriter *w, const PlcBody *body) {
    size_t start = w->text.count;
    PlcBody mention = *body;
    plc_member(w, body);
    plc_append(w, &w->text, "", 1, 1);
    w->text.count = start;
    if (w->out_of_memory) return false;
    mention.name = (const char *)w->text.items + start;
    return bsearch(&mention, w->bodies.items, w->bodies.count, sizeof mention, plc_by_name) != NULL;
}

/* Names and numbers the bodies, and leaves them in the order of their ids. */
static inline void plc_name_bodies(PlcWriter *w) {
    PlcBody *bodies = (PlcBody *)w->bodies.items;
    size_t count = w->bodies.count;
    for (size_t i = 0; i < count; i++) {
        const char *name = b2Body_GetName(bodies[i].id);
        b2BodyType kind = plc_kind(bodies[i].id);
        if (!name || !*name) name = kind == b2_staticBody ? "static" : kind == b2_kinematicBody ? "kinematic" : "dynamic";
        bodies[i].name_start = w->names.count;
        plc_add_name(w, name);
    }
    if (w->out_of_memory || count == 0) return;
    for (size_t i = 0; i < count; i++) bodies[i].name = (const char *)w->names.items + bodies[i].name_start;
    qsort(bodies, count, sizeof *bodies, plc_by_name_and_id);
    for (size_t i = 0; i < count; i++) {
        bodies[i].member = i > 0 && plc_by_name(&bodies[i - 1], &bodies[i]) == 0 ? bodies[i - 1].member + 1 : 0;
        while (plc_is_ambiguous(w, &bodies[i])) bodies[i].padding++;
    }
    qsort(bodies, count, sizeof *bodies, plc_by_id);
}
