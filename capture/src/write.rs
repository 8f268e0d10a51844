//! Writes a scene as a scenario: one entry to a line, and no defaults.

use std::collections::HashMap;
use std::fmt;

use physlab_scenarios::engine::{
    BodyDef, BodyKind, Capacity, Figure, Geometry, JointDef, JointKind, Mass, Motor, Part, Pose,
    Rotation, Settings, Shape, Solver, Spring, Vec2,
};
use physlab_scenarios::{Diagnostic, JointType, Overrides, ScenarioFile};

use crate::ron::{Fields, Ron, put};
use crate::scene::{Body, Loss, Scene};

const STEPS: u32 = 600;

/// A scenario, and what it lacks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capture {
    /// The text to save as a `.ron` file, which is known to be valid.
    pub scenario: String,
    /// What was left out or approximated. The scenario's first lines say the same.
    pub losses: Vec<Loss>,
}

/// The world is past a limit of scenarios, such as the size of their files.
#[derive(Debug)]
pub struct Unplayable(pub Box<Diagnostic>);

impl fmt::Display for Unplayable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "physlab could not play this world:\n{}", self.0)
    }
}

impl std::error::Error for Unplayable {}

impl Capture {
    pub(crate) fn of(scene: Scene) -> Result<Self, Unplayable> {
        let scenario = scenario(&scene);
        ScenarioFile::parse("capture.ron", scenario.as_bytes())
            .and_then(|file| file.resolve(&Overrides::default()))
            .map_err(|mistake| Unplayable(Box::new(mistake)))?;
        Ok(Self {
            scenario,
            losses: scene.losses.0,
        })
    }
}

fn scenario(scene: &Scene) -> String {
    let Scene { engine, unread, .. } = scene;
    let members = members(&scene.bodies);
    let mut text = format!(
        "// Captured from {engine}. To add to it, write a scenario of your own that has an `Include` of this file.\n\
         // No capture holds {unread}.\n"
    );
    text.extend(scene.losses.0.iter().map(|loss| format!("// - {loss}\n")));
    text += &format!(
        "Scenario(\n    about: \"Captured from {engine}.\",\n    steps: {STEPS},\n    world: {},\n    bodies: [\n",
        world(&scene.settings, scene.continuous)
    );
    let line = |entry: String| format!("        {entry},\n");
    text.extend(scene.bodies.iter().map(body).map(line));
    let joints = scene.joints.iter();
    text.extend(
        joints
            .map(|it| joint(it.a.map(|a| &members[a]), &members[it.b], &it.def))
            .map(line),
    );
    let loads = scene.bodies.iter().zip(&members).filter_map(load);
    let actions = String::from_iter(loads.map(line));
    if !actions.is_empty() {
        text += &format!("    ],\n    actions: [\n{actions}");
    }
    text + "    ],\n)\n"
}

fn group(body: &Body) -> &str {
    let name = body.name.as_deref().filter(|name| !name.is_empty());
    name.unwrap_or(match body.def.kind {
        BodyKind::Static => "static",
        BodyKind::Kinematic => "kinematic",
        BodyKind::Dynamic => "dynamic",
    })
}

/// How a joint or an action names each body.
fn members(bodies: &[Body]) -> Vec<String> {
    let mut counts: HashMap<_, _> = bodies.iter().map(|body| (group(body), 0)).collect();
    let member = |body| {
        let (name, mut padding) = (group(body), String::new());
        let index = counts[name];
        counts.insert(name, index + 1);
        // A whole name is looked up first, and a body may be called "crate[0]".
        while counts.contains_key(&*format!("{name}[{padding}{index}]")) {
            padding.push(' ');
        }
        format!("{name}[{padding}{index}]")
    };
    bodies.iter().map(member).collect()
}

impl Fields {
    fn pose(self, Pose { position, rotation }: Pose) -> Self {
        self.unless("position", position, Vec2::ZERO).unless(
            "rotation",
            rotation,
            Rotation::IDENTITY,
        )
    }

    /// All of a part but its pose, and its density, for which the body's mass stands.
    fn part(self, part: &Part) -> Self {
        let (usual, bits) = (BodyDef::without_shape(), |bits: u32| format!("{bits:#x}"));
        let (shape, rounding) = figure(&part.figure);
        self.put("shape", shape)
            .maybe("rounding", rounding)
            .unless("friction", part.friction, usual.friction)
            .unless("restitution", part.restitution, usual.restitution)
            .unless("surface_speed", part.surface_speed, 0.0)
            .unless("rolling_resistance", part.rolling_resistance, 0.0)
            .unless("layer", bits(part.filter.layer), bits(usual.filter.layer))
            .unless("mask", bits(part.filter.mask), bits(usual.filter.mask))
            .unless("sensor", part.sensor, false)
    }
}

fn world(settings: &Settings, continuous: bool) -> String {
    let usual = Settings::default();
    let solver = match settings.solver {
        Solver::Soft { substeps } => put("substeps", substeps).of("Soft"),
        Solver::Impulse {
            velocity_iterations,
            position_iterations,
        } => put("velocity_iterations", velocity_iterations)
            .put("position_iterations", position_iterations)
            .of("Impulse"),
    };
    let capacity = match settings.capacity {
        Capacity::Grow => None,
        Capacity::Fixed(most) => Some(
            put("bodies", most.bodies)
                .put("contacts", most.contacts)
                .put("joints", most.joints.get())
                .put("pieces", most.pieces)
                .of("Fixed"),
        ),
    };
    put("gravity", settings.gravity)
        .put("hz", settings.hz)
        .put("solver", solver)
        .unless("broadphase", settings.broadphase, usual.broadphase)
        .unless("sleep", settings.sleep, usual.sleep)
        .unless(
            "contact_margin",
            settings.contact_margin,
            usual.contact_margin,
        )
        .unless(
            "bounce_threshold",
            settings.bounce_threshold,
            usual.bounce_threshold,
        )
        .unless("contact_hz", settings.contact_hz, usual.contact_hz)
        .unless(
            "contact_damping",
            settings.contact_damping,
            usual.contact_damping,
        )
        .unless("push_speed", settings.push_speed, usual.push_speed)
        .unless("sleep_speed", settings.sleep_speed, usual.sleep_speed)
        .unless("continuous", continuous, true)
        .maybe("capacity", capacity)
        .of("")
}

/// The shape, and its `rounding`.
fn figure(figure: &Figure) -> (String, Option<f32>) {
    let shape = match figure {
        Figure::Convex(shape) => shape,
        Figure::Outline(points) => return (format!("Outline({})", points.as_slice().ron()), None),
        Figure::Chain {
            points,
            closed,
            two_sided,
        } => {
            let chain = put("points", points.as_slice())
                .unless("closed", *closed, false)
                .unless("two_sided", *two_sided, false);
            return (chain.of("Chain"), None);
        }
    };
    let ends = |from, to| put("from", from).put("to", to);
    match shape.geometry() {
        Geometry::Circle { radius } => (put("radius", radius).of("Circle"), None),
        Geometry::Segment { from, to } => (ends(from, to).of("Segment"), None),
        Geometry::Capsule { from, to, radius } => {
            (ends(from, to).put("radius", radius).of("Capsule"), None)
        }
        Geometry::Polygon { vertices } => (polygon(vertices), None),
        Geometry::RoundedPolygon { vertices, radius } => (polygon(vertices), Some(radius)),
    }
}

fn polygon(vertices: &[Vec2]) -> String {
    let size = vertices[2] * 2.0;
    match Shape::rectangle(size.x, size.y).is_ok_and(|it| it.vertices() == vertices) {
        true => put("width", size.x).put("height", size.y).of("Box"),
        false => format!("Polygon({})", vertices.ron()),
    }
}

fn body(body: &Body) -> String {
    // Every field is named, so that a new one cannot be lost without a word.
    let BodyDef {
        kind,
        shape,
        position,
        rotation,
        velocity,
        spin,
        mass,
        friction,
        restitution,
        surface_speed,
        rolling_resistance,
        enabled,
        linear_damping,
        angular_damping,
        filter,
        sensor,
        extra_iterations,
        user: _,
        fixed_rotation,
        gravity_scale,
        collision_group,
        asleep,
        bullet,
        center,
        inertia,
    } = body.def;
    let fields = put("name", group(body))
        .unless("kind", kind, BodyKind::Dynamic)
        .pose(Pose { position, rotation })
        .unless("velocity", velocity, Vec2::ZERO)
        .unless("spin", spin, 0.0);
    let fields = match mass {
        Mass::Density(density) => fields.unless("density", density, 1.0),
        Mass::Total(mass) => fields.put("mass", mass),
    };
    let fields = fields
        .maybe("center", center)
        .maybe("inertia", inertia)
        .unless("fixed_rotation", fixed_rotation, false)
        .unless("gravity_scale", gravity_scale, 1.0)
        .unless("linear_damping", linear_damping, 0.0)
        .unless("angular_damping", angular_damping, 0.0)
        .unless("collision_group", collision_group, 0)
        .unless("asleep", asleep, false)
        .unless("enabled", enabled, true)
        .unless("bullet", bullet, false)
        .unless("extra_iterations", extra_iterations, 0);
    let fields = match &body.parts {
        Some(parts) => {
            let item = |part: &Part| Fields::default().part(part).pose(part.pose).of("");
            fields.put(
                "shapes",
                format!("[{}]", Vec::from_iter(parts.iter().map(item)).join(", ")),
            )
        }
        None => fields.part(&Part {
            friction,
            restitution,
            surface_speed,
            rolling_resistance,
            filter,
            sensor,
            ..Part::new(Figure::Convex(shape))
        }),
    };
    fields.of("Body")
}

fn joint(a: Option<&String>, b: &str, def: &JointDef) -> String {
    let JointDef {
        kind,
        anchor_a,
        anchor_b,
        reference,
        limits,
        mut spring,
        motor,
        collide,
        break_force,
        break_torque,
    } = *def;
    let fields = (Fields::default().maybe("a", a.map(String::as_str))).put("b", b);
    if kind == JointKind::Apart {
        return fields.of("Apart");
    }
    let fields = fields.put("local", true);
    let at = |fields: Fields| fields.put("at", anchor_a).put("at_b", anchor_b);
    let fields = match kind {
        JointKind::Revolute | JointKind::Weld | JointKind::Apart => at(fields),
        JointKind::Target { max } => at(fields).put("max", max),
        JointKind::Prismatic { axis } | JointKind::Wheel { axis } => at(fields).put("axis", axis),
        JointKind::Distance { length } | JointKind::Rope { length } => fields
            .put("from", anchor_a)
            .put("to", anchor_b)
            .put("length", length),
    };
    // A wheel that names no spring would get the default one.
    if matches!(kind, JointKind::Wheel { .. }) {
        spring.get_or_insert(Spring {
            hz: 0.0,
            damping: 0.0,
            target: 0.0,
        });
    }
    if let (JointKind::Target { .. }, Some(spring)) = (kind, &mut spring) {
        // It is not used, and a scenario refuses it.
        spring.target = 0.0;
    }
    let spring = spring.map(
        |Spring {
             hz,
             damping,
             target,
         }| {
            put("hz", hz)
                .put("damping", damping)
                .unless("target", target, 0.0)
                .of("")
        },
    );
    let motor = motor.map(|Motor { speed, max }| put("speed", speed).put("max", max).of(""));
    fields
        .unless("reference", reference, Rotation::IDENTITY)
        .maybe("limits", limits)
        .maybe("spring", spring)
        .maybe("motor", motor)
        .unless("collide", collide, false)
        .unless("break_force", break_force, f32::INFINITY)
        .unless("break_torque", break_torque, f32::INFINITY)
        .of(JointType::of(kind).name())
}

fn load((body, member): (&Body, &String)) -> Option<String> {
    let load = Some(&body.load).filter(|it| it.force != Vec2::ZERO || it.torque != 0.0)?;
    let force = put("on", member.as_str())
        .put("force", load.force)
        .put("torque", load.torque)
        .of("Force");
    Some(match load.lasts {
        true => put("steps", 1).put("action", force).of("Every"),
        false => put("step", 0).put("action", force).of("At"),
    })
}
