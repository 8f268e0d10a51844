
/* The world */

static inline void plc_add_body(PlcWriter *w, b2BodyId id) {
    PlcBody body = {id, 0, NULL, 0, 0};
    if (b2Body_IsValid(id)) plc_append(w, &w->bodies, &body, 1, sizeof body);
}

static inline bool plc_found(b2ShapeId shape, void *writer) {
    plc_add_body((PlcWriter *)writer, b2Shape_GetBody(shape));
    return true;
}

/* Sorts a list, and keeps one of each item. */
static inline void plc_distinct(PlcList *list, size_t size, int (*compare)(const void *, const void *)) {
    char *items = (char *)list->items;
    size_t kept = 1;
    if (list->count == 0) return;
    qsort(items, list->count, size, compare);
    for (size_t i = 1; i < list->count; i++) {
        if (compare(items + (kept - 1) * size, items + i * size)) memmove(items + kept++ * size, items + i * size, size);
    }
    list->count = kept;
}

static inline int plc_by_joint_id(const void *a, const void *b) {
    return ((const b2JointId *)a)->index1 - ((const b2JointId *)b)->index1;
}

/* Adds a body's joints, and the bodies at their other ends that are not `seen`, which has a flag for each id. */
static inline void plc_follow_joints(PlcWriter *w, b2BodyId body, PlcList *seen) {
    int count = b2Body_GetJointCount(body);
    b2JointId *joints = (b2JointId *)plc_extend(w, &w->joints, (size_t)count, sizeof *joints);
    if (!joints) return;
    b2Body_GetJoints(body, joints, count);
    for (int end = 0; end < 2 * count; end++) {
        b2BodyId other = end % 2 ? b2Joint_GetBodyA(joints[end / 2]) : b2Joint_GetBodyB(joints[end / 2]);
        while (seen->count <= (size_t)other.index1 && !w->out_of_memory) plc_append(w, seen, "", 1, 1);
        if (w->out_of_memory || ((char *)seen->items)[other.index1]) continue;
        ((char *)seen->items)[other.index1] = 1;
        plc_add_body(w, other);
    }
}

/* Box2D cannot list its bodies. A query finds those with a shape that meets anything, the last step
 * names those that it moved, and joints lead to more. */
static inline void plc_find_all(PlcWriter *w, b2WorldId world) {
    b2AABB everywhere = {{-1e30f, -1e30f}, {1e30f, 1e30f}};
    b2QueryFilter all = b2DefaultQueryFilter();
    b2BodyEvents moved = b2World_GetBodyEvents(world);
    PlcList seen = {NULL, 0, 0};
    all.categoryBits = all.maskBits = UINT64_MAX;
#ifdef PLC_BOX2D_3_2
    b2Pos origin = {0, 0};
    b2World_OverlapAABB(world, origin, everywhere, all, plc_found, w);
#else
    b2World_OverlapAABB(world, everywhere, all, plc_found, w);
#endif
    for (int i = 0; i < moved.moveCount; i++) plc_add_body(w, moved.moveEvents[i].bodyId);
    plc_distinct(&w->bodies, sizeof(PlcBody), plc_by_id);
    for (size_t i = 0; i < w->bodies.count; i++) plc_follow_joints(w, ((PlcBody *)w->bodies.items)[i].id, &seen);
    free(seen.items);
    plc_distinct(&w->bodies, sizeof(PlcBody), plc_by_id);
    plc_distinct(&w->joints, sizeof(b2JointId), plc_by_joint_id);
}

static inline void plc_survey_categories(PlcWriter *w) {
    int used = 0;
    for (size_t i = 0; i < w->bodies.count; i++) {
        plc_list_shapes(w, ((PlcBody *)w->bodies.items)[i].id);
        for (size_t k = 0; k < w->ordered.count; k++) {
            uint64_t bits = b2Shape_GetFilter(((b2ShapeId *)w->ordered.items)[k]).categoryBits;
            /* To be in every category singles out none. */
            if (bits != UINT64_MAX) w->categories |= bits;
        }
    }
    for (uint64_t bits = w->categories; bits; bits &= bits - 1) used++;
    plc_lose(w, "categories, numbered anew from bit 0", w->categories >> 32 ? used : 0);
    plc_lose(w, "categories past the first 32 in use, left out", used - 32);
}

static inline void plc_settings(PlcWriter *w, b2WorldId world, float time_step, int substeps) {
    float hz = 1.0f / time_step, whole = roundf(hz);
    plc_vector(w, "    world: (gravity: ", b2World_GetGravity(world));
    plc_number(w, ", hz: ", 1.0f / whole == time_step ? whole : hz);
    plc_whole(w, ", solver: Soft(substeps: ", substeps);
    plc_put(w, w->sleeps ? ")" : "), sleep: false");
    plc_unless(w, ", bounce_threshold: ", b2World_GetRestitutionThreshold(world) / w->unit, 1.0f);
    /* A scenario has one speed for sleep, and each body of Box2D has its own. */
    w->sleep_speed = FLT_MAX;
    for (size_t i = 0; i < w->bodies.count; i++) {
        b2BodyId body = ((PlcBody *)w->bodies.items)[i].id;
        if (b2Body_GetType(body) != b2_staticBody) w->sleep_speed = fminf(w->sleep_speed, b2Body_GetSleepThreshold(body));
    }
    if (w->sleep_speed < FLT_MAX) plc_unless(w, ", sleep_speed: ", w->sleep_speed / w->unit, 0.05f);
    plc_put(w, b2World_IsContinuousEnabled(world) ? "),\n" : ", continuous: false),\n");
    plc_lose(w, "units of length, turned into metres", w->unit != 1.0f);
    plc_lose(w, "the world's own speed limit, or its doing without warm starts, left out",
             (b2World_GetMaximumLinearSpeed(world) != b2DefaultWorldDef().maximumLinearSpeed) +
                 !b2World_IsWarmStartingEnabled(world));
}

static inline void plc_scenario(PlcWriter *w, b2WorldId world, float time_step, int substeps, PhyslabCapture *capture) {
    b2Counters counters = b2World_GetCounters(world);
    int joints_left = counters.jointCount;
    plc_put(w, "Scenario(\n    about: \"Captured from Box2D.\",\n    steps: 600,\n");
    plc_settings(w, world, time_step, substeps);
    plc_put(w, "    bodies: [\n");
    for (size_t i = 0; i < w->bodies.count; i++) plc_body(w, (PlcBody *)w->bodies.items + i);
    for (size_t i = 0; i < w->joints.count; i++) {
        int made = plc_joint(w, ((b2JointId *)w->joints.items)[i]);
        capture->joints += made;
        joints_left -= made > 0;
    }
    plc_put(w, "    ],\n)\n");
    capture->bodies = (int)w->bodies.count;
    plc_lose(w, "bodies that were not found, being disabled or meeting nothing, left out", counters.bodyCount - capture->bodies);
    plc_lose(w, "joints of a body that is left out, left out", joints_left);
    plc_lose(w, "contacts, whose impulses start anew", counters.contactCount);
    plc_lose(w, "bytes past the 16 MiB that physlab reads", (int)w->text.count - (16 << 20));
}

/* Returns whether all of it reached the file. */
static inline bool plc_save(const PlcWriter *w, const char *path) {
    const PlcLoss *losses = (const PlcLoss *)w->losses.items;
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    fputs("// Captured from Box2D. To add to it, write a scenario of your own that has an `Include` of this file.\n"
          "// No capture holds callbacks, the tuning of contacts, forces for the next step, the limits on speed and spin,\n"
          "// the impulses of joints, how long bodies have been still, events and user data.\n",
          file);
    for (size_t i = 0; i < w->losses.count; i++) fprintf(file, "// - %s: %d\n", losses[i].what, losses[i].count);
    fwrite(w->text.items, 1, w->text.count, file);
    bool failed = ferror(file) != 0;
    return fclose(file) == 0 && !failed;
}

static inline PhyslabCapture physlab_capture(b2WorldId world, float time_step, int substeps, const char *path) {
    PhyslabCapture capture;
    PlcWriter w;
    memset(&capture, 0, sizeof capture);
    memset(&w, 0, sizeof w);
    if (!b2World_IsValid(world) || !(time_step >= 1e-9f && time_step <= 1e6f) || substeps < 1 || substeps > 255 || !path) {
        snprintf(capture.report, sizeof capture.report, "a capture needs a living world, a time step above 0, 1 to 255 substeps and a path\n");
        return capture;
    }
    w.unit = b2GetLengthUnitsPerMeter();
    w.sleeps = b2World_IsSleepingEnabled(world);
    plc_find_all(&w, world);
    plc_survey_categories(&w);
    plc_name_bodies(&w);
    if (!w.out_of_memory) plc_scenario(&w, world, time_step, substeps, &capture);
    capture.written = !w.out_of_memory && plc_save(&w, path);
    if (capture.written) {
        capture.losses = (int)w.losses.count;
    } else {
        snprintf(capture.report, sizeof capture.report, "cannot write %s: %s\n", path, strerror(w.out_of_memory ? ENOMEM : errno));
    }
    for (int i = 0; i < capture.losses; i++) {
        PlcLoss loss = ((PlcLoss *)w.losses.items)[i];
        size_t used = strlen(capture.report);
        snprintf(capture.report + used, sizeof capture.report - used, "%s: %d\n", loss.what, loss.count);
    }
    PlcList lists[] = {w.text, w.names, w.losses, w.bodies, w.joints, w.shapes, w.ordered};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) free(lists[i].items);
    return capture;
}

#endif
