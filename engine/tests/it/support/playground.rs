//! A world with bodies of every kind and shape, and a record of their pieces that the engine has no
//! part in.

use std::collections::BTreeMap;

use physlab_engine::{
    BodyDef, BodyKind, BroadPhase, Capacity, Compound, Figure, Filter, Handle, JointCapacity,
    Layout, Limits, Mass, Part, Platform, Pose, Rotation, Settings, Shape, Vec2, World,
};

use super::calls::random_filter;
use super::random::Random;
use super::scene::{BROAD_PHASES, floor, platform, widths};

/// Bodies start within this distance of the origin, above the floor.
pub const REACH: f32 = 7.0;

#[derive(Clone, Copy)]
pub struct Known {
    pub shape: Shape,
    /// On its body.
    pub pose: Pose,
    pub filter: Filter,
    pub sensor: bool,
    pub one_sided: bool,
}

pub struct Playground {
    pub world: World,
    pub pieces: BTreeMap<Handle, Vec<Known>>,
    pub random: Random,
}

/// Room for all that a playground's tests add.
pub fn ample() -> Capacity {
    let mut limits = Limits::new(200);
    (limits.pieces, limits.shapes, limits.contacts) = (600, 800, 3000);
    limits.joints = JointCapacity::new(100);
    Capacity::Fixed(limits)
}

/// Each layout once, while the widths and the broad phases take turns.
pub fn assorted() -> impl Iterator<Item = (Platform, BroadPhase)> {
    let widths: Vec<_> = widths().collect();
    (Layout::ALL.into_iter().enumerate()).map(move |(index, layout)| {
        let simd = widths[index % widths.len()];
        (platform(layout, simd, 1), BROAD_PHASES[index / 2])
    })
}

pub fn any_shape(random: &mut Random) -> Shape {
    let rounding = random.pick(&[0.0, 0.0, 0.05, 0.3]);
    random.shape().rounded(rounding).unwrap()
}

/// An inner pose as the frame outside an outer one sees it.
pub fn compose(outer: Pose, inner: Pose) -> Pose {
    let Rotation { cos, sin } = inner.rotation;
    let Vec2 { x: cos, y: sin } = outer.rotation.apply(Vec2::new(cos, sin));
    Pose {
        position: outer.apply(inner.position),
        rotation: Rotation { cos, sin },
    }
}

impl Playground {
    pub fn new(settings: Settings, platform: Platform, seed: u64, bodies: usize) -> Self {
        let mut playground = Self {
            world: World::with_platform(settings, platform).unwrap(),
            pieces: BTreeMap::new(),
            random: Random::new(seed),
        };
        playground.add_plain(&floor(60.0));
        (0..bodies).for_each(|_| playground.add());
        playground
    }

    pub fn pose(&mut self) -> Pose {
        let mut pose = self.random.pose(REACH);
        pose.position.y = pose.position.y.abs() + 0.5;
        pose
    }

    pub fn add(&mut self) {
        use BodyKind::{Dynamic, Kinematic, Static};
        let (pose, random) = (self.pose(), &mut self.random);
        let mut def = BodyDef::new(any_shape(random));
        (def.position, def.rotation) = (pose.position, pose.rotation);
        def.kind = random.pick(&[Dynamic, Dynamic, Dynamic, Static, Static, Kinematic]);
        let speed = random.pick(&[0.0, 2.0, if def.kind == Dynamic { 60.0 } else { 2.0 }]);
        (def.velocity, def.mass) = (random.point(speed), Mass::Total(1.0));
        (def.filter, def.sensor) = (random_filter(random), random.one_in(6));
        (def.asleep, def.bullet) = (random.one_in(4), random.one_in(4));
        (def.fixed_rotation, def.user) = (random.one_in(6), random.bits());
        def.gravity_scale = random.pick(&[1.0, 1.0, 1.0, 0.5]);
        def.collision_group = random.pick(&[0, 0, 0, 0, 3, -2]);
        match random.one_in(3) {
            true => self.add_compound(&def),
            false => self.add_plain(&def),
        }
    }

    fn add_plain(&mut self, def: &BodyDef) {
        let known = Known {
            shape: def.shape,
            pose: Pose::default(),
            filter: def.filter,
            sensor: def.sensor,
            one_sided: false,
        };
        self.pieces
            .insert(self.world.insert(def).unwrap(), vec![known]);
    }

    fn add_compound(&mut self, def: &BodyDef) {
        let random = &mut self.random;
        let parts = (0..1 + random.below(3)).map(|_| {
            let mut part = Part::new(match def.kind != BodyKind::Dynamic && random.one_in(2) {
                true => Figure::Chain {
                    points: [-1.0, 0.0, 1.0]
                        .map(|x| Vec2::new(x, random.between(-0.4, 0.4)))
                        .into(),
                    closed: false,
                    two_sided: random.one_in(3),
                },
                false => Figure::Convex(random.solid().rounded(random.pick(&[0.0, 0.1])).unwrap()),
            });
            (part.pose, part.filter) = (random.pose(0.8), random_filter(random));
            part.sensor = random.one_in(6);
            part
        });
        let compound = Compound::new(parts.collect()).unwrap();
        let known = compound.pieces().iter().map(|piece| Known {
            shape: piece.shape,
            pose: piece.pose,
            filter: compound.parts()[piece.part].filter,
            sensor: compound.parts()[piece.part].sensor,
            one_sided: piece.one_sided,
        });
        let handle = self.world.insert_compound(def, &compound).unwrap();
        self.pieces.insert(handle, known.collect());
    }

    /// Any but the floor.
    pub fn any_body(&mut self) -> Handle {
        let index = 1 + self.random.below(self.pieces.len() - 1);
        *self.pieces.keys().nth(index).unwrap()
    }

    /// Makes one change between steps.
    pub fn edit(&mut self) {
        let (handle, pose) = (self.any_body(), self.pose());
        let (world, random) = (&mut self.world, &mut self.random);
        match random.below(8) {
            0 | 1 => self.add(),
            2 => {
                world.remove(handle).unwrap();
                self.pieces.remove(&handle);
            }
            3 => world.set_pose(handle, pose).unwrap(),
            4 => {
                let filter = random_filter(random);
                world.set_filter(handle, filter).unwrap();
                let pieces = self.pieces.get_mut(&handle).unwrap();
                pieces.iter_mut().for_each(|piece| piece.filter = filter);
            }
            5 => world.set_user(handle, random.bits()).unwrap(),
            6 => world
                .set_material(handle, random.between(0.0, 1.0), 0.2)
                .unwrap(),
            _ => world.apply_force(handle, random.point(300.0), 1.0).unwrap(),
        }
    }
}
