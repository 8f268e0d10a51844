//! Rapier's bodies and colliders.

use physlab_scenarios::engine::{
    BodyDef, BodyKind, Compound, Figure, Filter, Mass, MassProperties, Part, Pose, Settings,
    Solver, Vec2,
};
use rapier2d::prelude as rp;

use super::shapes::Parts;
use super::units::Units;
use crate::chains;
use crate::scene::{Body, INVALID_BODIES, Load, Losses};

/// Two libraries' sums for the inertia of one shape agree to this share.
const SAME_SUM: f32 = 1e-5;

pub fn can_sleep(body: &rp::RigidBody) -> bool {
    body.activation().normalized_linear_threshold >= 0.0
}

/// Rapier tells that from one that is off by itself only in that it cannot be switched on.
fn is_off_with_its_body(collider: &rp::Collider) -> bool {
    !collider.is_enabled() && {
        let mut copy = collider.clone();
        copy.set_enabled(true);
        !copy.is_enabled()
    }
}

/// As the next step will find it. A body's own mass is not added in until then.
pub fn mass(body: &rp::RigidBody, colliders: &rp::ColliderSet, units: Units) -> MassProperties {
    let mut body = body.clone();
    body.recompute_mass_properties_from_colliders(colliders);
    let mut own = body.mass_properties().local_mprops;
    for collider in body.colliders().iter().filter_map(|&it| colliders.get(it)) {
        if let Some(pose) = collider
            .position_wrt_parent()
            .filter(|_| is_off_with_its_body(collider))
        {
            own += collider.mass_properties().transform_by(pose);
        }
    }
    MassProperties {
        mass: own.mass(),
        center: units.vector(own.local_com),
        inertia: units.area(own.principal_inertia()),
    }
}

pub struct Reader<'a> {
    pub colliders: &'a rp::ColliderSet,
    pub settings: Settings,
    pub units: Units,
    pub losses: &'a mut Losses,
}

impl Reader<'_> {
    /// A collider without a body stands still.
    pub fn loose(&mut self, collider: &rp::Collider) -> Option<Body> {
        let mut parts = Vec::new();
        self.collider(collider, &rp::Pose::IDENTITY, false, &mut parts);
        let Pose { position, rotation } = self.units.pose(collider.position());
        let def = BodyDef {
            kind: BodyKind::Static,
            position,
            rotation,
            ..BodyDef::without_shape()
        };
        let load = Load {
            force: Vec2::ZERO,
            torque: 0.0,
            lasts: true,
        };
        self.finish(def, Some(parts).filter(|it| !it.is_empty())?, load)
    }

    pub fn body(&mut self, body: &rp::RigidBody) -> Option<Body> {
        self.losses
            .add("parts of soft bodies, left out", body.soft_body().is_some());
        if body.soft_body().is_some() {
            return None;
        }
        let def = self.definition(body);
        let (is_dynamic, mut parts) = (def.kind == BodyKind::Dynamic, Vec::new());
        for collider in body
            .colliders()
            .iter()
            .filter_map(|&it| self.colliders.get(it))
        {
            let pose = collider
                .position_wrt_parent()
                .unwrap_or(&rp::Pose::IDENTITY);
            self.collider(collider, pose, is_dynamic, &mut parts);
        }
        let mut load = Load {
            force: self.units.vector(body.user_force()),
            torque: self.units.area(body.user_torque()),
            lasts: true,
        };
        // An action would wake it.
        if def.asleep {
            self.losses.add(
                "forces on sleeping bodies, left out",
                load.force != Vec2::ZERO || load.torque != 0.0,
            );
            (load.force, load.torque) = (Vec2::ZERO, 0.0);
        }
        self.finish(def, parts, load)
    }

    fn definition(&mut self, body: &rp::RigidBody) -> BodyDef {
        let Pose { position, rotation } = self.units.pose(body.position());
        let mut def = BodyDef {
            kind: BodyKind::Static,
            position,
            rotation,
            enabled: body.is_enabled(),
            ..BodyDef::without_shape()
        };
        if body.is_fixed() {
            return def;
        }
        (def.velocity, def.spin) = (self.units.vector(body.linvel()), body.angvel());
        def.asleep = body.is_sleeping();
        let own = mass(body, self.colliders, self.units);
        self.note_limits(body);
        if !body.is_dynamic() || own.mass == 0.0 {
            self.losses.add(
                "dynamic bodies without mass, as kinematic",
                body.is_dynamic(),
            );
            let is_off_centre = def.spin != 0.0 && own.center != Vec2::ZERO;
            self.losses.add(
                "kinematic bodies that turn about a centre of mass, as about their origin",
                is_off_centre,
            );
            def.kind = BodyKind::Kinematic;
            return def;
        }
        (def.kind, def.mass) = (BodyKind::Dynamic, Mass::Total(own.mass));
        (def.center, def.inertia) = (Some(own.center), Some(own.inertia));
        def.fixed_rotation = body.is_rotation_locked() || own.inertia == 0.0;
        self.losses.add(
            "spins of bodies that nothing can turn, left out",
            def.fixed_rotation && def.spin != 0.0,
        );
        (def.gravity_scale, def.bullet) = (body.gravity_scale(), body.is_ccd_enabled());
        def.linear_damping = self.damping(body.linear_damping());
        def.angular_damping = self.damping(body.angular_damping());
        def
    }

    fn note_limits(&mut self, body: &rp::RigidBody) {
        let sleep = |it: &rp::RigidBodyActivation| {
            [
                it.normalized_linear_threshold,
                it.angular_threshold,
                it.time_until_sleep,
            ]
        };
        let mut usual = rp::RigidBodyActivation::active();
        if self.settings.sleep_speed != Settings::default().sleep_speed {
            usual.normalized_linear_threshold = 0.5 * self.settings.sleep_speed;
        }
        let has_own_sleep = sleep(body.activation()) != sleep(&usual);
        let extra = body.additional_solver_iterations() + body.additional_pgs_iterations();
        for (what, applies) in [
            (
                "bodies' own rules for sleep, left out",
                self.settings.sleep && has_own_sleep,
            ),
            (
                "locks on translation, left out",
                body.locked_axes()
                    .intersects(rp::LockedAxes::TRANSLATION_LOCKED),
            ),
            ("dominance groups, left out", body.dominance_group() != 0),
            ("bodies' additional iterations, left out", extra > 0),
            (
                "soft continuous collision, left out",
                body.soft_ccd_prediction() > 0.0,
            ),
            (
                "kinematic bodies that are moved by position, at their last velocity",
                body.body_type() == rp::RigidBodyType::KinematicPositionBased,
            ),
        ] {
            self.losses.add(what, applies);
        }
    }

    /// Rapier damps once a step. This is what does the same when it acts in every substep.
    fn damping(&self, damping: f32) -> f32 {
        let substeps = match self.settings.solver {
            Solver::Soft { substeps } => f64::from(substeps),
            Solver::Impulse { .. } => 1.0,
        };
        let hz = f64::from(self.settings.hz);
        (((f64::from(damping) / hz).ln_1p() / substeps).exp_m1() * hz * substeps) as f32
    }

    fn collider(
        &mut self,
        collider: &rp::Collider,
        pose: &rp::Pose,
        is_dynamic: bool,
        list: &mut Vec<Part>,
    ) {
        if !collider.is_enabled() && !is_off_with_its_body(collider) {
            return self.losses.add("disabled colliders, left out", true);
        }
        let (groups, solver) = (collider.collision_groups(), collider.solver_groups());
        for (what, applies) in [
            (
                "solver groups, left out",
                solver != rp::InteractionGroups::all(),
            ),
            (
                "collision groups of which either side suffices, as needing both",
                groups.test_mode == rp::InteractionTestMode::Or,
            ),
            (
                "colliders' hooks, left out",
                !collider.active_hooks().is_empty(),
            ),
            ("contact skins, left out", collider.contact_skin() != 0.0),
            (
                "colliders' active collision types, left out",
                collider.active_collision_types() != Default::default(),
            ),
            (
                "negative frictions or restitutions, as 0",
                collider.friction().min(collider.restitution()) < 0.0,
            ),
        ] {
            self.losses.add(what, applies);
        }
        let model = Part {
            friction: collider.friction().max(0.0),
            restitution: collider.restitution().max(0.0),
            filter: Filter {
                layer: groups.memberships.bits(),
                mask: groups.filter.bits(),
            },
            sensor: collider.is_sensor(),
            ..Part::new(Figure::Outline(Vec::new()))
        };
        Parts {
            list,
            model,
            is_dynamic,
            units: self.units,
            losses: self.losses,
        }
        .add(collider.shape(), pose);
    }

    fn finish(&mut self, def: BodyDef, parts: Vec<Part>, load: Load) -> Option<Body> {
        if Compound::default().mass(&def).is_err() {
            self.losses.add(INVALID_BODIES, true);
            return None;
        }
        let (def, parts) = match plain(&def, &parts) {
            Some(plain) => (plain, None),
            None if def.kind == BodyKind::Dynamic => (def, Some(parts)),
            None => (def, Some(chains::join(parts))),
        };
        Some(Body {
            name: None,
            def,
            parts,
            load,
        })
    }
}

/// The body as one of a single shape, if it is that: a compound would cost more to step.
fn plain(def: &BodyDef, parts: &[Part]) -> Option<BodyDef> {
    let &[
        Part {
            figure: Figure::Convex(shape),
            pose,
            friction,
            restitution,
            filter,
            sensor,
            ..
        },
    ] = parts
    else {
        return None;
    };
    let plain = BodyDef {
        shape,
        friction,
        restitution,
        filter,
        sensor,
        center: None,
        inertia: None,
        ..*def
    };
    let even = MassProperties::of(&plain);
    let is_even = def.center.zip(def.inertia).is_none_or(|(center, inertia)| {
        (center - even.center).length() <= SAME_SUM * shape.inertia_per_mass().sqrt()
            && (def.fixed_rotation || (inertia - even.inertia).abs() <= SAME_SUM * inertia)
    });
    (pose == Pose::default() && is_even).then_some(plain)
}
