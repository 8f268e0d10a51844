//! Writes a level as a scenario that a person can read: one entry to a line, and no defaults.

use std::collections::HashMap;
use std::fmt::Display;

use physlab_scenarios::engine::BodyKind;

use crate::crates::{Block, Crates};
use crate::geometry::{Point, ZERO, point, rounded};
use crate::level::{Body, Joint, JointKind, Level, Material, Part};
use crate::shapes::Shape;

/// The first line starts so, and ends with a checksum of the rest.
const MARK: &str =
    "// Written by `physlab import`, which replaces it unless it is edited. Checksum: ";
const STEPS: u32 = 600;
/// In radians a second. Crates that did not turn would land in neat columns and sleep at once.
const SPIN: f32 = 2.0;

/// Whether `text` is a scenario just as an import wrote it, but for its line ends.
/// Replacing such a file loses nobody's work.
pub fn is_unedited(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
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

pub fn scenario(source: &str, level: &Level, crates: Option<&Crates>) -> String {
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
    lines.extend(crates.map(|crates| format!("    params: {{ \"count\": {} }},", crates.count)));
    lines.push(format!("    steps: {STEPS},"));
    lines.extend(world(level).map(|world| format!("    world: {world},")));
    lines.push("    bodies: [".into());
    let mut entries: Vec<String> = level.bodies.iter().map(body).collect();
    entries.extend(joints(level));
    entries.extend(crates.map(grids).unwrap_or_default());
    lines.extend(entries.iter().map(|entry| format!("        {entry}")));
    lines.push("    ],\n)\n".into());
    let text = lines.join("\n");
    format!("{MARK}{}\n{text}", checksum(&text))
}

/// Rust's escapes are RON's too, and leave no line break to end a comment.
fn quoted(text: &str) -> String {
    format!("{text:?}")
}

/// A length or an angle.
fn measure(number: f64) -> f32 {
    rounded(number) as f32
}

fn pair(point: Point) -> String {
    format!("({}, {})", measure(point.x), measure(point.y))
}

fn list(points: &[Point]) -> String {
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

    fn number(&mut self, name: &str, value: f64, default: f64) -> &mut Self {
        self.unless(name, value as f32, default as f32)
    }

    fn pose(&mut self, position: Point, angle: f64) -> &mut Self {
        self.unless("position", pair(position), pair(ZERO))
            .unless("angle", measure(angle), 0.0)
    }

    /// What differs from `base`. Density matters only to a body that gets its mass from it.
    fn material(&mut self, material: &Material, base: &Material, weighed: bool) -> &mut Self {
        let bits = |bits: u32| format!("{bits:#x}");
        if weighed {
            self.number("density", material.density, base.density);
        }
        self.number("friction", material.friction, base.friction)
            .number("restitution", material.restitution, base.restitution)
            .unless("layer", bits(material.layer), bits(base.layer))
            .unless("mask", bits(material.mask), bits(base.mask))
            .unless("sensor", material.sensor, base.sensor)
    }

    fn record(&self) -> String {
        format!("({})", self.0.join(", "))
    }
}

fn world(level: &Level) -> Option<String> {
    let default = Level::default();
    let mut fields = Fields::default();
    fields
        .unless("gravity", pair(level.gravity), pair(default.gravity))
        .number("hz", level.hz, default.hz)
        .unless("sleep", level.sleep, default.sleep)
        .unless("continuous", level.continuous, default.continuous);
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
    }
}

fn comment(part: &Part) -> String {
    if part.name.is_empty() {
        return String::new();
    }
    format!(" // {}", quoted(&part.name))
}

fn body(body: &Body) -> String {
    let weighed = body.kind == BodyKind::Dynamic && body.mass.is_none();
    // What most parts share stands once, on the body, which cannot have a density of 0.
    let middle = body.parts.get(body.parts.len() / 2);
    let mut base = middle.map_or(Material::DEFAULT, |part| part.material);
    if base.density == 0.0 {
        base.density = Material::DEFAULT.density;
    }
    let alone = match &body.parts[..] {
        [part] if part.position.rounded() == ZERO && part.angle == 0.0 => Some(part),
        _ => None,
    };
    let mut fields = Fields::default();
    fields
        .put("name", quoted(&body.name))
        .unless("kind", format!("{:?}", body.kind), "Dynamic".into())
        .maybe("shape", alone.map(|part| shape(&part.shape)))
        .pose(body.position, body.angle)
        .unless("velocity", pair(body.velocity), pair(ZERO))
        .unless("spin", measure(body.spin), 0.0)
        .maybe("mass", body.mass.map(|mass| mass as f32))
        .maybe("center", body.center.map(pair))
        .maybe("inertia", body.inertia.map(|inertia| inertia as f32))
        .material(&base, &Material::DEFAULT, weighed)
        .number("linear_damping", body.linear_damping, 0.0)
        .number("angular_damping", body.angular_damping, 0.0)
        .number("gravity_scale", body.gravity_scale, 1.0)
        .unless("fixed_rotation", body.fixed_rotation, false)
        .unless("collision_group", body.collision_group, 0)
        .unless("asleep", body.asleep, false)
        .unless("bullet", body.bullet, false);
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
    let [at, at_b] = joint.anchors.map(pair);
    let apart = (joint.anchors[1] - joint.anchors[0]).length() > 1e-4;
    let mut fields = Fields::default();
    fields
        .put("name", quoted(&joint.name))
        .put("a", &bodies[joint.bodies[0]])
        .put("b", &bodies[joint.bodies[1]]);
    match joint.kind {
        JointKind::Distance { length } | JointKind::Rope { length } => fields
            .put("from", at)
            .put("to", at_b)
            .put("length", measure(length)),
        _ => fields.put("at", at).maybe("at_b", apart.then_some(at_b)),
    };
    let (kind, fields) = match joint.kind {
        JointKind::Revolute { angle } => ("Revolute", fields.unless("angle", measure(angle), 0.0)),
        JointKind::Prismatic { axis } => ("Prismatic", fields.put("axis", pair(axis))),
        JointKind::Wheel { axis } => ("Wheel", fields.put("axis", pair(axis))),
        JointKind::Distance { .. } => ("Distance", &mut fields),
        JointKind::Rope { .. } => ("Rope", &mut fields),
        JointKind::Weld => ("Weld", &mut fields),
    };
    let limits = joint.limits.map(|[x, y]| pair(Point { x, y }));
    let spring = joint.spring.map(|spring| {
        Fields::default()
            .put("hz", spring.hz as f32)
            .put("damping", spring.damping as f32)
            .unless("target", measure(spring.target), 0.0)
            .record()
    });
    let motor = (joint.motor)
        .map(|motor| format!("(speed: {}, max: {})", motor.speed as f32, motor.max as f32));
    fields
        .maybe("limits", limits)
        .maybe("spring", spring)
        .maybe("motor", motor)
        .unless("collide", joint.collide, false);
    format!("{kind}{},", fields.record())
}

/// A grid for each block. Those inside the level share the crates by their room, and fill downwards.
fn grids(crates: &Crates) -> Vec<String> {
    let grid = |count: String, block: &Block, rise: f64| {
        let size = point(crates.side, crates.side);
        let body = Fields::default()
            .put("name", quoted("crates"))
            .put("shape", shape(&Shape::Box { size }))
            .pose(block.start, 0.0)
            .put("spin", SPIN)
            .unless("layer", crates.layer, Material::DEFAULT.layer)
            .record();
        let grid = Fields::default()
            .put("count", quoted(&count))
            .put("columns", block.columns)
            .put("spacing", pair(point(1.0, rise) * crates.spacing))
            .put("jitter", measure(crates.jitter))
            .put("body", body)
            .record();
        format!("Grid{grid},")
    };
    let room: usize = crates.inside.iter().map(|block| block.room).sum();
    let share = |cells: usize| format!("floor(min($count, {room}) * {cells} / {room})");
    let note = "// The open spaces of the level share the crates, and those that find no room fall from above it.";
    let (mut entries, mut before) = (vec![note.to_owned()], 0);
    for block in &crates.inside {
        let count = match before {
            0 => share(block.room),
            _ => format!("{} - {}", share(before + block.room), share(before)),
        };
        entries.push(grid(count, block, -1.0));
        before += block.room;
    }
    entries.push(grid(format!("max(0, $count - {room})"), &crates.above, 1.0));
    entries
}
