//! The rules: one `tick` for each fixed step. Nothing here knows of a browser or a clock.

use physlab_engine::{
    BodyDef, BodyKind, Checkpoint, EventKind, Footing, Handle, Pose, Settings, Shape, Vec2, Walker,
    World,
};

use crate::Result;
use crate::level::Level;

/// The keys that are held, one bit each.
pub type Keys = u32;
pub const LEFT: Keys = 1;
pub const RIGHT: Keys = 1 << 1;
pub const JUMP: Keys = 1 << 2;
pub const CROUCH: Keys = 1 << 3;
pub const REWIND: Keys = 1 << 4;

pub const GRAVITY: f32 = 20.0;
pub const WALK_SPEED: f32 = 4.0;
pub const CRAWL_SPEED: f32 = 2.0;
pub const JUMP_SPEED: f32 = 9.0;
pub const RADIUS: f32 = 0.3;
/// The steps that can be rewound.
pub const HISTORY: usize = 600;

/// All that changes outside the world. A checkpoint does not hold it, so it is saved beside each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    pub footing: Footing,
    /// The hero's own speed upward.
    rise: f32,
    /// The speed of the ground that the hero last stood on.
    momentum: f32,
    pub has_coin: bool,
    pub won: bool,
}

pub struct Game {
    pub world: World,
    pub level: Level,
    pub hero: Handle,
    pub state: State,
    /// A ring, indexed by the count of steps, of which `saved` are in use.
    history: Vec<(Checkpoint, State)>,
    saved: usize,
}

/// The origin is at the feet, which then stay where they are when the height changes.
fn figure(height: f32) -> Result<Shape> {
    let (low, high) = (Vec2::new(0.0, RADIUS), Vec2::new(0.0, height - RADIUS));
    Ok(Shape::capsule(low, high, RADIUS)?)
}

impl Game {
    pub fn new() -> Result<Self> {
        let mut world = World::new(Settings::default())?;
        let level = Level::build(&mut world)?;
        let mut hero = BodyDef::new(figure(1.8)?);
        (hero.kind, hero.position) = (BodyKind::Kinematic, Vec2::new(0.0, 0.01));
        Ok(Self {
            hero: world.insert(&hero)?,
            world,
            level,
            state: State::default(),
            history: (0..HISTORY)
                .map(|_| (Checkpoint::new(), State::default()))
                .collect(),
            saved: 0,
        })
    }

    pub fn feet(&self) -> Pose {
        self.world
            .body(self.hero)
            .expect("the hero is never removed")
            .pose
    }

    pub fn has_fallen(&self) -> bool {
        self.feet().position.y < -3.0
    }

    /// Goes one step on or back, and says whether the world went on.
    pub fn tick(&mut self, keys: Keys) -> Result<bool> {
        if keys & REWIND != 0 {
            self.rewind()?;
            return Ok(false);
        }
        // Time stops at the end, so the way back never drops out of the history.
        if self.state.won || self.has_fallen() {
            return Ok(false);
        }
        self.save()?;
        // Platforms first, since a walk goes by their velocities.
        self.level.drive_ferry(&mut self.world)?;
        self.move_hero(keys)?;
        self.world.step()?;
        self.read_sensors()?;
        Ok(true)
    }

    fn move_hero(&mut self, keys: Keys) -> Result<()> {
        let held = |key| keys & key != 0;

        // `set_shape` does not look for room, so ask before standing up.
        let standing = figure(1.8)?;
        let (shape, speed) = if held(CROUCH) || !self.world.fits(self.hero, &standing) {
            (figure(1.0)?, CRAWL_SPEED)
        } else {
            (standing, WALK_SPEED)
        };
        self.world.set_shape(self.hero, &shape)?;

        let state = &mut self.state;
        let mut run = speed * (f32::from(held(RIGHT)) - f32::from(held(LEFT)));
        state.rise -= GRAVITY / self.world.settings().hz;
        if let Some(ground) = state.footing.ground {
            // The ground carries the hero by itself. In the air, that speed is ours to add.
            state.momentum = ground.velocity.x;
            if held(JUMP) && !held(CROUCH) {
                state.rise = JUMP_SPEED;
            }
        } else {
            run += state.momentum;
        }

        let walker = Walker {
            drop_through: held(CROUCH) && held(JUMP),
            ..Walker::default()
        };
        state.footing = self
            .world
            .walk(self.hero, Vec2::new(run, state.rise), &walker)?;
        let stopped_by = if state.rise > 0.0 {
            state.footing.ceiling
        } else {
            state.footing.ground
        };
        if stopped_by.is_some() {
            state.rise = 0.0;
        }
        Ok(())
    }

    fn read_sensors(&mut self) -> Result<()> {
        let entered = |sensor| {
            let wanted = (EventKind::SensorBegin, sensor, self.hero);
            self.world
                .events()
                .iter()
                .any(|event| (event.kind, event.a, event.b) == wanted)
        };
        self.state.won = self.state.has_coin && entered(self.level.goal);
        if entered(self.level.coin) {
            self.world.remove(self.level.coin)?; // A rewind brings it back, with the same handle.
            self.state.has_coin = true;
        }
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        let (checkpoint, state) = &mut self.history[self.world.steps() as usize % HISTORY];
        self.world.checkpoint(checkpoint)?;
        *state = self.state;
        self.saved = HISTORY.min(self.saved + 1);
        Ok(())
    }

    fn rewind(&mut self) -> Result<()> {
        if self.saved > 0 {
            let (checkpoint, state) = &self.history[(self.world.steps() - 1) as usize % HISTORY];
            self.world.restore(checkpoint)?;
            self.state = *state;
            self.saved -= 1;
        }
        Ok(())
    }
}
