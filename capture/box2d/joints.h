
/* Joints */

/* In the terms of a scenario's `local` joint. */
typedef struct PlcJoint {
    b2JointId id;
    const PlcBody *a, *b;
    b2Vec2 anchor_a, anchor_b, axis;
    b2Rot reference;
} PlcJoint;

static inline const PlcBody *plc_find(const PlcWriter *w, b2BodyId id) {
    PlcBody key = {id, 0, NULL, 0, 0};
    return (const PlcBody *)bsearch(&key, w->bodies.items, w->bodies.count, sizeof key, plc_by_id);
}

static inline PlcJoint plc_read_joint(const PlcWriter *w, b2JointId id) {
    PlcJoint joint;
    joint.id = id;
    joint.a = plc_find(w, b2Joint_GetBodyA(id));
    joint.b = plc_find(w, b2Joint_GetBodyB(id));
#ifdef PLC_BOX2D_3_2
    b2Transform a = b2Joint_GetLocalFrameA(id), b = b2Joint_GetLocalFrameB(id);
    joint.anchor_a = a.p;
    joint.anchor_b = b.p;
    joint.axis = b2Rot_GetXAxis(a.q);
    joint.reference = b2InvMulRot(b.q, a.q);
#else
    float angle = b2Joint_GetReferenceAngle(id);
    joint.anchor_a = b2Joint_GetLocalAnchorA(id);
    joint.anchor_b = b2Joint_GetLocalAnchorB(id);
    joint.axis = b2Joint_GetLocalAxisA(id);
    joint.reference.c = cosf(angle);
    joint.reference.s = sinf(angle);
#endif
    return joint;
}

static inline void plc_open_pair(PlcWriter *w, const char *kind, const PlcJoint *joint) {
    plc_put(w, "        ");
    plc_put(w, kind);
    plc_put(w, "(a: \"");
    plc_member(w, joint->a);
    plc_put(w, "\", b: \"");
    plc_member(w, joint->b);
    plc_put(w, "\"");
}

static inline void plc_open_joint(PlcWriter *w, const char *kind, const PlcJoint *joint) {
    plc_open_pair(w, kind, joint);
    plc_put(w, b2Joint_GetCollideConnected(joint->id) ? ", collide: true, local: true" : ", local: true");
#ifdef PLC_BOX2D_3_2
    float force = b2Joint_GetForceThreshold(joint->id), torque = b2Joint_GetTorqueThreshold(joint->id);
    if (force < FLT_MAX) plc_number(w, ", break_force: ", force / w->unit);
    if (torque < FLT_MAX) plc_number(w, ", break_torque: ", torque / w->unit / w->unit);
    /* Box2D only reports them. What happens then is the game's own code. */
    plc_lose(w, "joints' thresholds for events, as the loads that break them", force < FLT_MAX || torque < FLT_MAX);
#endif
}

static inline void plc_open_at(PlcWriter *w, const char *kind, const PlcJoint *joint, bool has_axis) {
    plc_open_joint(w, kind, joint);
    plc_vector(w, ", at: ", joint->anchor_a);
    plc_vector(w, ", at_b: ", joint->anchor_b);
    if (has_axis) plc_pair(w, ", axis: ", joint->axis.x, joint->axis.y);
    if (joint->reference.c != 1.0f || joint->reference.s != 0.0f) {
        plc_pair(w, ", reference: ", joint->reference.c, joint->reference.s);
    }
}

static inline void plc_open_line(PlcWriter *w, const char *kind, const PlcJoint *joint, float length) {
    plc_open_joint(w, kind, joint);
    plc_vector(w, ", from: ", joint->anchor_a);
    plc_vector(w, ", to: ", joint->anchor_b);
    plc_number(w, ", length: ", length / w->unit);
}

static inline void plc_spring(PlcWriter *w, float hertz, float damping, float target) {
    plc_number(w, ", spring: (hz: ", hertz);
    plc_number(w, ", damping: ", damping);
    plc_unless(w, ", target: ", target, 0.0f);
    plc_put(w, ")");
}

static inline void plc_motor(PlcWriter *w, float speed, float most) {
    plc_number(w, ", motor: (speed: ", speed);
    plc_number(w, ", max: ", most);
    plc_put(w, ")");
}

static inline void plc_revolute(PlcWriter *w, const PlcJoint *joint) {
    b2JointId id = joint->id;
    plc_open_at(w, "Revolute", joint, false);
    if (b2RevoluteJoint_IsLimitEnabled(id)) {
        plc_pair(w, ", limits: ", b2RevoluteJoint_GetLowerLimit(id), b2RevoluteJoint_GetUpperLimit(id));
    }
    if (b2RevoluteJoint_IsSpringEnabled(id)) {
        plc_spring(w, b2RevoluteJoint_GetSpringHertz(id), b2RevoluteJoint_GetSpringDampingRatio(id),
                   b2RevoluteJoint_GetTargetAngle(id));
    }
    if (b2RevoluteJoint_IsMotorEnabled(id)) {
        plc_motor(w, b2RevoluteJoint_GetMotorSpeed(id), b2RevoluteJoint_GetMaxMotorTorque(id) / w->unit / w->unit);
    }
}

static inline void plc_prismatic(PlcWriter *w, const PlcJoint *joint) {
    b2JointId id = joint->id;
    plc_open_at(w, "Prismatic", joint, true);
    if (b2PrismaticJoint_IsLimitEnabled(id)) {
        plc_pair(w, ", limits: ", b2PrismaticJoint_GetLowerLimit(id) / w->unit, b2PrismaticJoint_GetUpperLimit(id) / w->unit);
    }
    if (b2PrismaticJoint_IsSpringEnabled(id)) {
        plc_spring(w, b2PrismaticJoint_GetSpringHertz(id), b2PrismaticJoint_GetSpringDampingRatio(id),
                   b2PrismaticJoint_GetTargetTranslation(id) / w->unit);
    }
    if (b2PrismaticJoint_IsMotorEnabled(id)) {
        plc_motor(w, b2PrismaticJoint_GetMotorSpeed(id) / w->unit, b2PrismaticJoint_GetMaxMotorForce(id) / w->unit);
    }
}

static inline void plc_wheel(PlcWriter *w, const PlcJoint *joint) {
    b2JointId id = joint->id;
    plc_open_at(w, "Wheel", joint, true);
    if (b2WheelJoint_IsLimitEnabled(id)) {
        plc_pair(w, ", limits: ", b2WheelJoint_GetLowerLimit(id) / w->unit, b2WheelJoint_GetUpperLimit(id) / w->unit);
    }
    /* A wheel that names no spring would get the default one. */
    plc_spring(w, b2WheelJoint_IsSpringEnabled(id) ? b2WheelJoint_GetSpringHertz(id) : 0.0f,
               b2WheelJoint_GetSpringDampingRatio(id), 0.0f);
    if (b2WheelJoint_IsMotorEnabled(id)) {
        plc_motor(w, b2WheelJoint_GetMotorSpeed(id), b2WheelJoint_GetMaxMotorTorque(id) / w->unit / w->unit);
    }
}

/* A rod, a spring, a rope, or the last two. Returns how many joints that makes. */
static inline int plc_distance(PlcWriter *w, const PlcJoint *joint) {
    b2JointId id = joint->id;
    float least = b2DistanceJoint_GetMinLength(id), most = b2DistanceJoint_GetMaxLength(id);
    float hertz = b2DistanceJoint_GetSpringHertz(id), slop = 0.005f * w->unit;
    bool is_limited = b2DistanceJoint_IsLimitEnabled(id), has_spring = hertz > 0.0f || !is_limited;
    if (!b2DistanceJoint_IsSpringEnabled(id) || (is_limited && least >= most)) {
        plc_open_line(w, "Distance", joint, b2DistanceJoint_GetLength(id));
        return 1;
    }
#ifdef PLC_BOX2D_3_2
    float pull, push;
    b2DistanceJoint_GetSpringForceRange(id, &pull, &push);
    plc_lose(w, "springs' ranges of force, left out", pull > -FLT_MAX || push < FLT_MAX);
#endif
    plc_lose(w, "motors of distance joints, left out", b2DistanceJoint_IsMotorEnabled(id));
    plc_lose(w, "least lengths of distance joints, left out", is_limited && least > slop);
    if (has_spring) {
        plc_open_line(w, "Distance", joint, b2DistanceJoint_GetLength(id));
        plc_spring(w, hertz, b2DistanceJoint_GetSpringDampingRatio(id), 0.0f);
    }
    if (has_spring && is_limited) plc_put(w, "),\n");
    if (is_limited) plc_open_line(w, "Rope", joint, most);
    return has_spring + is_limited;
}

/* Writes a joint that drags a point towards a target. Returns false if it is not such. */
static inline bool plc_target(PlcWriter *w, PlcJoint joint) {
    b2JointId id = joint.id;
#ifdef PLC_BOX2D_3_2
    if (b2Joint_GetType(id) != b2_motorJoint) return false;
    float hertz = b2MotorJoint_GetLinearHertz(id), damping = b2MotorJoint_GetLinearDampingRatio(id);
    float most = b2MotorJoint_GetMaxSpringForce(id);
    if (hertz <= 0.0f || most <= 0.0f) return false;
    plc_lose(w, "motor joints' velocities and torques, left out",
             b2MotorJoint_GetMaxVelocityForce(id) > 0.0f || b2MotorJoint_GetMaxVelocityTorque(id) > 0.0f ||
                 b2MotorJoint_GetMaxSpringTorque(id) > 0.0f);
#else
    if (b2Joint_GetType(id) != b2_mouseJoint) return false;
    float hertz = b2MouseJoint_GetSpringHertz(id), damping = b2MouseJoint_GetSpringDampingRatio(id);
    float most = b2MouseJoint_GetMaxForce(id);
    joint.anchor_a = b2Body_GetLocalPoint(joint.a->id, b2MouseJoint_GetTarget(id));
#endif
    plc_open_at(w, "Target", &joint, false);
    plc_spring(w, hertz, damping, 0.0f);
    plc_number(w, ", max: ", most / w->unit);
    return true;
}

/* Returns how many of a scenario's joints it makes. */
static inline int plc_joint(PlcWriter *w, b2JointId id) {
    PlcJoint joint = plc_read_joint(w, id);
    b2JointType type = b2Joint_GetType(id);
    float hertz, damping;
    int count = 1;
    if (!joint.a || !joint.b) return 0;
    b2Joint_GetConstraintTuning(id, &hertz, &damping);
    plc_lose(w, "joints' own stiffness, left out", hertz != 60.0f || damping != 2.0f);
    if (type == b2_revoluteJoint) {
        plc_revolute(w, &joint);
    } else if (type == b2_prismaticJoint) {
        plc_prismatic(w, &joint);
    } else if (type == b2_wheelJoint) {
        plc_wheel(w, &joint);
    } else if (type == b2_distanceJoint) {
        count = plc_distance(w, &joint);
    } else if (type == b2_weldJoint) {
        plc_open_at(w, "Weld", &joint, false);
        plc_lose(w, "soft welds, as rigid", b2WeldJoint_GetLinearHertz(id) > 0.0f || b2WeldJoint_GetAngularHertz(id) > 0.0f);
    } else if (type == b2_filterJoint && !b2Joint_GetCollideConnected(id)) {
        plc_open_pair(w, "Apart", &joint);
    } else if (!plc_target(w, joint)) {
        /* A spring of 0 Hz holds nothing, and still keeps its bodies from meeting. */
        plc_open_line(w, "Distance", &joint, w->unit);
        plc_spring(w, 0.0f, 0.0f, 0.0f);
        plc_lose(w, "motor joints without a linear spring, as joints that hold nothing", type != b2_filterJoint);
    }
    plc_put(w, "),\n");
    return count;
}
