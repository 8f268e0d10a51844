//! Chooses the steps and the bodies that a replay keeps.

use std::collections::{BTreeSet, HashMap};

use super::{Appearance, Frame, Look, Outline, Pose, Recording, Replay, Role};

const MOST_FRAMES: usize = 120;
const FEWEST_FRAMES: usize = 20;
const MOST_PINNED: usize = 24;
/// Over all the frames. A pose takes four to nine bytes.
const POSE_BUDGET: usize = 110_000;
/// In one frame: dynamic bodies, then all others. They are counted apart so that a floor is not
/// thinned away along with the crowd that stands on it.
const MOST_BODIES: [usize; 2] = [MOST_DYNAMIC_BODIES as usize, 2_000];
pub(crate) const MOST_DYNAMIC_BODIES: u64 = 6_000;

/// Where one body is at one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// The same for as long as the body lives, and never used for another.
    pub id: u64,
    /// How to draw it.
    pub role: Role,
    /// The shape's origin, in metres.
    pub x: f32,
    /// The shape's origin, in metres.
    pub y: f32,
    /// In radians.
    pub angle: f32,
    /// False for a sleeper.
    pub awake: bool,
}

/// Makes a [`Replay`] of bounded size from a scene of any size and length.
#[derive(Debug)]
pub struct Recorder {
    recording: Recording,
    steps: u64,
    next_step: u64,
    pinned: BTreeSet<u64>,
    /// A body is kept while its sampling key is at most the limit of its class.
    limits: [u64; 2],
    body_of_id: HashMap<u64, usize>,
    /// Each kept body's class and sampling key.
    keys: Vec<(usize, u64)>,
    appearance_of_key: HashMap<(String, Role, Vec<u32>), u32>,
}

impl Recorder {
    /// For a run of `steps` steps, at `hz` steps a second.
    pub fn new(steps: u64, hz: f32) -> Self {
        Self {
            recording: Recording {
                hz: if hz.is_finite() && hz > 0.0 { hz } else { 60.0 },
                quantum: 1.0,
                appearances: Vec::new(),
                bodies: Vec::new(),
                frames: Vec::new(),
            },
            steps,
            next_step: 0,
            pinned: BTreeSet::new(),
            limits: [u64::MAX; 2],
            body_of_id: HashMap::new(),
            keys: Vec::new(),
            appearance_of_key: HashMap::new(),
        }
    }

    /// Asks for a frame at `step` that thinning will spare, such as the step of a check. Only the
    /// first two dozen requests count.
    pub fn pin(&mut self, step: u64) {
        if self.pinned.len() < MOST_PINNED {
            self.pinned.insert(step);
        }
    }

    /// Whether [`frame`](Self::frame) should be called once `step` steps are done.
    pub fn wants(&self, step: u64) -> bool {
        step >= self.next_step || step == self.steps || self.pinned.contains(&step)
    }

    /// Records the world as it is after `step` steps; a step that was not asked for is pinned.
    /// `look` is called once for each body that is kept. A body whose pose is not finite is not.
    pub fn frame(
        &mut self,
        step: u64,
        bodies: impl IntoIterator<Item = Sighting>,
        mut look: impl FnMut(u64) -> Look,
    ) {
        if !self.wants(step) {
            self.pin(step);
        }
        let recorded = self
            .recording
            .frames
            .last()
            .is_some_and(|frame| frame.step >= step);
        if recorded || !self.wants(step) {
            return;
        }
        let (alive, kept) = self.sample(bodies);
        let mut poses: Vec<Pose> = kept
            .into_iter()
            .map(|seen| Pose {
                body: self.register(&seen, &mut look),
                x: seen.x.into(),
                y: seen.y.into(),
                angle: seen.angle.into(),
                awake: seen.awake,
            })
            .collect();
        poses.sort_by_key(|pose| pose.body);
        poses.dedup_by_key(|pose| pose.body);
        if step >= self.next_step {
            let frames = (POSE_BUDGET / poses.len().max(1)).clamp(FEWEST_FRAMES, MOST_FRAMES);
            self.next_step = step.saturating_add(self.steps.div_ceil(frames as u64).max(1));
        }
        self.recording.frames.push(Frame { step, alive, poses });
    }

    /// The replay of the frames so far.
    pub fn finish(mut self) -> Replay {
        // The limits fall as a scene grows; early frames must show the same sample as late ones.
        for frame in &mut self.recording.frames {
            frame.poses.retain(|pose| {
                let (class, key) = self.keys[pose.body];
                key <= self.limits[class]
            });
        }
        self.recording
            .drop_frames(POSE_BUDGET, FEWEST_FRAMES, |step| {
                self.pinned.contains(&step)
            });
        self.recording.quantum = quantum(&self.recording.appearances);
        self.recording.encode()
    }

    /// Counts the bodies, and keeps an even sample of each class.
    fn sample(&mut self, bodies: impl IntoIterator<Item = Sighting>) -> (u64, Vec<Sighting>) {
        let mut alive = 0;
        let mut kept = [Vec::new(), Vec::new()];
        for seen in bodies {
            alive += 1;
            let (class, key) = sample_key(&seen);
            let finite = seen.x.is_finite() && seen.y.is_finite() && seen.angle.is_finite();
            if finite && key <= self.limits[class] {
                kept[class].push(seen);
                if kept[class].len() > MOST_BODIES[class] {
                    let limit = self.limits[class] / 4 * 3;
                    kept[class].retain(|seen| sample_key(seen).1 <= limit);
                    self.limits[class] = limit;
                }
            }
        }
        let [dynamic, mut all] = kept;
        all.extend(dynamic);
        (alive, all)
    }

    fn register(&mut self, seen: &Sighting, look: &mut impl FnMut(u64) -> Look) -> usize {
        *self.body_of_id.entry(seen.id).or_insert_with(|| {
            let Look { name, outline } = look(seen.id);
            let bits = match &outline {
                Outline::Circle(radius) => vec![radius.to_bits()],
                Outline::Points(points) => {
                    points.as_flattened().iter().map(|x| x.to_bits()).collect()
                }
            };
            let identity = (name.clone(), seen.role, bits);
            let appearance = *self.appearance_of_key.entry(identity).or_insert_with(|| {
                self.recording.appearances.push(Appearance {
                    name,
                    role: seen.role,
                    outline,
                });
                self.recording.appearances.len() as u32 - 1
            });
            self.recording.bodies.push(appearance);
            self.keys.push(sample_key(seen));
            self.keys.len() - 1
        })
    }
}

/// A body's class, and a number spread evenly by its id, so that a thinned grid shows no stripes.
fn sample_key(seen: &Sighting) -> (usize, u64) {
    let mut key = seen.id;
    for _ in 0..2 {
        key = (key ^ (key >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }
    (usize::from(seen.role != Role::Dynamic), key)
}

/// About a two-hundredth of the smallest body, as a power of two so that it is stored exactly.
fn quantum(appearances: &[Appearance]) -> f64 {
    let sizes = appearances.iter().map(|appearance| {
        let [low, high] = appearance.outline.bounds(0.0);
        (high[0] - low[0]).max(high[1] - low[1])
    });
    let smallest = sizes.filter(|size| *size > 0.0).fold(10.0, f64::min);
    2f64.powi(smallest.max(1e-6).log2().floor() as i32 - 8)
}
