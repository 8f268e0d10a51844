//! Seeded random sequences of every call that changes a world, checked against the models as they go.

use physlab_engine::{
    BodyDef, BodyError, BodyKind, Filter, Handle, Layout, Mass, Platform, Pose, Settings, Vec2,
    World,
};

use super::digest::{digest, step_and_digest};
use super::handle_model::HandleModel;
use super::ledger::Ledger;
use super::random::Random;
use super::scene::{body, floor};

/// A script never has more bodies than this.
pub const MOST_BODIES: usize = 48;
const WIDE: f32 = 8.0;
const HIGH: f32 = 2.0;

pub struct Script {
    pub world: World,
    pub ledger: Ledger,
    /// The digest after each step.
    pub trace: Vec<u64>,
    /// How many steps ended with a dynamic body asleep.
    pub steps_with_sleepers: usize,
    model: HandleModel,
    random: Random,
    /// Decides when to reload. It is apart from `random`, so that the calls stay the same.
    reloads: Option<Random>,
}

impl Script {
    pub fn new(seed: u64, settings: Settings, platform: Platform) -> Self {
        Self {
            world: World::with_platform(settings, platform).unwrap(),
            ledger: Ledger::default(),
            trace: Vec::new(),
            steps_with_sleepers: 0,
            model: HandleModel::default(),
            random: Random::new(seed),
            reloads: None,
        }
    }

    /// Also saves at random moments, between any two calls, and goes on in a random layout.
    pub fn reloading(mut self) -> Self {
        self.reloads = Some(Random::new(1));
        self
    }

    /// Plays bursts of calls, with quiet spells between them in which bodies fall asleep.
    pub fn play(mut self) -> Self {
        for _ in 0..5 {
            if self.random.one_in(5) {
                self.clear();
            }
            if self.model.living.len() < MOST_BODIES {
                self.insert(floor(40.0));
            }
            for _ in 0..70 {
                self.call();
                self.maybe_reload();
                if self.random.one_in(3) {
                    self.step();
                }
            }
            self.rest();
        }
        self
    }

    /// Steps with no calls, but for stopping every body now and then, which hastens sleep.
    fn rest(&mut self) {
        for step in 0..self.random.pick(&[5, 100, 140]) {
            if step == 40 || step == 55 {
                for &handle in self.model.living.keys() {
                    self.world.set_velocity(handle, Vec2::ZERO).unwrap();
                    self.world.set_spin(handle, 0.0).unwrap();
                }
            }
            self.step();
        }
    }

    pub fn step(&mut self) {
        self.trace.push(step_and_digest(&mut self.world));
        self.ledger.record(&self.world);
        self.model.check(&self.world);
        let mut bodies = self
            .world
            .handles()
            .filter_map(|handle| self.world.body(handle));
        let asleep = bodies.any(|body| body.kind == BodyKind::Dynamic && !body.awake);
        drop(bodies);
        self.steps_with_sleepers += usize::from(asleep);
        self.maybe_reload();
    }

    fn maybe_reload(&mut self) {
        let Some(random) = &mut self.reloads else {
            return;
        };
        if random.one_in(7) {
            let platform = Platform::new(random.pick(&Layout::ALL));
            let loaded = World::load(&self.world.save(), platform).unwrap();
            assert_eq!(
                digest(&loaded),
                digest(&self.world),
                "step {}",
                loaded.steps()
            );
            self.world = loaded;
            self.model.living.values_mut().for_each(|def| def.user = 0);
        }
    }

    fn clear(&mut self) {
        self.world.clear();
        self.model.cleared();
    }

    fn insert(&mut self, def: BodyDef) {
        self.model.inserted(self.world.insert(&def).unwrap(), def);
    }

    fn call(&mut self) {
        if self.model.living.len() < MOST_BODIES && self.random.one_in(3) {
            let def = random_body(&mut self.random);
            return self.insert(def);
        }
        let handle = self.target();
        let expected = self
            .model
            .living
            .get(&handle)
            .map(|_| ())
            .ok_or(BodyError::Stale);
        assert_eq!(self.change(handle), expected);
    }

    /// Mostly a living body, sometimes any that there ever was.
    fn target(&mut self) -> Handle {
        let living: Vec<Handle> = self.model.living.keys().copied().collect();
        let any = living.is_empty() || self.random.one_in(5);
        self.random
            .pick(if any { &self.model.issued } else { &living })
    }

    fn change(&mut self, handle: Handle) -> Result<(), BodyError> {
        let (world, random) = (&mut self.world, &mut self.random);
        let def = self.model.living.get_mut(&handle);
        match random.below(11) {
            0 => world.set_pose(handle, random_pose(random)),
            1 => world.set_velocity(handle, random.point(4.0)),
            2 => world.set_spin(handle, random.between(-6.0, 6.0)),
            3 => world.set_mass(handle, random.between(0.2, 5.0)),
            4 => world.apply_force(handle, random.point(40.0), random.between(-3.0, 3.0)),
            5 => world.apply_impulse(handle, random.point(1.0), random.between(-0.1, 0.1)),
            6 => {
                let filter = random_filter(random);
                def.into_iter().for_each(|def| def.filter = filter);
                world.set_filter(handle, filter)
            }
            7 => {
                let user = random.bits();
                def.into_iter().for_each(|def| def.user = user);
                world.set_user(handle, user)
            }
            8 => {
                world.reserve(random.below(4), random.below(2)).ok();
                world
                    .interpolated_pose(handle, 0.5)
                    .map(|_| ())
                    .ok_or(BodyError::Stale)
            }
            _ => {
                self.model.removed(handle);
                world.remove(handle)
            }
        }
    }
}

fn random_pose(random: &mut Random) -> Pose {
    let position = Vec2::new(random.between(-WIDE, WIDE), random.between(0.3, HIGH));
    Pose {
        position,
        rotation: random.rotation(),
    }
}

pub fn random_filter(random: &mut Random) -> Filter {
    Filter {
        layer: random.pick(&[1, 1, 1, 2, 3, 1 << 31]),
        mask: random.pick(&[u32::MAX, u32::MAX, u32::MAX, 1, 2, 0]),
    }
}

fn random_body(random: &mut Random) -> BodyDef {
    use BodyKind::{Dynamic, Kinematic, Static};
    let Pose { position, rotation } = random_pose(random);
    let mut def = body(random.shape(), position.x, position.y);
    def.kind = random.pick(&[
        Dynamic, Dynamic, Dynamic, Dynamic, Dynamic, Static, Kinematic,
    ]);
    def.rotation = rotation;
    if def.kind != Static && random.one_in(2) {
        def.velocity = random.point(3.0);
        def.spin = random.between(-4.0, 4.0);
    }
    if random.one_in(4) {
        def.mass = Mass::Total(random.between(0.2, 5.0));
    }
    if random.one_in(4) {
        def.filter = random_filter(random);
    }
    def.friction = random.pick(&[0.6, 0.6, 0.0, 1.2]);
    def.restitution = random.pick(&[0.0, 0.0, 0.6]);
    def.linear_damping = random.pick(&[0.0, 0.0, 2.0]);
    def.angular_damping = random.pick(&[0.0, 3.0]);
    def.extra_iterations = random.pick(&[0, 0, 3]);
    def.sensor = random.one_in(8);
    def.user = random.bits();
    def
}
