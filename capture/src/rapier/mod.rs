//! Reads a world of Rapier.

mod bodies;
mod joints;
mod shapes;
mod units;

use std::collections::HashMap;

use physlab_scenarios::engine::{Settings, Solver};
use rapier2d::prelude as rp;

use self::bodies::Reader;
use self::units::Units;
use crate::scene::{Joint, LOOSE_JOINTS, Losses, Scene};
use crate::write::{Capture, Unplayable};

/// The parts of a world, for a game that keeps them apart. A `&PhysicsWorld` serves as one.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct RapierWorld<'a> {
    pub gravity: rp::Vector,
    pub integration_parameters: &'a rp::IntegrationParameters,
    pub bodies: &'a rp::RigidBodySet,
    pub colliders: &'a rp::ColliderSet,
    pub impulse_joints: &'a rp::ImpulseJointSet,
    pub multibody_joints: &'a rp::MultibodyJointSet,
}

impl<'a> From<&'a rp::PhysicsWorld> for RapierWorld<'a> {
    fn from(world: &'a rp::PhysicsWorld) -> Self {
        Self {
            gravity: world.gravity,
            integration_parameters: &world.integration_parameters,
            bodies: &world.bodies,
            colliders: &world.colliders,
            impulse_joints: &world.impulse_joints,
            multibody_joints: &world.multibody_joints,
        }
    }
}

/// Captures a world of Rapier. `name` names the bodies that checks and actions should find;
/// `|_| None` will do.
pub fn from_rapier<'a>(
    world: impl Into<RapierWorld<'a>>,
    mut name: impl FnMut(rp::RigidBodyHandle) -> Option<String>,
) -> Result<Capture, Unplayable> {
    let (world, mut losses) = (world.into(), Losses::default());
    let units = Units(world.integration_parameters.length_unit);
    let settings = settings(&world, units, &mut losses);
    note_mixing(world.colliders, &mut losses);
    let mut reader = Reader {
        colliders: world.colliders,
        settings,
        units,
        losses: &mut losses,
    };
    let (mut bodies, mut places) = (Vec::new(), HashMap::new());
    for (handle, body) in world.bodies.iter() {
        if let Some(mut body) = reader.body(body) {
            body.name = name(handle);
            places.insert(handle, bodies.len());
            bodies.push(body);
        }
    }
    let loose = world
        .colliders
        .iter()
        .filter(|(_, it)| it.parent().is_none());
    bodies.extend(loose.filter_map(|(_, collider)| reader.loose(collider)));

    let links = world
        .multibody_joints
        .iter()
        .filter_map(|(_, _, multibody, link)| {
            let parent = multibody.link(link.parent_id()?)?;
            Some((
                [parent, link].map(|it| it.rigid_body_handle()),
                link.joint.data,
            ))
        });
    let links = Vec::from_iter(links);
    losses.add("multibody joints, as ordinary ones", links.len());
    let ordinary = (world.impulse_joints.iter()).map(|(_, it)| ([it.body1(), it.body2()], it.data));
    let mut joints = Vec::new();
    for (ends, data) in ordinary.chain(links) {
        let [Some(&a), Some(&b)] = ends.map(|end| places.get(&end)) else {
            losses.add(LOOSE_JOINTS, true);
            continue;
        };
        let def = joints::joint(
            &data,
            [&bodies[a].def, &bodies[b].def],
            ends.map(|end| bodies::mass(&world.bodies[end], world.colliders, units)),
            units,
            &mut losses,
        );
        joints.extend(def.map(|def| Joint { a: Some(a), b, def }));
    }
    Capture::of(Scene {
        engine: "Rapier",
        unread: "the impulses of contacts and joints, how long bodies have been still, hooks, events and user data",
        settings,
        continuous: world.integration_parameters.max_ccd_substeps > 0,
        bodies,
        joints,
        losses,
    })
}

fn settings(world: &RapierWorld, units: Units, losses: &mut Losses) -> Settings {
    let (parameters, mut settings) = (world.integration_parameters, Settings::default());
    settings.gravity = units.vector(world.gravity);
    let whole = parameters.dt.recip().round();
    settings.hz = if whole.recip() == parameters.dt {
        whole
    } else {
        parameters.dt.recip()
    };
    let substeps = parameters.num_solver_iterations.clamp(1, u8::MAX.into()) as u8;
    settings.solver = Solver::Soft { substeps };
    settings.contact_margin = parameters.normalized_prediction_distance;
    // Rapier bounces at any speed.
    settings.bounce_threshold = 0.0;
    let mut moving = (world.bodies.iter().filter(|(_, body)| !body.is_fixed())).peekable();
    settings.sleep = moving.peek().is_none() || moving.any(|(_, body)| bodies::can_sleep(body));

    let speeds = world
        .bodies
        .iter()
        .filter(|(_, body)| !body.is_fixed() && bodies::can_sleep(body));
    let speeds = speeds.map(|(_, body)| body.activation().normalized_linear_threshold);
    let usual = rp::RigidBodyActivation::default_normalized_linear_threshold();
    // Rapier holds half of a body's speed against it.
    let own = speeds.reduce(f32::min).filter(|least| *least != usual);
    settings.sleep_speed = own.map_or(settings.sleep_speed, |least| 2.0 * least);
    settings.contact_hz = parameters.contact_softness.natural_frequency;
    settings.contact_damping = parameters.contact_softness.damping_ratio;
    settings.push_speed = parameters.normalized_max_corrective_velocity;

    let tuning = |it: &rp::IntegrationParameters| {
        let (soft, firm) = (it.contact_softness, it.static_contact_softness);
        [
            firm.natural_frequency / soft.natural_frequency,
            firm.damping_ratio - soft.damping_ratio,
            it.warmstart_coefficient,
            it.normalized_allowed_linear_error,
            it.normalized_max_linear_velocity,
            it.normalized_contact_recycle_distance,
            it.num_internal_pgs_iterations as f32,
            it.num_internal_stabilization_iterations as f32,
            it.max_ccd_substeps.max(1) as f32,
            it.contact_clustering.into(),
            it.contact_recycling.into(),
            it.friction_in_bias_pass.into(),
            it.warmstart_joints.into(),
        ]
    };
    let pairs = tuning(parameters)
        .into_iter()
        .zip(tuning(&Default::default()));
    let changed = pairs.filter(|(own, usual)| own != usual).count()
        + usize::from(usize::from(substeps) != parameters.num_solver_iterations);
    losses.add(
        "integration parameters that are not Rapier's defaults, left out",
        changed,
    );
    losses.add("units of length, turned into metres", units.0 != 1.0);
    settings
}

/// A scenario has one rule for a pair's friction and one for its restitution. Another rule makes no
/// difference if it gives the same for the values at hand.
fn note_mixing(colliders: &rp::ColliderSet, losses: &mut Losses) {
    use rp::CoefficientCombineRule::{self as Rule, GeometricMean, Max};
    let solid = || (colliders.iter_enabled().map(|(_, it)| it)).filter(|it| !it.is_sensor());
    let others = |own: Rule, read: fn(&rp::Collider) -> (f32, Rule)| {
        let values = || solid().map(|it| read(it).0);
        let extremes = [
            values().fold(f32::MAX, f32::min),
            values().fold(0.0, f32::max),
        ];
        let differs = |&(value, rule): &(f32, Rule)| {
            let mix = |other, rule| Rule::combine(value, other, rule, rule);
            extremes
                .iter()
                .any(|&other| (mix(other, rule) - mix(other, own)).abs() > 1e-6)
        };
        solid().map(read).filter(differs).count()
    };
    let friction = others(GeometricMean, |it| {
        (it.friction(), it.friction_combine_rule())
    });
    losses.add(
        "colliders' rules for a pair's friction, as the geometric mean",
        friction,
    );
    let restitution = others(Max, |it| (it.restitution(), it.restitution_combine_rule()));
    losses.add(
        "colliders' rules for a pair's restitution, as the larger",
        restitution,
    );
}
