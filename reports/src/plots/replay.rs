//! A still picture of a scene. It is written by hand, as a few long paths, because thousands of
//! separate elements would be ten times the size.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::sheet::opening_tag;
use crate::replay::{Appearance, Frame, Outline, Pose, Recording, Replay, Role, turned};
use crate::words::Quantity;

const WIDTH: f64 = 2400.0;
const HEIGHT: f64 = 1500.0;
const BACKGROUND: &str = "#F6F8FA";
const GROUP_COLOURS: [&str; 4] = ["#7A70B8", "#B3A755", "#6F9E9A", "#A9799F"];

/// The lower left and upper right corners of a region, in metres.
pub(crate) type Region = [[f64; 2]; 2];

/// What `render/replay.js` is given.
#[derive(Debug, serde::Serialize)]
pub(crate) struct Player {
    pub replay: Replay,
    /// One for each appearance.
    pub colours: Vec<&'static str>,
    pub region: Region,
    /// The step that is shown first.
    pub start: u64,
    /// Each failed check, and the step at which to see it.
    pub failures: Vec<(String, u64)>,
}

/// The fill of each appearance. The groups named in `failing` stand out.
pub(crate) fn colours(recording: &Recording, failing: &[&str]) -> Vec<&'static str> {
    let mut groups = BTreeMap::new();
    let colour = |appearance: &Appearance| match appearance.role {
        _ if failing.contains(&appearance.name.as_str()) => "#C4283C",
        Role::Static => "#8C959F",
        Role::Kinematic => "#424A53",
        Role::Sensor => "#E3C84B",
        Role::Dynamic => {
            let next = groups.len();
            GROUP_COLOURS
                [*groups.entry(appearance.name.clone()).or_insert(next) % GROUP_COLOURS.len()]
        }
    };
    recording.appearances.iter().map(colour).collect()
}

/// Where the action of these frames is: the moving bodies, less a few that stray far, and the
/// fixed ones unless they would dwarf it.
pub(crate) fn region_of(recording: &Recording, frames: &[Frame]) -> Region {
    let extents = |fixed: bool| -> Vec<Region> {
        let poses = frames.iter().flat_map(|frame| &frame.poses);
        poses
            .filter(|pose| (recording.appearance(pose).role == Role::Static) == fixed)
            .map(|pose| {
                recording
                    .appearance(pose)
                    .outline
                    .bounds(pose.angle)
                    .map(|[x, y]| [pose.x + x, pose.y + y])
            })
            .collect()
    };
    let size = |[low, high]: Region| (high[0] - low[0]).max(high[1] - low[1]);
    let (mut shown, fixed) = (extents(false), extents(true));
    if shown.is_empty() {
        shown.clone_from(&fixed);
    }
    let (Some(all), Some(most)) = (enclose(&shown, 0), enclose(&shown, shown.len() / 50)) else {
        return [[-1.0; 2], [1.0; 2]];
    };
    let action = if size(all) <= 3.0 * size(most) {
        all
    } else {
        most
    };
    let whole = enclose(&[fixed, vec![action]].concat(), 0).unwrap_or(action);
    let region = if size(whole) <= 2.0 * size(action) {
        whole
    } else {
        action
    };
    let margin = (0.08 * size(region)).max(1e-3);
    [
        region[0].map(|low| low - margin),
        region[1].map(|high| high + margin),
    ]
}

/// The region around all of `extents` but the `outliers` farthest on each side.
fn enclose(extents: &[Region], outliers: usize) -> Option<Region> {
    let edge = |corner: usize, axis: usize| {
        let mut edges: Vec<f64> = extents.iter().map(|extent| extent[corner][axis]).collect();
        let rank = [outliers, edges.len() - 1 - outliers][corner];
        *edges.select_nth_unstable_by(rank, f64::total_cmp).1
    };
    (!extents.is_empty()).then(|| [[edge(0, 0), edge(0, 1)], [edge(1, 0), edge(1, 1)]])
}

pub(crate) fn svg(title: &str, recording: &Recording, frame: &Frame, colours: &[&str]) -> String {
    let [low, high] = region_of(recording, std::slice::from_ref(frame));
    let zoom = (WIDTH / (high[0] - low[0]))
        .min(HEIGHT / (high[1] - low[1]))
        .min(1e9);
    let place = |pose: &Pose, [x, y]: [f64; 2]| {
        let across = WIDTH / 2.0 + (pose.x + x - (low[0] + high[0]) / 2.0) * zoom;
        let down = HEIGHT / 2.0 - (pose.y + y - (low[1] + high[1]) / 2.0) * zoom;
        (across.round() as i32, down.round() as i32)
    };

    // Keyed so that moving bodies are drawn over fixed ones.
    let mut paths: BTreeMap<(bool, String), String> = BTreeMap::new();
    for pose in &frame.poses {
        let appearance = recording.appearance(pose);
        let colour = colours[recording.bodies[pose.body] as usize];
        let [from, to] = appearance.outline.bounds(pose.angle);
        let size = ((to[0] - from[0]).max(to[1] - from[1]) * zoom).round() as i32;
        let stroke =
            |width: i32| format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"");
        let (mut style, outline) = match &appearance.outline {
            Outline::Points(points) if size > 8 => {
                let corners = turned(points, pose.angle).map(|corner| place(pose, corner));
                let corners: Vec<_> = corners.map(|(x, y)| format!("{x} {y}")).collect();
                let edge = if size > 24 { 3 } else { 1 };
                let filled =
                    format!("fill=\"{colour}\" stroke=\"{BACKGROUND}\" stroke-width=\"{edge}\"");
                (
                    if points.len() > 2 { filled } else { stroke(8) },
                    format!("M{}z", corners.join(" ")),
                )
            }
            // A round cap on a stroke of no length is a disc.
            _ => {
                let (x, y) = place(pose, [(from[0] + to[0]) / 2.0, (from[1] + to[1]) / 2.0]);
                (stroke(size.max(5)), format!("M{x} {y}h0"))
            }
        };
        if appearance.role == Role::Sensor || (!pose.awake && appearance.role == Role::Dynamic) {
            style += " opacity=\".5\"";
        }
        *paths
            .entry((appearance.role == Role::Dynamic, style))
            .or_default() += &outline;
    }

    let mut svg = opening_tag(title, WIDTH as i32 * 2 / 5, HEIGHT as i32 * 2 / 5);
    svg += "<g transform=\"scale(.4)\" stroke-linecap=\"round\">\n";
    let _ = writeln!(
        svg,
        "<rect width=\"{WIDTH}\" height=\"{HEIGHT}\" fill=\"{BACKGROUND}\"/>"
    );
    for ((_, style), path) in paths {
        let _ = writeln!(svg, "<path {style} d=\"{path}\"/>");
    }
    let metres = 10f64.powf((WIDTH / 3.0 / zoom).log10().floor());
    let _ = writeln!(
        svg,
        "<path d=\"M60 130h{:.0}\" stroke=\"#1B1F24\" stroke-width=\"6\"/>\n\
         <text x=\"60\" y=\"100\" font-family=\"Helvetica,Arial,sans-serif\" font-size=\"62\">{}</text>\n</g>\n</svg>",
        metres * zoom,
        Quantity::Length.show_short(metres),
    );
    svg
}
