
/* Shapes */

/* A scenario has 32 layers. If the game uses a higher one, those in use move down, in their order. */
static inline uint32_t plc_layers(const PlcWriter *w, uint64_t bits) {
    uint64_t packed = 0, next = 1;
    if (w->categories >> 32 == 0 || bits == UINT64_MAX) return (uint32_t)bits;
    for (uint64_t bit = 1; bit; bit <<= 1) {
        if (!(w->categories & bit)) continue;
        if (bits & bit) packed |= next;
        next <<= 1;
    }
    return (uint32_t)packed;
}

static inline void plc_material(PlcWriter *w, b2ShapeId shape) {
    b2SurfaceMaterial material = b2Shape_GetSurfaceMaterial(shape);
    b2Filter filter = b2Shape_GetFilter(shape);
    uint32_t layer = plc_layers(w, filter.categoryBits), mask = plc_layers(w, filter.maskBits);
    plc_unless(w, ", friction: ", material.friction, 0.6f);
    plc_unless(w, ", restitution: ", material.restitution, 0.0f);
    if (layer != 1) plc_bits(w, ", layer: ", layer);
    if (mask != UINT32_MAX) plc_bits(w, ", mask: ", mask);
    if (b2Shape_IsSensor(shape)) plc_put(w, ", sensor: true");
    plc_unless(w, ", surface_speed: ", material.tangentSpeed / w->unit, 0.0f);
    plc_unless(w, ", rolling_resistance: ", material.rollingResistance, 0.0f);
    plc_lose(w, "shapes' pre-solve callbacks, left out", b2Shape_ArePreSolveEventsEnabled(shape));
}

static inline void plc_polygon(PlcWriter *w, b2Polygon polygon) {
    const b2Vec2 *v = polygon.vertices;
    bool is_box = polygon.count == 4 && v[2].x > 0.0f && v[2].y > 0.0f && plc_same(v[0], b2Neg(v[2])) &&
                  plc_same(v[1], b2Neg(v[3])) && v[1].x == v[2].x && v[3].y == v[2].y;
    if (is_box) {
        plc_number(w, "shape: Box(width: ", 2.0f * v[2].x / w->unit);
        plc_number(w, ", height: ", 2.0f * v[2].y / w->unit);
        plc_put(w, ")");
    } else {
        for (int i = 0; i < polygon.count; i++) plc_vector(w, i ? ", " : "shape: Polygon([", v[i]);
        plc_put(w, "])");
    }
    plc_unless(w, ", rounding: ", polygon.radius / w->unit, 0.0f);
}

static inline bool plc_is_link(b2ShapeId shape) {
    return b2Shape_GetType(shape) == b2_chainSegmentShape;
}

/* One shape, with a chain's link as a plain segment. */
static inline void plc_shape(PlcWriter *w, b2ShapeId shape) {
    b2ShapeType type = b2Shape_GetType(shape);
    if (type == b2_circleShape) {
        b2Circle circle = b2Shape_GetCircle(shape);
        plc_number(w, "shape: Circle(radius: ", circle.radius / w->unit);
        plc_put(w, ")");
        if (!plc_same(circle.center, b2Vec2_zero)) plc_vector(w, ", position: ", circle.center);
    } else if (type == b2_capsuleShape) {
        b2Capsule capsule = b2Shape_GetCapsule(shape);
        plc_vector(w, capsule.radius > 0.0f ? "shape: Capsule(from: " : "shape: Segment(from: ", capsule.center1);
        plc_vector(w, ", to: ", capsule.center2);
        plc_unless(w, ", radius: ", capsule.radius / w->unit, 0.0f);
        plc_put(w, ")");
    } else if (type == b2_polygonShape) {
        plc_polygon(w, b2Shape_GetPolygon(shape));
    } else {
        b2Segment segment = plc_is_link(shape) ? b2Shape_GetChainSegment(shape).segment : b2Shape_GetSegment(shape);
        plc_vector(w, "shape: Segment(from: ", segment.point1);
        plc_vector(w, ", to: ", segment.point2);
        plc_put(w, ")");
        plc_lose(w, "links of chains on dynamic bodies, as two-sided segments", plc_is_link(shape));
    }
    plc_material(w, shape);
}

static inline bool plc_follows(b2ShapeId link, b2ShapeId next) {
    b2Filter a = b2Shape_GetFilter(link), b = b2Shape_GetFilter(next);
    b2SurfaceMaterial own = b2Shape_GetSurfaceMaterial(link), other = b2Shape_GetSurfaceMaterial(next);
    return plc_is_link(next) &&
           plc_same(b2Shape_GetChainSegment(link).segment.point2, b2Shape_GetChainSegment(next).segment.point1) &&
           own.friction == other.friction && own.restitution == other.restitution && own.tangentSpeed == other.tangentSpeed &&
           own.rollingResistance == other.rollingResistance && a.categoryBits == b.categoryBits &&
           a.maskBits == b.maskBits;
}

static inline bool plc_bends(b2Vec2 a, b2Vec2 b, b2Vec2 c) {
    return fabsf(b2Cross(b2Normalize(b2Sub(b, a)), b2Normalize(b2Sub(c, b)))) > 1e-4f;
}

/* Writes the first of these shapes, a link, with those that follow on. Returns how many that is. */
static inline size_t plc_chain(PlcWriter *w, const b2ShapeId *links, size_t most) {
    size_t count = 1;
    while (count < most && plc_follows(links[count - 1], links[count])) count++;
    b2ChainSegment first = b2Shape_GetChainSegment(links[0]), last = b2Shape_GetChainSegment(links[count - 1]);
    bool closed = count >= 3 && plc_same(first.segment.point1, last.segment.point2);
    /* Box2D's links are solid from the right, and a scenario's from the left. */
    for (size_t i = count; i-- > 0;) {
        plc_vector(w, i + 1 == count ? "shape: Chain(points: [" : ", ", b2Shape_GetChainSegment(links[i]).segment.point2);
    }
    if (!closed) {
        plc_vector(w, ", ", first.segment.point1);
        plc_lose(w, "ghost points that bend the end of a chain, as straight on",
                 plc_bends(first.ghost1, first.segment.point1, first.segment.point2) +
                     plc_bends(last.segment.point1, last.segment.point2, last.ghost2));
    }
    plc_put(w, closed ? "], closed: true)" : "])");
    plc_material(w, links[0]);
    return count;
}

/* Fills `ordered` with a body's shapes, oldest first, and with each chain's links in their order. */
static inline void plc_list_shapes(PlcWriter *w, b2BodyId body) {
    int count = b2Body_GetShapeCount(body);
    w->shapes.count = w->ordered.count = 0;
    b2ShapeId *shapes = (b2ShapeId *)plc_extend(w, &w->shapes, (size_t)count, sizeof *shapes);
    if (!shapes) return;
    b2Body_GetShapes(body, shapes, count);
    while (count-- > 0) {
        b2ShapeId shape = shapes[count], first;
        b2ChainId chain = b2Shape_GetParentChain(shape);
        if (B2_IS_NULL(chain)) {
            plc_append(w, &w->ordered, &shape, 1, sizeof shape);
        } else if (b2Chain_GetSegments(chain, &first, 1) == 1 && B2_ID_EQUALS(first, shape)) {
            int length = b2Chain_GetSegmentCount(chain);
            b2ShapeId *links = (b2ShapeId *)plc_extend(w, &w->ordered, (size_t)length, sizeof *links);
            if (links) b2Chain_GetSegments(chain, links, length);
        }
    }
}
