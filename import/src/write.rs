//! Writes a level as a scenario that a person can read: one entry to a line, and no defaults.

use std::collections::HashMap;
use std::fmt::Display;

use glam::{DVec2, dvec2};
use physlab_scenarios::engine::{
    BodyDef, BodyKind, JointDef, JointKind, Mass, Motor, Settings, Spring, Vec2,
};

use crate::boxes::{Block, Boxes};
use crate::geometry::{as_written, measure, rounded};
use crate::level::{Body, Joint, Level, Material, Part};
use crate::shapes::Shape;

/// The first line starts so, and ends with a checksum of the rest.
const MARK: &str =
    "// Written by `physlab import`, which replaces it unless it is edited. Checksum: ";
const STEPS: u32 = 600;
/// In radians a second. Boxes that did not turn would land in neat columns and sleep at once.
const SPIN: f32 = 2.0;

/// An imported scenario with a second line that names its source, for [`is_from`].
pub fn with_source(scenario: &str, source: &str) -> String {
    let (_, rest) = scenario.split_once('\n').unwrap_or_default();
    let text = format!("{}\n{rest}", source_line(source));
    format!("{MARK}{}\n{text}", checksum(&text))
}

/// Whether [`with_source`] has named this source in a file.
pub fn is_from(bytes: &[u8], source: &str) -> bool {
    let text = physlab_text::with_line_feeds(&physlab_text::decode(bytes).unwrap_or_default());
    text.lines().nth(1) == Some(&source_line(source))
}

fn source_line(source: &str) -> String {
    format!("// Source: {}", quoted(source))
}

/// Whether a file is a scenario just as an import wrote it, but for its encoding and line ends.
pub fn is_unedited(bytes: &[u8]) -> bool {
    let text = physlab_text::with_line_feeds(&physlab_text::decode(bytes).unwrap_or_default());
    let parts = text
        .strip_prefix(MARK)
        .and_then(|rest| rest.split_once('\n'));
    parts.is_some_and(|(written, rest)| written == checksum(rest))
}

fn checksum(text: &str) -> String {
    let mut crc = flate2::Crc::new();
    crc.update(text.as_bytes());
    format!("{:08x}", crc.sum())
}

pub fn scenario(source: &str, level: &Level, boxes: Option<&Boxes>) -> String {
    let mut lines = vec![
        "// To add to it, write a scenario of your own that has an `Include` of this file."
            .to_owned(),
    ];
    let losses = level.losses.list().into_iter().map(|loss| loss.to_string());
    lines.extend(
        level
            .summary
            .iter()
            .cloned()
            .chain(losses)
            .map(|line| format!("// - {line}")),
    );
    lines.push("Scenario(".into());
    lines.push(format!(
        "    about: {},",
        quoted(&format!("Imported from {source}."))
    ));
    lines.extend(boxes.map(|boxes| format!("    params: {{ \"count\": {} }},", boxes.count)));
    lines.push(format!("    steps: {STEPS},"));
    lines.extend(world(level).map(|world| format!("    world: {world},")));
    lines.push("    bodies: [".into());
    let mut entries: Vec<String> = level.bodies.iter().map(body).collect();
    entries.extend(joints(level));
    entries.extend(boxes.map(grids).unwrap_or_default());
    lines.extend(entries.iter().map(|entry| format!("        {entry}")));
    lines.push("    ],\n)\n".into());
    let text = lines.join("\n");
    format!("{MARK}{}\n{text}", checksum(&text))
}

/// Rust's escapes are RON's too, and leave no line break to end a comment.
fn quoted(text: &str) -> String {
    format!("{text:?}")
}

fn vector(Vec2 { x, y }: Vec2) -> String {
    format!("({x}, {y})")
}

fn pair(point: DVec2) -> String {
    vector(as_written(point))
}

fn list(points: &[DVec2]) -> String {
    let points: Vec<String> = points.iter().copied().map(pair).collect();
    format!("[{}]", points.join(", "))
}

/// The fields between a pair of round brackets.
#[derive(Default)]
struct Fields(Vec<String>);

impl Fields {
    fn put(&mut self, name: &str, value: impl Display) -> &mut Self {
        self.0.push(format!("{name}: {value}"));
        self
    }

    fn maybe(&mut self, name: &str, value: Option<impl Display>) -> &mut Self {
        match value {
            Some(value) => self.put(name, value),
            None => self,
        }
    }

    fn unless<T: Display + PartialEq>(&mut self, name: &str, value: T, default: T) -> &mut Self {
        self.maybe(name, (value != default).then_some(value))
    }

    fn pose(&mut self, position: DVec2, angle: f64) -> &mut Self {
        self.unless("position", pair(position), pair(DVec2::ZERO))
            .unless("angle", measure(angle), 0.0)
    }

    /// What differs from `base`. Density matters only to a body that gets its mass from it.
    fn material(&mut self, material: &Material, base: &Material, weighed: bool) -> &mut Self {
        let bits = |bits: u32| format!("{bits:#x}");
        if weighed {
            self.unless("density", material.density, base.density);
        }
        self.unless("friction", material.friction, base.friction)
            .unless("restitution", material.restitution, base.restitution)
            .unless(
                "layer",
                bits(material.filter.layer),
                bits(base.filter.layer),
            )
            .unless("mask", bits(material.filter.mask), bits(base.filter.mask))
            .unless("sensor", material.sensor, base.sensor)
    }

    fn record(&self) -> String {
        format!("({})", self.0.join(", "))
    }
}

fn world(level: &Level) -> Option<String> {
    let (settings, default) = (level.settings, Settings::default());
    let mut fields = Fields::default();
    fields
        .unless("gravity", vector(settings.gravity), vector(default.gravity))
        .unless("hz", settings.hz, default.hz)
        .unless("sleep", settings.sleep, default.sleep);
    if let Some(continuous) = level.continuous {
        fields.0.push(format!("continuous: {continuous}"));
    }
    (!fields.0.is_empty()).then(|| fields.record())
}

fn shape(shape: &Shape) -> String {
    match shape {
        Shape::Circle { radius } => format!("Circle(radius: {})", measure(*radius)),
        Shape::Box { size } => format!(
            "Box(width: {}, height: {})",
            measure(size.x),
            measure(size.y)
        ),
        Shape::Capsule {
            ends: [from, to],
            radius,
        } => {
            let (from, to, radius) = (pair(*from), pair(*to), measure(*radius));
            format!("Capsule(from: {from}, to: {to}, radius: {radius})")
        }
        Shape::Segment { ends: [from, to] } => {
            format!("Segment(from: {}, to: {})", pair(*from), pair(*to))
        }
        Shape::Polygon(points) => format!("Polygon({})", list(points)),
        Shape::Outline(points) => format!("Outline({})", list(points)),
        Shape::Chain { points, closed } => {
            let closed = if *closed { ", closed: true" } else { "" };
            format!("Chain(points: {}{closed}, two_sided: true)", list(points))
        }
        Shape::OneWay(points) => format!("Chain(points: {})", list(points)),
    }
}

fn comment(part: &Part) -> String {
    if part.name.is_empty() {
        return String::new();
    }
    format!(" // {}", quoted(&part.name))
}

fn body(body: &Body) -> String {
    let BodyDef {
        kind,
        velocity,
        spin,
        mass,
        center,
        inertia,
        linear_damping,
        angular_damping,
        gravity_scale,
        fixed_rotation,
        collision_group,
        asleep,
        bullet,
        enabled,
        // The body and its parts have these.
        position: _,
        rotation: _,
        shape: _,
        friction: _,
        restitution: _,
        filter: _,
        sensor: _,
        // No level has these.
        surface_speed: _,
        rolling_resistance: _,
        extra_iterations: _,
        user: _,
    } = body.def;
    let mass = match mass {
        Mass::Total(mass) => Some(mass),
        Mass::Density(_) => None,
    };
    let weighed = kind == BodyKind::Dynamic && mass.is_none();
    // What most parts share stands once, on the body, which cannot have a density of 0.
    let middle = body.parts.get(body.parts.len() / 2);
    let mut base = middle.map(|part| part.material).unwrap_or_default();
    if base.density == 0.0 {
        base.density = Material::default().density;
    }
    let alone = match &body.parts[..] {
        [part] if part.position.map(rounded) == DVec2::ZERO && part.angle == 0.0 => Some(part),
        _ => None,
    };
    let mut fields = Fields::default();
    fields
        .put("name", quoted(&body.name))
        .unless("kind", format!("{kind:?}"), "Dynamic".into())
        .maybe("shape", alone.map(|part| shape(&part.shape)))
        .pose(body.position, body.angle)
        .unless("velocity", vector(velocity), pair(DVec2::ZERO))
        .unless("spin", spin, 0.0)
        .maybe("mass", mass)
        .maybe("center", center.map(vector))
        .maybe("inertia", inertia)
        .material(&base, &Material::default(), weighed)
        .unless("linear_damping", linear_damping, 0.0)
        .unless("angular_damping", angular_damping, 0.0)
        .unless("gravity_scale", gravity_scale, 1.0)
        .unless("fixed_rotation", fixed_rotation, false)
        .unless("collision_group", collision_group, 0)
        .unless("asleep", asleep, false)
        .unless("enabled", enabled, true)
        .unless("bullet", bullet, false);
    if alone.is_none() {
        let line = |part: &Part| {
            let mut fields = Fields::default();
            fields
                .put("shape", shape(&part.shape))
                .pose(part.position, part.angle)
                .material(&part.material, &base, weighed);
            format!("\n            {},{}", fields.record(), comment(part))
        };
        let lines: String = body.parts.iter().map(line).collect();
        let end = if lines.is_empty() { "" } else { "\n        " };
        fields.put("shapes", format!("[{lines}{end}]"));
    }
    format!(
        "Body{},{}",
        fields.record(),
        alone.map(comment).unwrap_or_default()
    )
}

/// Bodies are named by counting back from the last of their group. That stays right when the
/// scenario is included after other bodies of the same names.
fn joints(level: &Level) -> Vec<String> {
    if level.joints.is_empty() {
        return Vec::new();
    }
    let mut later: HashMap<&str, usize> = HashMap::new();
    let mut names = Vec::new();
    for body in level.bodies.iter().rev() {
        let back = later.entry(&body.name).or_default();
        *back += 1;
        names.push(quoted(&format!("{}[-{back}]", body.name)));
    }
    names.reverse();
    let note =
        "// \"name[-1]\" is the last body above of that name, and \"name[-2]\" the one before it.";
    let entries = level.joints.iter().map(|each| joint(each, &names));
    [note.to_owned()].into_iter().chain(entries).collect()
}

fn joint(joint: &Joint, bodies: &[String]) -> String {
    let JointDef {
        kind,
        anchor_a,
        anchor_b,
        limits,
        spring,
        motor,
        collide,
        reference: _,
        break_force: _,
        break_torque: _,
    } = joint.def;
    let [at, at_b] = [anchor_a, anchor_b].map(vector);
    let apart = (anchor_b - anchor_a).length() > 1e-4;
    let mut fields = Fields::default();
    fields
        .put("name", quoted(&joint.name))
        .put("a", &bodies[joint.bodies[0]])
        .put("b", &bodies[joint.bodies[1]]);
    match kind {
        JointKind::Target { .. } | JointKind::Apart => unreachable!("no level has a {kind:?}"),
        JointKind::Distance { length } | JointKind::Rope { length } => {
            fields.put("from", at).put("to", at_b).put("length", length)
        }
        JointKind::Revolute
        | JointKind::Prismatic { .. }
        | JointKind::Wheel { .. }
        | JointKind::Weld => fields.put("at", at).maybe("at_b", apart.then_some(at_b)),
    };
    let (kind, fields) = match kind {
        JointKind::Revolute => (
            "Revolute",
            fields.unless("angle", measure(joint.angle), 0.0),
        ),
        JointKind::Prismatic { axis } => ("Prismatic", fields.put("axis", vector(axis))),
        JointKind::Wheel { axis } => ("Wheel", fields.put("axis", vector(axis))),
        JointKind::Distance { .. } => ("Distance", &mut fields),
        JointKind::Rope { .. } => ("Rope", &mut fields),
        JointKind::Target { .. } | JointKind::Apart => unreachable!("no level has a {kind:?}"),
        JointKind::Weld => ("Weld", &mut fields),
    };
    let limits = limits.map(|(low, high)| format!("({low}, {high})"));
    let spring = spring.map(
        |Spring {
             hz,
             damping,
             target,
         }| {
            Fields::default()
                .put("hz", hz)
                .put("damping", damping)
                .unless("target", target, 0.0)
                .record()
        },
    );
    let motor = motor.map(|Motor { speed, max }| format!("(speed: {speed}, max: {max})"));
    fields
        .maybe("limits", limits)
        .maybe("spring", spring)
        .maybe("motor", motor)
        .unless("collide", collide, false);
    format!("{kind}{},", fields.record())
}

/// A grid for each block. Those inside the level share the boxes by their room, and fill downwards.
fn grids(boxes: &Boxes) -> Vec<String> {
    let grid = |count: String, block: &Block, rise: f64| {
        let size = dvec2(boxes.side, boxes.side);
        let body = Fields::default()
            .put("name", quoted("crates"))
            .put("shape", shape(&Shape::Box { size }))
            .pose(block.start, 0.0)
            .put("spin", SPIN)
            .unless("layer", boxes.layer, Material::default().filter.layer)
            .record();
        let grid = Fields::default()
            .put("count", quoted(&count))
            .put("columns", block.columns)
            .put("spacing", pair(dvec2(1.0, rise) * boxes.spacing))
            .put("jitter", measure(boxes.jitter))
            .put("body", body)
            .record();
        format!("Grid{grid},")
    };
    let room: usize = boxes.inside.iter().map(|block| block.room).sum();
    let share = |cells: usize| format!("floor(min($count, {room}) * {cells} / {room})");
    let note = "// The open spaces of the level share the crates, and those that find no room fall from above it.";
    let (mut entries, mut before) = (vec![note.to_owned()], 0);
    for block in &boxes.inside {
        let count = match before {
            0 => share(block.room),
            _ => format!("{} - {}", share(before + block.room), share(before)),
        };
        entries.push(grid(count, block, -1.0));
        before += block.room;
    }
    entries.push(grid(format!("max(0, $count - {room})"), &boxes.above, 1.0));
    entries
}
