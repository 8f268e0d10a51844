//! What a frame holds, and each thing as a row of whole numbers.
//!
//! The numbers that change most often come first. `render/replay/unpack.js` reads the same rows.

use std::f64::consts::TAU;

use super::table::{LARGEST, Numbers, Row};

/// In radians.
const ANGLE_UNIT: f64 = TAU / 16384.0;
/// In radians a second.
const SPIN_UNIT: f64 = 1.0 / 256.0;
const NORMAL_UNIT: f64 = 1.0 / 128.0;
/// Format 2 had a row for each of up to so many points of a pair, so the keys of pairs are this far apart.
const PAIR_POINTS: u64 = 16;
/// Keeps the key of a contact below [`LARGEST`].
pub const MOST_BODIES_WITH_CONTACTS: usize = 1 << 20;

/// What rows are packed against.
pub struct Units<'a> {
    /// In metres, and in metres a second.
    pub quantum: f64,
    /// How many bodies and groups of joints the stored replay has.
    pub bodies: usize,
    pub joint_groups: usize,
    /// For packing: where each body of the recording is in the stored replay.
    pub places: &'a [u32],
}

impl Units<'_> {
    fn place(&self, body: u32) -> u64 {
        self.places[body as usize].into()
    }

    fn body(&self, place: impl TryInto<u32>) -> Option<u32> {
        place
            .try_into()
            .ok()
            .filter(|place| (*place as usize) < self.bodies)
    }

    fn quanta(&self, [x, y]: [f32; 2]) -> [i64; 2] {
        [whole(x.into(), self.quantum), whole(y.into(), self.quantum)]
    }

    fn metres(&self, x: i64, y: i64) -> [f32; 2] {
        [x, y].map(|quanta| (quanta as f64 * self.quantum) as f32)
    }
}

fn whole(value: f64, unit: f64) -> i64 {
    ((value / unit).round() as i64).clamp(-LARGEST, LARGEST)
}

pub trait Packed: Sized {
    fn pack(&self, units: &Units) -> Row;
    fn unpack(key: u64, numbers: Numbers, units: &Units) -> Option<Self>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    pub body: u32,
    pub x: f64,
    pub y: f64,
    pub angle: f64,
    pub velocity: [f32; 2],
    pub spin: f32,
    pub awake: bool,
}

impl Packed for Pose {
    fn pack(&self, units: &Units) -> Row {
        let (x, y) = (whole(self.x, units.quantum), whole(self.y, units.quantum));
        let (angle, spin) = (
            whole(self.angle, ANGLE_UNIT),
            whole(self.spin.into(), SPIN_UNIT),
        );
        let [vx, vy] = units.quanta(self.velocity);
        (
            units.place(self.body),
            [x, y, angle, vx, vy, spin, (!self.awake).into(), 0],
        )
    }

    fn unpack(
        key: u64,
        [x, y, angle, vx, vy, spin, asleep, _]: Numbers,
        units: &Units,
    ) -> Option<Self> {
        Some(Self {
            body: units.body(key)?,
            x: x as f64 * units.quantum,
            y: y as f64 * units.quantum,
            angle: angle as f64 * ANGLE_UNIT,
            velocity: units.metres(vx, vy),
            spin: (spin as f64 * SPIN_UNIT) as f32,
            awake: asleep == 0,
        })
    }
}

/// Two bodies that the engine holds a contact for, the lower index first. An engine finds its
/// contacts before it moves the bodies, so the player works out from the poses where they touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Contact(pub [u32; 2]);

impl Packed for Contact {
    fn pack(&self, units: &Units) -> Row {
        let [a, b] = self.0.map(|body| units.place(body));
        ((a * units.bodies as u64 + b) * PAIR_POINTS, [0; 8])
    }

    fn unpack(key: u64, _: Numbers, units: &Units) -> Option<Self> {
        let (pair, bodies) = (key / PAIR_POINTS, units.bodies as u64);
        Some(Self([
            units.body(pair.checked_div(bodies)?)?,
            units.body(pair % bodies)?,
        ]))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Joint {
    /// Its index in the recording's groups of joints, and its own number in that group.
    pub group: u32,
    pub member: u32,
    /// None is the world, or a body that the replay leaves out.
    pub bodies: [Option<u32>; 2],
    pub anchors: [[f32; 2]; 2],
    pub broken: bool,
}

impl Packed for Joint {
    fn pack(&self, units: &Units) -> Row {
        let [[ax, ay], [bx, by]] = self.anchors.map(|anchor| units.quanta(anchor));
        let [a, b] = self
            .bodies
            .map(|body| body.map_or(0, |body| units.place(body) as i64 + 1));
        let key = u64::from(self.member) * units.joint_groups as u64 + u64::from(self.group);
        // The second anchor is nearly always where the first is.
        let [dx, dy] = [bx - ax, by - ay].map(|quanta| quanta.clamp(-LARGEST, LARGEST));
        (key, [ax, ay, dx, dy, a, b, self.broken.into(), 0])
    }

    fn unpack(key: u64, [x, y, dx, dy, a, b, broken, _]: Numbers, units: &Units) -> Option<Self> {
        let body = |number: i64| match number {
            0 => Some(None),
            _ => units.body(number.checked_sub(1)?).map(Some),
        };
        let groups = units.joint_groups as u64;
        Some(Self {
            member: key.checked_div(groups)?.try_into().ok()?,
            group: (key % groups) as u32,
            bodies: [body(a)?, body(b)?],
            broken: broken != 0,
            anchors: [
                units.metres(x, y),
                units.metres(x.checked_add(dx)?, y.checked_add(dy)?),
            ],
        })
    }
}

/// A ray, or a circle that was swept along one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cast {
    /// Its place among the casts of its step, which the recorder gives it.
    pub number: u32,
    /// Where it started.
    pub from: [f32; 2],
    /// Where it stopped.
    pub to: [f32; 2],
    /// 0 for a ray.
    pub radius: f32,
    /// Whether something stopped it.
    pub hit: bool,
    /// Of the surface that it hit; zeros if that is not known.
    pub normal: [f32; 2],
}

impl Packed for Cast {
    fn pack(&self, units: &Units) -> Row {
        let ([x, y], [end_x, end_y]) = (units.quanta(self.from), units.quanta(self.to));
        let radius = whole(self.radius.into(), units.quantum);
        let [nx, ny] = self.normal.map(|part| whole(part.into(), NORMAL_UNIT));
        (
            self.number.into(),
            [x, y, end_x, end_y, self.hit.into(), radius, nx, ny],
        )
    }

    fn unpack(
        key: u64,
        [x, y, end_x, end_y, hit, radius, nx, ny]: Numbers,
        units: &Units,
    ) -> Option<Self> {
        Some(Self {
            number: key.try_into().ok()?,
            from: units.metres(x, y),
            to: units.metres(end_x, end_y),
            radius: units.metres(radius, 0)[0],
            hit: hit != 0,
            normal: [nx, ny].map(|part| (part as f64 * NORMAL_UNIT) as f32),
        })
    }
}
