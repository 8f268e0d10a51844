//! Which cases the report plays back, and how it captions them.

use std::cmp::Reverse;

use crate::document::Figure;
use crate::findings::accuracy::passes;
use crate::plots::replay::{self as picture, Player};
use crate::replay::{Recording, Replay, Role};
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice};
use crate::words::{self, check_name};
use crate::{Case, Status};

/// The poses in all of a report's replays together, at four to nine bytes each.
const POSE_BUDGET: usize = 240_000;
const FEWEST_FRAMES: usize = 8;
const MOST_REPLAYS: usize = 4;

/// `scenarios` is how many share the report's room for replays.
pub(super) fn figures(study: &Study, scenarios: usize) -> Vec<Figure> {
    let results = sweep::group(study.cases.iter().copied(), |case| sweep::outcome(case));
    let recorded = results
        .iter()
        .filter_map(|cases| cases.iter().copied().find(|case| case.replay.is_some()));
    let Some(recorded) = Slice::new(recorded.collect()) else {
        return Vec::new();
    };
    let chosen = choose(&recorded);
    let budget = POSE_BUDGET / scenarios / chosen.len().max(1);
    let figure = |case: &Case| {
        let one_engine = recorded
            .cases()
            .all(|other| other.summary.engine == case.summary.engine);
        let axes = recorded.axes_but(if one_engine {
            &[Axis::Design, Axis::Simd]
        } else {
            &[Axis::Simd]
        });
        let label = if axes.is_empty() {
            String::new()
        } else {
            format!("{}. ", sweep::label(case, &axes))
        };
        figure(study, case, case.replay.as_ref()?, label, budget)
    };
    chosen.into_iter().filter_map(figure).collect()
}

/// The results that went wrong, and then one sound result for each engine.
fn choose<'a>(recorded: &Slice<'a>) -> Vec<&'a Case> {
    let (mut sound, wrong): (Vec<&Case>, Vec<&Case>) = recorded
        .cases()
        .partition(|case| passes(case) && case.summary.status != Status::Error);
    // The largest scene that the recorder had no need to thin.
    sound.sort_by_key(|case| match case.summary.bodies {
        whole @ ..=crate::replay::MOST_DYNAMIC_BODIES => (0, Reverse(whole)),
        thinned => (thinned, Reverse(0)),
    });
    let mut chosen = sweep::spread(wrong, MOST_REPLAYS - usize::from(!sound.is_empty()));
    chosen.extend(
        sweep::group(sound, |case| &case.summary.engine)
            .iter()
            .map(|cases| cases[0]),
    );
    chosen.truncate(MOST_REPLAYS);
    chosen
}

fn figure(
    study: &Study,
    case: &Case,
    replay: &Replay,
    label: String,
    budget: usize,
) -> Option<Figure> {
    let mut recording = replay.unpack();
    let end = recording.frames.last()?.step;
    let failed = || case.checks.iter().filter(|check| !check.passed);
    let failures: Vec<(String, u64)> = failed()
        .take(6)
        .map(|check| (check_name(check), check.step.unwrap_or(end)))
        .collect();
    recording.drop_frames(budget, FEWEST_FRAMES, |step| {
        failures.iter().any(|failure| failure.1 == step)
    });
    let start = failures.first().map_or(end, |failure| failure.1);
    let frame = recording
        .frames
        .iter()
        .find(|frame| frame.step >= start)
        .or(recording.frames.last())?;

    let groups: Vec<&str> = failed()
        .filter_map(|check| check.of.split('[').next())
        .filter(|name| !name.is_empty())
        .collect();
    let colours = picture::colours(&recording, &groups);
    let mut caption = label;
    if !failures.is_empty() {
        caption += &format!(
            "Failed: {}. ",
            words::list(failures.iter().map(|failure| failure.0.as_str()), 3)
        );
    }
    if recording
        .appearances
        .iter()
        .any(|appearance| groups.contains(&appearance.name.as_str()))
    {
        caption += "The group that a failed check is about is red. ";
    }
    caption += &key(&recording);
    if (frame.poses.len() as u64) < frame.alive {
        caption += &format!(
            "Thinned to {} of {} bodies.",
            words::count(frame.poses.len() as u64),
            words::count(frame.alive)
        );
    }
    let svg = picture::svg(
        &study.title(&format!("the scene at step {}", frame.step)),
        &recording,
        frame,
        &colours,
    );
    let region = picture::region_of(&recording, &recording.frames);
    let player = Player {
        replay: recording.encode(),
        colours,
        region,
        start,
        failures,
    };
    Some(Figure {
        name: "scene".to_owned(),
        svg,
        caption,
        player: Some(player),
    })
}

/// Explains only the looks that the replay has.
fn key(recording: &Recording) -> String {
    let has = |role| {
        recording
            .appearances
            .iter()
            .any(|appearance| appearance.role == role)
    };
    let mut poses = recording.frames.iter().flat_map(|frame| &frame.poses);
    let sleeps = poses.any(|pose| !pose.awake && recording.appearance(pose).role == Role::Dynamic);
    let looks = [
        (has(Role::Static), "Static bodies are grey. "),
        (has(Role::Kinematic), "Kinematic bodies are dark. "),
        (has(Role::Sensor), "Sensors are yellow. "),
        (sleeps, "Sleepers are pale. "),
    ];
    looks
        .into_iter()
        .filter_map(|(seen, words)| seen.then_some(words))
        .collect()
}
