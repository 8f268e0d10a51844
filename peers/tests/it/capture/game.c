/* A game on Box2D. `game SCENE STEPS FILE` captures a scene after that many steps, tells the report
 * on standard error, and prints the bodies of that moment and of each of the next 120 steps. */
#include <locale.h>

#include "physlab_capture.h"

static b2WorldId world;
static b2BodyId bodies[64];
static int count;
/* The game's units in a metre. */
static float u = 1.0f;

static b2Vec2 at(float x, float y) {
    b2Vec2 point = {x * u, y * u};
    return point;
}

static b2BodyDef placed(b2BodyType type, float x, float y) {
    b2BodyDef def = b2DefaultBodyDef();
    def.type = type;
    def.position = at(x, y);
    return def;
}

static b2BodyId add(b2BodyDef def) {
    return bodies[count++] = b2CreateBody(world, &def);
}

static b2ShapeDef material(float density, float friction, float restitution) {
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = density / (u * u);
    def.material.friction = friction;
    def.material.restitution = restitution;
    return def;
}

static b2BodyId box(b2BodyDef def, b2ShapeDef shape) {
    b2BodyId body = add(def);
    b2Polygon polygon = b2MakeBox(0.5f * u, 0.25f * u);
    b2CreatePolygonShape(body, &shape, &polygon);
    return body;
}

static b2BodyId plank(float x, float y) {
    return box(placed(b2_dynamicBody, x, y), material(1.3f, 0.6f, 0.0f));
}

static b2BodyId thrown(float x) {
    b2BodyDef def = placed(b2_dynamicBody, x, 1.5f);
    def.rotation = b2MakeRot(0.1f * x);
    def.linearVelocity = at(0.3f, -1.0f);
    def.angularVelocity = 0.7f;
    def.linearDamping = 0.2f;
    def.angularDamping = 0.4f;
    def.gravityScale = 0.9f;
    return add(def);
}

static b2BodyId ground(void) {
    b2BodyId body = add(placed(b2_staticBody, 0.0f, 0.0f));
    b2Vec2 floor[] = {at(41, 0), at(40, 0), at(1, 0), at(-20, 0), at(-21, 0)};
    b2Vec2 hill[] = {at(-18, 0), at(-14, 0), at(-15, 0.5f), at(-17, 0.9f)};
    b2ChainDef def = b2DefaultChainDef();
    def.points = floor;
    def.count = 5;
    b2CreateChain(body, &def);
    def.points = hill;
    def.count = 4;
    def.isLoop = true;
    b2CreateChain(body, &def);
    return body;
}

static void shapes(void) {
    b2ShapeDef def = material(2.1f, 0.3f, 0.4f);
    b2Circle ball = {at(0, 0), 0.4f * u}, knob = {at(0.6f, 0.1f), 0.3f * u};
    b2Capsule capsule = {at(-0.3f, 0), at(0.4f, 0.1f), 0.2f * u};
    b2Segment shelf = {at(-1, 0.3f), at(1, 0.1f)};
    b2Vec2 corners[] = {at(0, 0), at(0.9f, 0.1f), at(0.2f, 0.7f)};
    b2Hull hull = b2ComputeHull(corners, 3);
    b2Polygon sharp = b2MakePolygon(&hull, 0.0f), blunt = b2MakePolygon(&hull, 0.1f * u);
    b2CreateCircleShape(thrown(-16), &def, &ball);
    b2CreateCircleShape(thrown(-12), &def, &knob);
    b2CreateCapsuleShape(thrown(-9), &def, &capsule);
    b2CreateSegmentShape(add(placed(b2_staticBody, -9, 0.3f)), &def, &shelf);
    b2CreatePolygonShape(thrown(-6), &def, &sharp);
    b2CreatePolygonShape(thrown(-3), &def, &blunt);
    b2BodyId both = thrown(0);
    b2CreateCapsuleShape(both, &def, &capsule);
    def = material(5.0f, 0.9f, 0.0f);
    def.isSensor = true;
    b2CreateCircleShape(both, &def, &knob);

    b2MassData mass = {3.0f, at(0.1f, -0.1f), 0.5f * u * u};
    b2Body_SetMassData(plank(3, 1), mass);
    b2BodyDef lift = placed(b2_kinematicBody, 6, 0.5f), upright = placed(b2_dynamicBody, 6.6f, 1.2f);
    lift.linearVelocity = at(0, 0.3f);
    lift.angularVelocity = 0.1f;
    box(lift, material(1, 0.8f, 0));
    upright.isBullet = true;
    mass.rotationalInertia = 0.0f;
    b2Body_SetMassData(box(upright, material(1, 0.8f, 0)), mass);
    /* Each falls through the one before it: by a group, and then by a category past 32. */
    def = material(1, 0.6f, 0);
    def.filter.groupIndex = -2;
    box(placed(b2_dynamicBody, 9, 0.3f), def);
    def.filter.categoryBits = 1ull << 40;
    box(placed(b2_dynamicBody, 9, 1.0f), def);
    def = material(1, 0.6f, 0);
    def.filter.maskBits = ~(1ull << 40);
    box(placed(b2_dynamicBody, 9, 2.0f), def);
}

/* Joins `a` at a point to the left end of a new plank, whose middle is at x and y. */
#ifdef PLC_BOX2D_3_2
#define JOIN(def, a, x, y) \
    def.base.bodyIdA = a; \
    def.base.bodyIdB = plank(x, y); \
    def.base.localFrameA.p = b2Body_GetLocalPoint(a, at(x - 0.5f, y)); \
    def.base.localFrameB.p = at(-0.5f, 0)
#define TURN(def, angle) def.base.localFrameB.q = b2MakeRot(-(angle))
#define SLANT(def, angle) def.base.localFrameA.q = def.base.localFrameB.q = b2MakeRot(angle)
#else
#define JOIN(def, a, x, y) \
    def.bodyIdA = a; \
    def.bodyIdB = plank(x, y); \
    def.localAnchorA = b2Body_GetLocalPoint(a, at(x - 0.5f, y)); \
    def.localAnchorB = at(-0.5f, 0)
#define TURN(def, angle) def.referenceAngle = angle
#define SLANT(def, angle) def.localAxisA = b2Rot_GetXAxis(b2MakeRot(angle))
#endif
#define SPRING(def, frequency) def.enableSpring = true, def.hertz = frequency, def.dampingRatio = 0.3f

static void joints(void) {
    /* Only its joints lead to this body. */
    b2BodyId sky = add(placed(b2_staticBody, 20, 10));
    b2RevoluteJointDef hinge = b2DefaultRevoluteJointDef();
    JOIN(hinge, sky, 12, 8);
    TURN(hinge, 0.2f);
    SPRING(hinge, 1.0f);
    hinge.enableLimit = hinge.enableMotor = true;
    hinge.lowerAngle = -0.6f, hinge.upperAngle = 0.3f, hinge.targetAngle = 0.1f;
    hinge.motorSpeed = 1.0f, hinge.maxMotorTorque = 0.5f * u * u;
    b2CreateRevoluteJoint(world, &hinge);

    b2WeldJointDef weld = b2DefaultWeldJointDef();
    b2BodyId arm = bodies[count - 1];
    JOIN(weld, arm, 13, 8);
    TURN(weld, 0.05f);
    b2CreateWeldJoint(world, &weld);

    b2PrismaticJointDef rail = b2DefaultPrismaticJointDef();
    JOIN(rail, sky, 16, 8);
    SLANT(rail, 0.7f);
    SPRING(rail, 0.5f);
    rail.enableLimit = rail.enableMotor = true;
    rail.lowerTranslation = -0.4f * u, rail.upperTranslation = u, rail.targetTranslation = 0.2f * u;
    rail.motorSpeed = 0.5f * u, rail.maxMotorForce = u;
    b2CreatePrismaticJoint(world, &rail);

    for (int sprung = 0; sprung < 2; sprung++) {
        b2WheelJointDef wheel = b2DefaultWheelJointDef();
        JOIN(wheel, sky, 19.0f + 3 * sprung, 8);
        SLANT(wheel, 1.3f);
        wheel.enableSpring = sprung;
        wheel.enableLimit = wheel.enableMotor = true;
        wheel.lowerTranslation = -0.5f * u, wheel.upperTranslation = 0.5f * u;
        wheel.motorSpeed = -0.5f, wheel.maxMotorTorque = 5 * u * u;
        b2CreateWheelJoint(world, &wheel);
    }
    /* A rod, a spring, a rope, and a spring in a rope. */
    for (int kind = 0; kind < 4; kind++) {
        b2DistanceJointDef line = b2DefaultDistanceJointDef();
        JOIN(line, sky, 25.0f + 3 * kind, 8);
        b2Body_SetTransform(bodies[count - 1], at(25.0f + 3 * kind, 7), b2MakeRot(-1.2f));
        SPRING(line, kind == 2 ? 0.0f : 0.8f);
        line.length = 0.6f * u, line.maxLength = 0.9f * u;
        line.enableSpring = kind > 0, line.enableLimit = kind > 1;
        b2CreateDistanceJoint(world, &line);
    }
    b2FilterJointDef filter = b2DefaultFilterJointDef();
    b2BodyId low = plank(38, 0.3f), high = plank(38, 1.2f);
#ifdef PLC_BOX2D_3_2
    filter.base.bodyIdA = low, filter.base.bodyIdB = high;
#else
    filter.bodyIdA = low, filter.bodyIdB = high;
#endif
    b2CreateFilterJoint(world, &filter);
}

static void sleepers(void) {
    b2WeldJointDef weld = b2DefaultWeldJointDef();
    b2BodyId low = plank(5, 0.25f);
    JOIN(weld, low, 6, 0.25f);
    b2CreateWeldJoint(world, &weld);
    plank(5, 0.75f);
    b2BodyDef sinking = placed(b2_dynamicBody, 5, 2.55f);
    sinking.gravityScale = 0.1f;
    box(sinking, material(1, 0.6f, 0));
    /* No query finds this one. */
    b2ShapeDef debris = material(1, 0.6f, 0);
    debris.filter.maskBits = 0;
    box(placed(b2_dynamicBody, 0, 5), debris);
}

static void oddities(b2BodyId anchor) {
    const char *names[] = {"a", "a[0]", "a[ 0]", "\"),\n\\\r$x", "\xc3\xa9\xf0\x9f\x99\x82", "\xe2\x82 \xff"};
    for (int i = 0; i < 6; i++) {
        b2WeldJointDef weld = b2DefaultWeldJointDef();
        JOIN(weld, anchor, 2.0f * i, 3);
        weld.angularHertz = i < 2 ? 5.0f : 0.0f;
        b2CreateWeldJoint(world, &weld);
        b2Body_SetName(anchor = bodies[count - 1], names[i]);
    }
    b2MotorJointDef motor = b2DefaultMotorJointDef();
    b2ShapeDef belt = material(0, 0.6f, 0);
    belt.material.tangentSpeed = 1.0f;
    belt.material.rollingResistance = 0.25f;
    b2BodyId weightless = box(placed(b2_dynamicBody, -5, 3), belt);
#ifdef PLC_BOX2D_3_2
    motor.base.bodyIdA = anchor, motor.base.bodyIdB = weightless;
#else
    motor.bodyIdA = anchor, motor.bodyIdB = weightless;
#endif
    b2CreateMotorJoint(world, &motor);
    b2BodyDef upright = placed(b2_dynamicBody, -7, 3);
#ifdef PLC_BOX2D_3_2
    upright.motionLocks.angularZ = true;
#else
    upright.fixedRotation = true;
#endif
    box(upright, material(1, 0.6f, 0));
#ifdef PLC_BOX2D_3_2
    motor.base.bodyIdB = plank(-11, 3), motor.base.forceThreshold = 50;
    motor.linearHertz = 4, motor.linearDampingRatio = 0.5f, motor.maxSpringForce = 30;
    b2CreateMotorJoint(world, &motor);
    b2Body_Disable(motor.base.bodyIdB);
#endif
    b2Body_Disable(plank(-9, 3));
    count--;
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    if (strcmp(argv[1], "pixels") == 0) b2SetLengthUnitsPerMeter(u = 32.0f);
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = at(0.0f, -9.81f);
    def.restitutionThreshold = 0.7f * u;
    world = b2CreateWorld(&def);
    b2BodyId anchor = ground();
    if (strcmp(argv[1], "sleepers") == 0) {
        sleepers();
    } else if (strcmp(argv[1], "oddities") == 0) {
        oddities(anchor);
    } else {
        shapes();
        joints();
    }
    for (int step = atoi(argv[2]); step > 0; step--) b2World_Step(world, 1.0f / 60.0f, 3);

    setlocale(LC_ALL, "");
    PhyslabCapture capture = physlab_capture(world, 1.0f / 60.0f, 3, argv[3]);
    setlocale(LC_ALL, "C");
    fputs(capture.report, stderr);
    for (int step = 0; step <= 120 && capture.written; step++) {
        for (int i = 0; i < count; i++) {
            b2Vec2 p = b2Body_GetPosition(bodies[i]), v = b2Body_GetLinearVelocity(bodies[i]);
            b2Rot q = b2Body_GetRotation(bodies[i]);
            printf("%.9g %.9g %.9g %.9g %.9g %.9g %.9g %d\n", p.x / u, p.y / u, q.c, q.s, v.x / u, v.y / u,
                   b2Body_GetAngularVelocity(bodies[i]), b2Body_IsAwake(bodies[i]));
        }
        b2World_Step(world, 1.0f / 60.0f, 3);
    }
    b2DestroyWorld(world);
    return !capture.written;
}
