//! A still picture of a scene. It is written by hand, as a few long paths, because thousands of
//! separate elements would be ten times the size.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use super::camera::{self, Region};
use super::colours::{FAILED, SENSOR};
use super::{Pane, Player};
use crate::plots::sheet::opening_tag;
use crate::replay::{Frame, Part, Pose, Role, turned};
use crate::words::{self, Quantity, escape_markup};

const WIDTH: f64 = 2400.0;
const HEIGHT: f64 = 1500.0;
const BACKGROUND: &str = "#F6F8FA";
const INK: &str = "#1B1F24";
const FONT: &str = "font-family=\"Helvetica,Arial,sans-serif\" font-size=\"62\"";
/// A failure of this many bodies or fewer is kept in the picture.
const FEW: usize = 2;

impl Player {
    /// The picture of the step that is shown first.
    pub fn still(&self, title: &str) -> String {
        let columns = self.panes.len().min(2);
        let rows = self.panes.len().div_ceil(2);
        let size = [WIDTH / columns as f64, HEIGHT / rows as f64];
        let widened = |region, pane| camera::including(region, culprit(self, pane)?);
        let region = (self.panes.iter()).fold(self.region, |region, pane| {
            widened(region, pane).unwrap_or(region)
        });
        let lens = Lens::new(region, size);

        let mut svg = opening_tag(title, WIDTH as i32 * 2 / 5, HEIGHT as i32 * 2 / 5);
        svg += "<g transform=\"scale(.4)\" stroke-linecap=\"round\">\n";
        let [width, height] = size.map(|side| side as i32);
        for (place, pane) in (0..).zip(&self.panes) {
            let (x, y) = (place % 2 * width, place / 2 * height);
            let _ = writeln!(
                svg,
                "<svg x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"{BACKGROUND}\" stroke=\"#FFF\" stroke-width=\"12\"/>"
            );
            if let Some(frame) = pane.recording.frame_at(self.start) {
                svg += &paths(self, pane, frame, &lens);
                let unseen =
                    culprit(self, pane).filter(|target| camera::union(region, *target) != region);
                svg.extend(unseen.map(|target| inset(self, pane, frame, target, height)));
            }
            if !pane.label.is_empty() {
                let label = escape_markup(&words::clip(&pane.label, 24));
                let _ = writeln!(
                    svg,
                    "<text x=\"{}\" y=\"100\" text-anchor=\"end\" {FONT}>{label}</text>",
                    width - 60
                );
            }
            svg += "</svg>\n";
        }
        let metres = 10f64.powf((size[0] / 3.0 / lens.zoom).log10().floor());
        let _ = writeln!(
            svg,
            "<path d=\"M60 130h{:.0}\" stroke=\"{INK}\" stroke-width=\"6\"/>\n\
         <text x=\"60\" y=\"100\" {FONT}>{}</text>\n</g>\n</svg>",
            metres * lens.zoom,
            Quantity::Length.show_short(metres),
        );
        svg
    }
}

/// Where the body is that the pane marks. Of a pair, the smaller shows where they meet.
fn culprit(player: &Player, pane: &Pane) -> Option<Region> {
    let failure = player.marked(pane)?;
    let poses = pane.recording.frame_at(player.start)?.poses();
    let blamed: HashSet<&u32> = failure.bodies.iter().collect();
    let marked = Vec::from_iter(poses.filter(|pose| blamed.contains(&pose.body)));
    let marked = Some(marked).filter(|it| it.len() <= FEW)?.into_iter();
    let extents = marked.map(|pose| camera::extent(&pane.recording, pose));
    extents.min_by(|a, b| camera::size(*a).total_cmp(&camera::size(*b)))
}

/// A window on a body that is out of sight, in the lower left corner of a pane of this height.
fn inset(player: &Player, pane: &Pane, frame: &Frame, target: Region, height: i32) -> String {
    const SIZE: [i32; 2] = [640, 420];
    let lens = Lens::new(
        camera::padded(target, camera::size(target).max(1e-3)),
        SIZE.map(f64::from),
    );
    let ([wide, high], [x, y]) = (SIZE, lens.middle.map(words::figure));
    format!(
        "<svg x=\"30\" y=\"{}\" width=\"{wide}\" height=\"{high}\">\n\
         <rect width=\"{wide}\" height=\"{high}\" fill=\"{BACKGROUND}\" stroke=\"{INK}\" stroke-width=\"8\"/>\n{}\
         <text x=\"{}\" y=\"{}\" text-anchor=\"middle\" {FONT}>at ({x}, {y})</text>\n</svg>\n",
        height - high - 30,
        paths(player, pane, frame, &lens),
        wide / 2,
        high - 30,
    )
}

/// From metres to the pixels of a pane.
struct Lens {
    middle: [f64; 2],
    size: [f64; 2],
    zoom: f64,
}

impl Lens {
    fn new([low, high]: Region, size: [f64; 2]) -> Self {
        Self {
            middle: [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0),
            size,
            zoom: (size[0] / (high[0] - low[0]))
                .min(size[1] / (high[1] - low[1]))
                .min(1e9),
        }
    }

    fn pixels(&self, metres: f64) -> i32 {
        (metres * self.zoom).round() as i32
    }

    fn place(&self, [x, y]: [f64; 2]) -> String {
        let across = self.size[0] / 2.0 + (x - self.middle[0]) * self.zoom;
        let down = self.size[1] / 2.0 - (y - self.middle[1]) * self.zoom;
        format!("{} {}", across.round() as i32, down.round() as i32)
    }
}

fn stroke(colour: &str, width: i32) -> String {
    format!("fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"")
}

/// In the order in which they are drawn.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    Scenery,
    Dynamic,
    Marked,
    Overlay,
}

fn paths(player: &Player, pane: &Pane, frame: &Frame, lens: &Lens) -> String {
    let failure = player.marked(pane);
    let marked: HashSet<&u32> = failure.iter().flat_map(|failure| &failure.bodies).collect();
    let mut paths: BTreeMap<(Depth, String), String> = BTreeMap::new();
    for pose in frame.poses() {
        let appearance = pane.recording.appearance(pose.body);
        let is_marked = marked.contains(&pose.body);
        let extent = camera::extent(&pane.recording, pose);
        let size = lens.pixels(camera::size(extent));
        for part in appearance.outline.parts().iter() {
            let (depth, colour) =
                match pane.colours[pane.recording.bodies[pose.body as usize] as usize] {
                    _ if is_marked => (Depth::Marked, FAILED),
                    _ if part.sensor => (Depth::Scenery, SENSOR),
                    colour if appearance.role == Role::Dynamic => (Depth::Dynamic, colour),
                    colour => (Depth::Scenery, colour),
                };
            let (mut style, path) = trace(part, pose, colour, size, lens);
            let sleeps = !pose.awake && appearance.role == Role::Dynamic && !is_marked;
            if part.sensor || matches!(appearance.role, Role::Sensor | Role::Disabled) || sleeps {
                style += " opacity=\".5\"";
            }
            *paths.entry((depth, style)).or_default() += &path;
        }
    }
    let mut line = |ends: [[f32; 2]; 2], style: String| {
        let [from, to] = ends.map(|end| lens.place(end.map(f64::from)));
        *paths.entry((Depth::Overlay, style)).or_default() += &format!("M{from} {to}");
    };
    for joint in frame.joints.iter().filter(|joint| !joint.broken) {
        let is_marked =
            failure.is_some_and(|failure| failure.joint == Some([joint.group, joint.member]));
        line(
            joint.anchors,
            if is_marked {
                stroke(FAILED, 24)
            } else {
                stroke(INK, 7)
            },
        );
    }
    for cast in &frame.casts {
        line([cast.from, cast.to], stroke("#0B57B0", 3));
    }
    (paths.iter())
        .map(|((_, style), path)| format!("<path {style} d=\"{path}\"/>\n"))
        .collect()
}

/// The style and the path of a part of a body that is `size` pixels across.
fn trace(part: &Part, pose: &Pose, colour: &str, size: i32, lens: &Lens) -> (String, String) {
    let corners =
        turned(&part.points, pose.angle).map(|[x, y]| lens.place([pose.x + x, pose.y + y]));
    let corners: Vec<String> = corners.collect();
    let diameter = lens.pixels(2.0 * f64::from(part.radius));
    let through = || format!("M{}", corners.join(" "));
    match &corners[..] {
        [] => (stroke(colour, 5), String::new()),
        // A round cap on a stroke of no length is a disc.
        [centre] => (stroke(colour, diameter.max(5)), format!("M{centre}h0")),
        [corner, ..] if size <= 8 => (stroke(colour, size.max(5)), format!("M{corner}h0")),
        _ if part.line || corners.len() == 2 => (stroke(colour, diameter.max(8)), through()),
        _ => {
            let (edge, width) = match diameter {
                0 => (BACKGROUND, if size > 24 { 3 } else { 1 }),
                _ => (colour, diameter),
            };
            (
                format!("fill=\"{colour}\" stroke=\"{edge}\" stroke-width=\"{width}\""),
                through() + "z",
            )
        }
    }
}
