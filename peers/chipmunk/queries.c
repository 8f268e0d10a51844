/* Casts and overlaps. */

#include "adapter.h"

static cpShapeFilter filter_of(const physlab_query *query) {
    return cpShapeFilterNew(CP_NO_GROUP, CP_ALL_CATEGORIES, query->mask);
}

static bool sees(const physlab_query *query, const cpShape *shape) {
    return !cpShapeGetSensor(shape) && handle_of(shape) != query->exclude;
}

typedef struct {
    const physlab_query *query;
    cpVect from, to;
    cpFloat radius;
    physlab_hit_visitor *visit;
    void *context;
} Cast;

/* A cast that starts inside a shape hits it at 0. */
static bool counts(const Cast *cast, const cpShape *shape, cpFloat fraction) {
    return fraction > 0 && sees(cast->query, shape) && is_solid_towards(shape, cpvsub(cast->from, cast->to));
}

static void visit_hit(cpShape *shape, cpVect point, cpVect normal, cpFloat fraction, void *data) {
    (void)point;
    const Cast *cast = data;
    if (counts(cast, shape, fraction)) cast->visit(cast->context, handle_of(shape), (float)fraction, from_cp(normal));
}

static void cast_at_shape(cpShape *shape, void *data) {
    const Cast *cast = data;
    cpSegmentQueryInfo hit;
    if (cpShapeSegmentQuery(shape, cast->from, cast->to, cast->radius, &hit)) {
        visit_hit(shape, hit.point, hit.normal, hit.alpha, data);
    }
}

void physlab_cast_in_detail(const physlab_world *world, physlab_vec2 from, physlab_vec2 to, float radius,
                            const physlab_query *query, bool all, physlab_hit_visitor *visit, void *context) {
    Cast cast = {query, to_cp(from), to_cp(to), radius, visit, context};
    if (radius > 0) {
        /* Its segment query walks the tree with a thin ray, and would miss what a circle grazes. */
        cpBB swept = cpBBMerge(cpBBNewForCircle(cast.from, radius), cpBBNewForCircle(cast.to, radius));
        cpSpaceBBQuery(world->space, swept, filter_of(query), cast_at_shape, &cast);
    } else {
        /* The query for the first hit stops early, but cannot be told what to pass over. */
        cpSegmentQueryInfo hit;
        if (!all && query->exclude == PHYSLAB_NO_BODY) {
            if (!cpSpaceSegmentQueryFirst(world->space, cast.from, cast.to, 0, filter_of(query), &hit)) return;
            if (counts(&cast, hit.shape, hit.alpha)) {
                visit_hit((cpShape *)hit.shape, hit.point, hit.normal, hit.alpha, &cast);
                return;
            }
        }
        cpSpaceSegmentQuery(world->space, cast.from, cast.to, 0, filter_of(query), visit_hit, &cast);
    }
}

static void keep_nearest(void *context, physlab_handle body, float fraction, physlab_vec2 normal) {
    (void)body, (void)normal;
    float *nearest = context;
    if (*nearest < 0 || fraction < *nearest) *nearest = fraction;
}

float physlab_cast(const physlab_world *world, physlab_vec2 from, physlab_vec2 to, float radius, const physlab_query *query) {
    float nearest = -1;
    physlab_cast_in_detail(world, from, to, radius, query, false, keep_nearest, &nearest);
    return nearest;
}

typedef struct {
    const physlab_query *query;
    physlab_body_visitor *visit;
    void *context;
} Overlap;

static void visit_overlap(cpShape *shape, cpContactPointSet *points, void *data) {
    (void)points;
    const Overlap *overlap = data;
    if (sees(overlap->query, shape)) overlap->visit(overlap->context, handle_of(shape));
}

void physlab_overlap(const physlab_world *world, const physlab_shape *def, const physlab_query *query,
                     physlab_body_visitor *visit, void *context) {
    /* The space's own static body lies at the origin, and has no shapes. */
    cpShape *shape = make_shape(cpSpaceGetStaticBody(world->space), def);
    cpShapeSetFilter(shape, filter_of(query));
    cpSpaceShapeQuery(world->space, shape, visit_overlap, &(Overlap){query, visit, context});
    cpShapeFree(shape);
}
