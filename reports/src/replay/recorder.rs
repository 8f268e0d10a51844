//! Chooses the steps and the bodies that a replay keeps.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use indexmap::IndexSet;

use super::look::{Appearance, Look, Role};
use super::recording::{Frame, JointGroup, Recording};
use super::rows::{Cast, Contact, Joint, Pose};
use super::sample::{Lot, sample};
use super::state::{BodyState, JointState};
use super::stored::Replay;

const MOST_FRAMES: usize = 600;
const FEWEST_FRAMES: usize = 20;
const MOST_PINNED: usize = 24;
/// Over all the frames: their [weight](Frame::weight) while recording, and their bytes when stored.
const WEIGHT: usize = 200_000;
const BYTES: usize = 900_000;
/// How many times as much of both a replay gets that has a page to itself.
const WHOLE_PAGE: usize = 6;
const MOST_CONTACTS: usize = 40_000;
const MOST_JOINTS: usize = 12_000;
const MOST_CASTS: usize = 1_000;

/// Makes a [`Replay`] of bounded size from a scene of any size and length.
#[derive(Debug)]
pub struct Recorder {
    recording: Recording,
    steps: u64,
    /// How many times the usual weight and bytes it may take.
    room: usize,
    /// The frames that the run should have, if all were like the latest.
    affordable: usize,
    /// The step of the latest frame that was due, and not merely pinned.
    last_due: Option<u64>,
    pinned: BTreeSet<u64>,
    /// A body is kept while its lot is at most the limit of its class.
    limits: [u64; 3],
    /// Each id as it was last seen, and as it was with each role and form.
    body_of_id: HashMap<u64, u32>,
    body_of_guise: HashMap<(u64, Role, u64), u32>,
    lots: Vec<Lot>,
    appearance_of_key: HashMap<(String, Role, Vec<u32>), u32>,
    joint_groups: IndexSet<JointGroup>,
    /// The latest casts that no frame has yet.
    casts: Vec<Cast>,
}

impl Recorder {
    /// For a run of `steps` steps, at `hz` steps a second.
    pub fn new(steps: u64, hz: f32) -> Self {
        Self {
            recording: Recording {
                hz: if hz.is_finite() && hz > 0.0 { hz } else { 60.0 },
                ..Recording::default()
            },
            steps,
            room: 1,
            affordable: MOST_FRAMES,
            last_due: None,
            pinned: BTreeSet::new(),
            limits: [u64::MAX; 3],
            body_of_id: HashMap::new(),
            body_of_guise: HashMap::new(),
            lots: Vec::new(),
            appearance_of_key: HashMap::new(),
            joint_groups: IndexSet::new(),
            casts: Vec::new(),
        }
    }

    /// Keeps more frames, for a replay that will have a page to itself.
    #[must_use]
    pub fn for_whole_page(self) -> Self {
        Self {
            room: WHOLE_PAGE,
            ..self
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
        self.is_due(step) || step == self.steps || self.pinned.contains(&step)
    }

    fn is_due(&self, step: u64) -> bool {
        let gap = self.steps.div_ceil(self.affordable as u64).max(1);
        self.last_due
            .is_none_or(|last| step >= last.saturating_add(gap))
    }

    /// Records the world as it is after `step` steps; a step that was not asked for is pinned.
    /// `look` is called once for each role and form of a body that is kept. A body whose pose is not finite is not.
    /// Returns whether it took the frame, to which [`contacts`](Self::contacts) and
    /// [`joints`](Self::joints) can then add.
    pub fn frame(
        &mut self,
        step: u64,
        bodies: impl IntoIterator<Item = BodyState>,
        mut look: impl FnMut(u64) -> Look,
    ) -> bool {
        if !self.wants(step) {
            self.pin(step);
        }
        let recorded = (self.recording.frames.last()).is_some_and(|frame| frame.step >= step);
        if recorded || !self.wants(step) {
            return false;
        }
        let (alive, [dynamic, other, fixed]) = sample(&mut self.limits, bodies);
        let fixed = self.poses(fixed, &mut look);
        let moving = self.poses([other, dynamic].concat(), &mut look);
        let fixed = match self.recording.frames.last() {
            Some(before) if *before.fixed == fixed => Arc::clone(&before.fixed),
            _ => Arc::new(fixed),
        };
        if self.is_due(step) {
            self.last_due = Some(step);
        }
        let casts = std::mem::take(&mut self.casts);
        (self.recording.frames).push(Frame {
            step,
            alive,
            moving,
            fixed,
            casts,
            ..Frame::default()
        });
        self.pace();
        true
    }

    /// Gives the latest frame its contacts, each as the ids of two bodies.
    pub fn contacts(&mut self, pairs: impl IntoIterator<Item = [u64; 2]>) {
        let mut contacts: Vec<Contact> = (pairs.into_iter())
            .filter_map(|[a, b]| {
                let (a, b) = (self.shown(a)?, self.shown(b)?);
                Some(Contact([a.min(b), a.max(b)]))
            })
            .collect();
        contacts.sort_unstable();
        contacts.dedup();
        // A part of them would say that bodies touch nothing when they do.
        let whole = contacts.len() <= MOST_CONTACTS;
        if let Some(frame) = self.recording.frames.last_mut() {
            frame.contacts = whole.then_some(contacts);
        }
        self.pace();
    }

    /// Gives the latest frame its joints.
    pub fn joints<'a>(&mut self, joints: impl IntoIterator<Item = JointState<'a>>) {
        let mut kept = Vec::new();
        for JointState {
            name,
            member,
            kind,
            bodies,
            anchors,
            broken,
        } in joints
        {
            let bodies = bodies.map(|id| self.shown(id?));
            if bodies[1].is_some() && kept.len() < MOST_JOINTS {
                let (name, kind) = (name.to_owned(), kind.to_owned());
                let group = self.joint_groups.insert_full(JointGroup { name, kind }).0 as u32;
                kept.push(Joint {
                    group,
                    member,
                    bodies,
                    anchors,
                    broken,
                });
            }
        }
        if let Some(frame) = self.recording.frames.last_mut() {
            frame.joints = kept;
        }
        self.pace();
    }

    /// Notes the casts of a step, before its frame. The next frame shows the latest that there were.
    pub fn casts(&mut self, casts: impl ExactSizeIterator<Item = Cast>) {
        if casts.len() > 0 {
            let stride = casts.len().div_ceil(MOST_CASTS);
            let cast = |(cast, number)| Cast { number, ..cast };
            self.casts = casts.step_by(stride).zip(0..).map(cast).collect();
        }
    }

    /// The replay of the frames so far.
    pub fn finish(mut self) -> Replay {
        self.even_out();
        self.recording.joint_groups = self.joint_groups.into_iter().collect();
        self.recording.quantum = quantum(&self.recording.appearances);
        let pinned = |step| self.pinned.contains(&step);
        self.recording
            .shrink(self.room * BYTES, FEWEST_FRAMES, pinned)
    }

    fn pace(&mut self) {
        if let [.., before, latest] | [before @ latest] = &self.recording.frames[..] {
            let weight = latest.weight(Some(before)).max(1);
            self.affordable = (self.room * WEIGHT / weight).clamp(FEWEST_FRAMES, MOST_FRAMES);
        }
    }

    /// The limits fall as a scene grows, and early frames must show the same sample as late ones.
    fn even_out(&mut self) {
        if self.limits == [u64::MAX; 3] {
            return;
        }
        let stays = |body: u32| self.lots[body as usize].is_within(&self.limits);
        let mut thinned: [Arc<Vec<Pose>>; 2] = Default::default();
        for frame in &mut self.recording.frames {
            if !Arc::ptr_eq(&thinned[0], &frame.fixed) {
                let kept = frame.fixed.iter().copied().filter(|pose| stays(pose.body));
                thinned = [Arc::clone(&frame.fixed), Arc::new(kept.collect())];
            }
            frame.fixed = Arc::clone(&thinned[1]);
            frame.moving.retain(|pose| stays(pose.body));
            if let Some(contacts) = &mut frame.contacts {
                contacts.retain(|contact| contact.0.into_iter().all(stays));
            }
            frame
                .joints
                .retain(|joint| joint.bodies.into_iter().flatten().all(stays));
        }
    }

    fn poses(&mut self, bodies: Vec<BodyState>, look: &mut impl FnMut(u64) -> Look) -> Vec<Pose> {
        let pose = |state: BodyState| Pose {
            body: self.index_of(&state, look),
            x: state.x.into(),
            y: state.y.into(),
            angle: state.angle.into(),
            velocity: state.velocity,
            spin: state.spin,
            awake: state.awake,
        };
        let mut poses: Vec<Pose> = bodies.into_iter().map(pose).collect();
        poses.sort_by_key(|pose| pose.body);
        poses.dedup_by_key(|pose| pose.body);
        poses
    }

    /// Adds the body to the recording if it is new.
    fn index_of(&mut self, state: &BodyState, look: &mut impl FnMut(u64) -> Look) -> u32 {
        let BodyState { id, role, form, .. } = *state;
        let body = *self
            .body_of_guise
            .entry((id, role, form))
            .or_insert_with(|| {
                let Look { name, outline } = look(id);
                let appearances = &mut self.recording.appearances;
                let key = (name.clone(), role, outline.bits());
                let appearance = *self.appearance_of_key.entry(key).or_insert_with(|| {
                    appearances.push(Appearance {
                        name,
                        role,
                        outline,
                    });
                    appearances.len() as u32 - 1
                });
                self.recording.bodies.push(appearance);
                self.recording.members.push(state.member);
                self.lots.push(Lot::of(state));
                self.lots.len() as u32 - 1
            });
        self.body_of_id.insert(id, body);
        if state.essential {
            self.lots[body as usize].number = 0;
        }
        body
    }

    /// The index of a body that the latest frame has.
    fn shown(&self, id: u64) -> Option<u32> {
        let (body, frame) = (*self.body_of_id.get(&id)?, self.recording.frames.last()?);
        let has = |poses: &[Pose]| poses.binary_search_by_key(&body, |pose| pose.body).is_ok();
        (has(&frame.moving) || has(&frame.fixed)).then_some(body)
    }
}

/// About a two-hundredth of the smallest body, as a power of two so that it is stored exactly.
fn quantum(appearances: &[Appearance]) -> f64 {
    let sizes = appearances.iter().map(|appearance| {
        let [low, high] = appearance.outline.bounds(0.0);
        (high[0] - low[0]).max(high[1] - low[1])
    });
    let smallest = sizes.filter(|size| *size > 0.0).fold(1.0, f64::min);
    2f64.powi(smallest.max(1e-6).log2().floor() as i32 - 8)
}
