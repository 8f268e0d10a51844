//! Finds where the action is, so that a body that falls for ever does not shrink the rest to a dot.

use crate::replay::{Pose, Recording, Role};

/// The lower left and upper right corners, in metres.
pub type Region = [[f64; 2]; 2];

/// The camera widens by at most this factor to take in a stray body.
const MOST_WIDENING: f64 = 3.0;
/// The static bodies are shown whole if that shrinks the action by at most this factor, or if they
/// are at most [`WHOLE_FLOOR`] moving bodies across.
const MOST_SHRINKING: f64 = 1.5;
const WHOLE_FLOOR: f64 = 40.0;
/// A picture's usual width over its height.
const ASPECT: f64 = 1.6;
/// A body under this share of the opening scene's size is a few pixels across.
const SPECK: f64 = 0.01;
/// Enough frames to learn where each body goes.
const FRAMES: usize = 40;

pub fn size([low, high]: Region) -> f64 {
    (high[0] - low[0]).max(high[1] - low[1])
}

/// The width of a picture that holds the region.
fn span([low, high]: Region) -> f64 {
    (high[0] - low[0]).max(ASPECT * (high[1] - low[1]))
}

fn intersection([low, high]: Region, [from, to]: Region) -> Region {
    [
        [low[0].max(from[0]), low[1].max(from[1])],
        [high[0].min(to[0]), high[1].min(to[1])],
    ]
}

pub fn union([low, high]: Region, [from, to]: Region) -> Region {
    [
        [low[0].min(from[0]), low[1].min(from[1])],
        [high[0].max(to[0]), high[1].max(to[1])],
    ]
}

pub fn padded([low, high]: Region, margin: f64) -> Region {
    [low.map(|low| low - margin), high.map(|high| high + margin)]
}

pub fn extent(recording: &Recording, pose: &Pose) -> Region {
    let bounds = recording.appearance(pose.body).outline.bounds(pose.angle);
    bounds.map(|[x, y]| [pose.x + x, pose.y + y])
}

/// Where a moving body is first seen, and all the room that it takes over the run.
#[derive(Clone, Copy)]
struct Path {
    start: Region,
    whole: Region,
}

/// One region for all the recordings.
pub fn region<'a>(recordings: impl Iterator<Item = &'a Recording>) -> Region {
    let region = recordings.filter_map(region_of).reduce(union);
    region.map_or([[-1.0; 2], [1.0; 2]], |region| {
        padded(region, (0.08 * size(region)).max(1e-3))
    })
}

fn region_of(recording: &Recording) -> Option<Region> {
    let ends = [recording.frames.first()?, recording.frames.last()?];
    let fixed = || ends.iter().flat_map(|frame| frame.fixed.iter());
    let scenery = fixed().map(|pose| extent(recording, pose)).reduce(union);
    let paths = paths(recording);
    let Some(starts) = paths.iter().map(|path| path.start).reduce(union) else {
        return scenery;
    };

    // A body that goes far from the opening scene counts only where it started, unless all do
    // with no ground to come back to, as in a free fall.
    let opening = scenery.map_or(starts, |scenery| union(scenery, starts));
    let near = padded(opening, size(opening));
    let has_left = |path: &&Path| union(near, path.whole) != near;
    let has_ground = fixed().any(|pose| recording.appearance(pose.body).role == Role::Static);
    let ignore_leavers = has_ground || 2 * paths.iter().filter(has_left).count() <= paths.len();
    // So do specks, such as shots, unless they are a tenth or more of all that there is to see.
    let is_speck = |path: &&Path| size(path.start) < SPECK * size(starts);
    let area = |path: &Path| size(path.start).powi(2);
    let ignore_specks =
        10.0 * paths.iter().filter(is_speck).map(area).sum::<f64>() < paths.iter().map(area).sum();
    let counted = |path: &Path| {
        if (ignore_leavers && has_left(&path)) || (ignore_specks && is_speck(&path)) {
            path.start
        } else {
            path.whole
        }
    };
    let extents: Vec<Region> = paths.iter().map(counted).collect();

    // On a wide floor, a stray may get far from the others without leaving.
    let strays = if extents.len() < 4 {
        0
    } else {
        extents.len().div_ceil(50)
    };
    let (all, most) = (enclose(&extents, 0), enclose(&extents, strays));
    let action = if size(all) <= MOST_WIDENING * size(most) {
        all
    } else {
        most
    };

    let mut sizes: Vec<f64> = paths.iter().map(|path| size(path.start)).collect();
    let middle = sizes.len() / 2;
    let typical = *sizes.select_nth_unstable_by(middle, f64::total_cmp).1;
    let whole = scenery.map_or(action, |scenery| union(scenery, action));
    if span(whole) <= (MOST_SHRINKING * span(action)).max(WHOLE_FLOOR * typical) {
        return Some(whole);
    }
    // Enough of the scenery to see what the bodies stand on.
    Some(intersection(whole, padded(action, 3.0 * typical)))
}

fn paths(recording: &Recording) -> Vec<Path> {
    let mut paths: Vec<Option<Path>> = vec![None; recording.bodies.len()];
    let frames = recording
        .frames
        .iter()
        .step_by(recording.frames.len().div_ceil(FRAMES));
    for pose in frames
        .chain(recording.frames.last())
        .flat_map(|frame| &frame.moving)
    {
        let now = extent(recording, pose);
        let path = paths[pose.body as usize].get_or_insert(Path {
            start: now,
            whole: now,
        });
        path.whole = union(path.whole, now);
    }
    paths.into_iter().flatten().collect()
}

/// The region around all of `extents` but the `strays` that are farthest on each side.
fn enclose(extents: &[Region], strays: usize) -> Region {
    let edge = |corner: usize, axis: usize| {
        let mut edges: Vec<f64> = extents.iter().map(|extent| extent[corner][axis]).collect();
        let rank = [strays, edges.len() - 1 - strays][corner];
        *edges.select_nth_unstable_by(rank, f64::total_cmp).1
    };
    [[edge(0, 0), edge(0, 1)], [edge(1, 0), edge(1, 1)]]
}

/// `region`, widened to take in `target`, unless that would shrink the scene too much. The player
/// does the same.
pub fn including(region: Region, target: Region) -> Option<Region> {
    let wider = union(region, padded(target, 0.08 * size(region)));
    (size(wider) <= 2.0 * size(region)).then_some(wider)
}
