//! Stages replays side by side, for the player and for a still picture.

mod camera;
mod colours;
mod marks;
mod parting;
mod still;

use serde::Serialize;

use crate::replay::{Recording, Replay, Role};
use crate::run::Case;
use crate::words;
use camera::Region;
use colours::{KeyEntry, Palette};
use marks::Failure;
use parting::Parting;

const FEWEST_FRAMES: usize = 8;

/// What the scripts of `render/replay/` are given.
#[derive(Debug, Serialize)]
pub(crate) struct Player {
    panes: Vec<Pane>,
    key: Vec<KeyEntry>,
    comparisons: Vec<Comparison>,
    /// What the camera shows at first.
    region: Region,
    /// The step that is shown first.
    pub start: u64,
}

/// A pane against the first that has the same parameters.
#[derive(Debug, Serialize)]
struct Comparison {
    panes: [usize; 2],
    parting: Option<Parting>,
    /// A sentence, without its full stop.
    text: String,
}

/// One case of a player.
#[derive(Debug, Serialize)]
struct Pane {
    /// Stands above the picture. It is empty if there is nothing to tell the case from.
    label: String,
    replay: Replay,
    /// One for each appearance.
    colours: Vec<&'static str>,
    failures: Vec<Failure>,
    #[serde(skip)]
    recording: Recording,
}

impl Player {
    /// Of those cases that have a replay, each with its label. Their frames take about `bytes` in all.
    pub fn new(cases: &[(String, &Case)], bytes: usize) -> Option<Self> {
        let recorded = cases.iter().filter_map(|(label, case)| {
            let recording = case.replay.as_ref()?.unpack();
            (!recording.frames.is_empty()).then_some((label, *case, recording))
        });
        let recorded: Vec<Recorded> = recorded.collect();
        let comparisons = comparisons(&recorded);
        let mut palette = Palette::default();
        let pane = |(label, case, mut recording): Recorded| {
            let end = recording.frames.last()?.step;
            let steps: Vec<u64> = marks::failed(case)
                .map(|check| marks::step_of(check, end))
                .collect();
            let partings = comparisons.iter().flat_map(|it| &it.parting);
            let pinned: Vec<u64> = (steps.iter())
                .chain(partings.map(|parting| &parting.step))
                .filter_map(|step| Some(recording.frame_at(*step)?.step))
                .collect();
            let replay = recording.shrink(bytes / cases.len(), FEWEST_FRAMES, |step| {
                pinned.contains(&step)
            });
            // Packing numbers the bodies anew, and the marks must use its numbers.
            let recording = replay.unpack();
            let failures = marks::failed(case).zip(steps);
            Some(Pane {
                label: label.clone(),
                replay,
                colours: palette.colours(&recording),
                failures: failures
                    .map(|(check, step)| Failure::new(check, step, &recording))
                    .collect(),
                recording,
            })
        };
        let panes: Vec<Pane> = recorded.into_iter().filter_map(pane).collect();
        let end = (panes.iter().flat_map(|pane| pane.replay.steps())).max()?;
        let failure = panes.iter().find_map(|pane| pane.failures.first());
        Some(Self {
            key: palette.key(),
            region: camera::region(panes.iter().map(|pane| &pane.recording)),
            start: failure.map_or(end, |failure| failure.step),
            comparisons,
            panes,
        })
    }

    pub fn has_failures(&self) -> bool {
        self.panes.iter().any(|pane| !pane.failures.is_empty())
    }

    /// What a reader of the still picture must be told.
    pub fn caption(&self) -> String {
        let mut sentences = Vec::new();
        for pane in &self.panes {
            let of = if self.panes.len() > 1 {
                format!(" ({})", pane.label)
            } else {
                String::new()
            };
            if !pane.failures.is_empty() {
                let names = pane.failures.iter().map(|failure| failure.name.as_str());
                sentences.push(format!("Failed{of}: {}.", words::list(names, 3)));
            }
            sentences.extend(
                self.marked(pane)
                    .map(|failure| format!("In red{of}: {}.", failure.culprit)),
            );
            let frame = pane.recording.frame_at(self.start);
            let (shown, alive) =
                frame.map_or((0, 0), |frame| (frame.poses().count() as u64, frame.alive));
            if shown < alive {
                sentences.push(format!(
                    "Thinned to {} of {} bodies.",
                    words::count(shown),
                    words::count(alive)
                ));
            }
        }
        sentences.dedup();
        sentences.extend(self.comparisons.iter().map(|it| format!("{}.", it.text)));
        sentences.extend(self.looks().map(str::to_owned));
        sentences.join(" ")
    }

    /// Explains only the looks that the replays have.
    fn looks(&self) -> impl Iterator<Item = &'static str> {
        let recordings = || self.panes.iter().map(|pane| &pane.recording);
        let has = |role| {
            recordings().any(|recording| recording.appearances.iter().any(|look| look.role == role))
        };
        let sleeps = recordings().any(|recording| {
            let mut poses = recording.frames.iter().flat_map(|frame| &frame.moving);
            poses.any(|pose| !pose.awake && recording.appearance(pose.body).role == Role::Dynamic)
        });
        let looks = [
            (has(Role::Static), "Static bodies are grey."),
            (has(Role::Kinematic), "Kinematic bodies are dark."),
            (has(Role::Sensor), "Sensors are yellow."),
            (has(Role::Disabled), "Disabled bodies are faint."),
            (sleeps, "Sleepers are pale."),
        ];
        looks
            .into_iter()
            .filter_map(|(seen, words)| seen.then_some(words))
    }

    /// The failure whose culprit the pane marks at first.
    fn marked<'a>(&self, pane: &'a Pane) -> Option<&'a Failure> {
        let first = self.panes.iter().find_map(|pane| pane.failures.first())?;
        let same = pane
            .failures
            .iter()
            .find(|failure| failure.check == first.check);
        same.filter(|failure| !failure.bodies.is_empty() || failure.joint.is_some())
    }
}

/// A case with its label and its replay.
type Recorded<'a> = (&'a String, &'a Case, Recording);

fn comparisons(recorded: &[Recorded]) -> Vec<Comparison> {
    let compare = |(index, (label, case, theirs)): (usize, &Recorded)| {
        let first = recorded[..index].iter().position(|(_, other, ours)| {
            other.summary.params == case.summary.params && parting::are_comparable(ours, theirs)
        })?;
        let (other, _, ours) = &recorded[first];
        let parting = parting::find(ours, theirs);
        let text = match &parting {
            Some(parting) => format!("{other} and {label} part {}", parting.text),
            None => format!("{other} and {label} stay together in every frame that both have"),
        };
        Some(Comparison {
            panes: [first, index],
            parting,
            text,
        })
    };
    recorded.iter().enumerate().filter_map(compare).collect()
}
