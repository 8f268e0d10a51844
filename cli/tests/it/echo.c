/* Added to the starter by library.rs. Each function answers with numbers that it was given, so that
 * one scenario's checks need every one of them to arrive. Its one joint is the last that was made. */

static physlab_joint joint;
static bool joined;

static physlab_result echo(physlab_world *world, physlab_handle handle, float x, float y) {
    world->bodies[handle >> 32].center = (physlab_vec2){x, y};
    return physlab_ok();
}

physlab_result physlab_insert(physlab_world *world, const physlab_body *def, physlab_handle *handle) {
    const physlab_settings *s = &world->settings;
    world->settings.collisions = false;
    plain_insert(world, def, handle);
    if (def->disabled) return echo(world, *handle, def->shapes->surface_speed, def->shapes->rolling_resistance);
    return echo(world, *handle, s->contact_hz + s->contact_damping, s->push_speed + s->sleep_speed);
}

physlab_result physlab_apply(physlab_world *world, physlab_handle handle, const physlab_change *change) {
    const physlab_body *body = change->body;
    if (change->kind < PHYSLAB_SET_ENABLED) return plain_apply(world, handle, change);
    if (body) return echo(world, handle, 100 * change->kind + body->mass, body->inertia + body->center.x);
    return echo(world, handle, change->kind, change->scalar + change->bits);
}

physlab_result physlab_walk(physlab_world *world, physlab_handle body, const physlab_stride *stride) {
    return echo(world, body, stride->velocity.x + stride->velocity.y, stride->max_slope + stride->step_height);
}

void physlab_events(const physlab_world *world, physlab_event_visitor *visit, void *context) {
    (void)world;
    visit(context, PHYSLAB_TOUCH_BEGIN, 0, 1ull << 32);
}

void physlab_impacts(const physlab_world *world, physlab_impact_visitor *visit, void *context) {
    (void)world;
    visit(context, 1ull << 32, 0, 7);
    visit(context, 0, 1ull << 32, 6);
}

float physlab_cast(const physlab_world *w, physlab_vec2 from, physlab_vec2 to, float radius, const physlab_query *q) {
    return -1;
}

void physlab_cast_in_detail(const physlab_world *w, physlab_vec2 from, physlab_vec2 to, float radius,
                            const physlab_query *q, bool all, physlab_hit_visitor *visit, void *context) {
    visit(context, 0, 0.75f, (physlab_vec2){1, 0});
    visit(context, 0, 0.25f, (physlab_vec2){-0.6f, 0.8f});
    if (all) visit(context, 1ull << 32, 0.5f, (physlab_vec2){0, 1});
}

physlab_result physlab_insert_joint(physlab_world *world, const physlab_joint *def, physlab_handle *handle) {
    joint = *def, joined = true, *handle = 0;
    return physlab_ok();
}

physlab_result physlab_aim(physlab_world *world, physlab_handle handle, physlab_vec2 target) {
    return echo(world, joint.b, target.x + target.y, 100 * joint.kind + joint.max_force + joint.break_force);
}

void physlab_broken_joints(const physlab_world *world, physlab_joint_visitor *visit, void *context) {
    if (joined && joint.break_force < joint.max_force) visit(context, 0), joined = false;
}

physlab_result physlab_remove_joint(physlab_world *world, physlab_handle handle) { return physlab_unsupported("not this"); }
bool physlab_contains_joint(const physlab_world *world, physlab_handle handle) { return joined; }
physlab_result physlab_set_motor(physlab_world *w, physlab_handle handle, float speed, float max) { return physlab_unsupported("not this"); }
float physlab_joint_force(const physlab_world *world, physlab_handle handle) { return 0; }
