//! Joints, against answers that mechanics gives.

mod faults;
mod game;
mod life;
mod limbs;
mod mechanics;
mod rigid;
mod sweeps;

use physlab_engine::{
    BodyDef, Handle, JointDef, JointHandle, JointKind, JointState, Mass, Settings, Shape, Solver,
    Vec2, World,
};

use crate::support::scene::*;

fn world_with(solver: Solver, mut settings: Settings) -> World {
    settings.solver = solver;
    World::new(settings).unwrap()
}

/// A rod of 1 kg that lies from `x` to `x + 1` on the x axis.
fn link(x: f32) -> BodyDef {
    let mut def = body(Shape::rectangle(1.0, 0.1).unwrap(), x + 0.5, 0.0);
    def.mass = Mass::Total(1.0);
    def
}

fn weighing(kilograms: f32, mut def: BodyDef) -> BodyDef {
    def.mass = Mass::Total(kilograms);
    def
}

/// Joins `b` to the world from the origin to its own.
fn tether(world: &mut World, b: Handle, def: JointDef) -> JointHandle {
    world.insert_joint(None, b, &def).unwrap()
}

#[track_caller]
fn joint(world: &World, joint: JointHandle) -> JointState {
    world.joint(joint).expect("the joint is alive")
}

fn energy(world: &World) -> f32 {
    let gravity = world.settings().gravity;
    let of = |handle| {
        let body = state(world, handle);
        let per_mass = 0.5 * body.velocity.dot(body.velocity) - gravity.dot(body.center);
        body.mass * per_mass + 0.5 * body.inertia * body.spin * body.spin
    };
    world.handles().map(of).sum()
}

/// Links that are hinged to each other along the x axis, and the first to the origin.
fn chain(
    world: &mut World,
    links: u8,
    change: impl Fn(&mut JointDef),
) -> (Vec<Handle>, Vec<JointHandle>) {
    let mut last = None;
    (0..links)
        .map(f32::from)
        .map(|x| {
            let link = world.insert(&link(x)).unwrap();
            let mut def = JointDef::new(JointKind::Revolute);
            change(&mut def);
            (
                link,
                join(world, last.replace(link), link, Vec2::new(x, 0.0), def),
            )
        })
        .unzip()
}
