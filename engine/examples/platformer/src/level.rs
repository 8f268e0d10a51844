//! From left to right: a low beam, a conveyor, a ledge under a coin, a ferry over a pit, the goal.

use physlab_engine::{BodyDef, BodyKind, Compound, Figure, Handle, Part, Shape, Vec2, World};

use crate::Result;

pub const BELT_SPEED: f32 = -2.0;
pub const FERRY_SPEED: f32 = 2.0;
/// The steps that the ferry takes to cross.
pub const CROSSING: u64 = 195;

/// The bodies that the game or its picture must tell apart.
pub struct Level {
    pub belt: Handle,
    pub ledge: Handle,
    pub coin: Handle,
    pub ferry: Handle,
    pub goal: Handle,
}

fn fixture(shape: Shape, x: f32, y: f32) -> BodyDef {
    let mut def = BodyDef::new(shape);
    (def.kind, def.position) = (BodyKind::Static, Vec2::new(x, y));
    def
}

fn block([left, right]: [f32; 2], [bottom, top]: [f32; 2]) -> Result<BodyDef> {
    let shape = Shape::rectangle(right - left, top - bottom)?;
    Ok(fixture(shape, (left + right) / 2.0, (bottom + top) / 2.0))
}

impl Level {
    pub fn build(world: &mut World) -> Result<Self> {
        world.insert(&block([-2.0, -1.0], [-3.0, 8.0])?)?; // A wall.
        world.insert(&block([-1.0, 9.0], [-3.0, 0.0])?)?; // The floor.
        world.insert(&block([4.0, 7.0], [1.2, 8.0])?)?; // The beam.
        world.insert(&block([14.0, 18.0], [-3.0, 0.0])?)?; // The near bank.
        world.insert(&block([27.0, 32.0], [-3.0, 1.5])?)?; // The far bank.
        world.insert(&block([32.0, 33.0], [-3.0, 8.0])?)?; // A wall.

        let mut belt = block([9.0, 14.0], [-0.5, 0.0])?;
        belt.surface_speed = BELT_SPEED;

        // Drawn from left to right, a one-sided chain is solid only from above.
        let ledge = Part::new(Figure::Chain {
            points: vec![Vec2::new(15.0, 1.5), Vec2::new(18.0, 1.5)],
            closed: false,
            two_sided: false,
        });
        let mut origin = BodyDef::without_shape();
        origin.kind = BodyKind::Static;

        let mut ferry = block([18.0, 20.5], [1.1, 1.5])?;
        ferry.kind = BodyKind::Kinematic;

        let mut coin = fixture(Shape::circle(0.3)?, 16.5, 4.6);
        let mut goal = block([30.0, 31.0], [1.5, 4.0])?;
        (coin.sensor, goal.sensor) = (true, true);

        Ok(Self {
            belt: world.insert(&belt)?,
            ledge: world.insert_compound(&origin, &Compound::new(vec![ledge])?)?,
            coin: world.insert(&coin)?,
            ferry: world.insert(&ferry)?,
            goal: world.insert(&goal)?,
        })
    }

    /// The ferry's clock is the world's count of steps, so a rollback takes it back too.
    pub fn drive_ferry(&self, world: &mut World) -> Result<()> {
        let outward = world.steps() % (2 * CROSSING) < CROSSING;
        let speed = if outward { FERRY_SPEED } else { -FERRY_SPEED };
        Ok(world.set_velocity(self.ferry, Vec2::new(speed, 0.0))?)
    }
}
