//! `include/physlab.h` in Rust. The header explains each field.

use std::ffi::{c_char, c_void};

use physlab_scenarios::Feature;

pub const VERSION: u32 = 1;
pub const NO_BODY: u64 = u64::MAX;

/// Each feature at the place of its bit.
pub const FEATURES: [Feature; 18] = [
    Feature::RoundedShapes,
    Feature::CompoundBodies,
    Feature::Chains,
    Feature::MassProperties,
    Feature::FixedRotation,
    Feature::GravityScale,
    Feature::CollisionGroups,
    Feature::StartAsleep,
    Feature::Continuous,
    Feature::Casts,
    Feature::Overlaps,
    Feature::RevoluteJoints,
    Feature::PrismaticJoints,
    Feature::WheelJoints,
    Feature::DistanceJoints,
    Feature::RopeJoints,
    Feature::WeldJoints,
    Feature::Rollback,
];

pub const OK: u32 = 0;
pub const UNSUPPORTED: u32 = 1;
pub const FULL: u32 = 3;
pub const OUT_OF_MEMORY: u32 = 4;

pub type World = *mut c_void;
pub type Context = *mut c_void;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Vec2(pub f32, pub f32);

/// A cosine and a sine.
pub type Rotation = Vec2;

#[repr(C)]
pub struct Outcome {
    pub status: u32,
    pub reason: *const c_char,
}

#[repr(C)]
#[derive(Default)]
pub struct Engine {
    pub name: *const c_char,
    pub features: u64,
    pub simd: *const c_char,
    pub warning: *const c_char,
}

#[repr(u32)]
pub enum Solver {
    Soft,
    Impulse,
}

#[repr(C)]
pub struct Settings {
    pub gravity: Vec2,
    pub hz: f32,
    pub solver: Solver,
    pub substeps: u32,
    pub velocity_iterations: u32,
    pub position_iterations: u32,
    pub contact_margin: f32,
    pub bounce_threshold: f32,
    pub body_limit: u32,
    pub threads: u32,
    pub collisions: bool,
    pub sleep: bool,
    pub continuous: bool,
    pub observed: bool,
}

#[repr(u32)]
#[derive(Default)]
pub enum ShapeKind {
    #[default]
    Circle,
    Segment,
    Polygon,
}

#[repr(C)]
#[derive(Default)]
pub struct Shape {
    pub next: *const Shape,
    pub kind: ShapeKind,
    pub count: u32,
    pub points: [Vec2; 8],
    pub radius: f32,
    pub friction: f32,
    pub restitution: f32,
    pub layer: u32,
    pub mask: u32,
    pub sensor: bool,
    pub in_chain: bool,
    pub one_sided: bool,
    pub before: Vec2,
    pub after: Vec2,
}

#[repr(u32)]
pub enum BodyKind {
    Static,
    Kinematic,
    Dynamic,
}

#[repr(C)]
pub struct Body {
    pub shapes: *const Shape,
    pub kind: BodyKind,
    pub position: Vec2,
    pub rotation: Rotation,
    pub velocity: Vec2,
    pub spin: f32,
    pub mass: f32,
    pub center: Vec2,
    pub inertia: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    pub collision_group: i32,
    pub fixed_rotation: bool,
    pub asleep: bool,
    pub bullet: bool,
}

#[repr(C)]
#[derive(Default)]
pub struct Motion {
    pub position: Vec2,
    pub rotation: Rotation,
    pub center: Vec2,
    pub velocity: Vec2,
    pub spin: f32,
    pub mass: f32,
    pub inertia: f32,
    pub awake: bool,
}

#[repr(u32)]
#[derive(Default)]
pub enum ChangeKind {
    #[default]
    Force,
    Impulse,
    Pose,
    Velocity,
    Spin,
    Mass,
    Layer,
    Mask,
}

#[repr(C)]
#[derive(Default)]
pub struct Change {
    pub kind: ChangeKind,
    pub vector: Vec2,
    pub rotation: Rotation,
    pub scalar: f32,
    pub bits: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ContactPoint {
    pub position: Vec2,
    pub separation: f32,
    pub impulse: f32,
}

#[repr(C)]
pub struct Contact {
    pub a: u64,
    pub b: u64,
    pub normal: Vec2,
    pub friction_impulse: f32,
    pub count: u32,
    pub points: [ContactPoint; 2],
}

#[repr(C)]
pub struct Query {
    pub mask: u32,
    pub exclude: u64,
}

#[repr(u32)]
pub enum JointKind {
    Revolute,
    Prismatic,
    Wheel,
    Distance,
    Rope,
    Weld,
}

#[repr(C)]
pub struct Joint {
    pub kind: JointKind,
    pub a: u64,
    pub b: u64,
    pub anchor_a: Vec2,
    pub anchor_b: Vec2,
    pub axis: Vec2,
    pub reference: Rotation,
    pub length: f32,
    pub limits: [f32; 2],
    /// Hz, damping and target.
    pub spring: [f32; 3],
    /// Speed and most force.
    pub motor: [f32; 2],
    pub has_limits: bool,
    pub has_spring: bool,
    pub has_motor: bool,
    pub collide: bool,
}

pub type EventVisitor = unsafe extern "C" fn(Context, u32, u64, u64);
pub type ContactVisitor = unsafe extern "C" fn(Context, *const Contact);
pub type BodyVisitor = unsafe extern "C" fn(Context, u64);

/// Declares a set of functions, each of which a library exports as `physlab_NAME`.
macro_rules! functions {
    ($($set:ident { $($name:ident($($argument:ty),*) $(-> $result:ty)?;)* })*) => {$(
        pub struct $set {
            $(pub $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl $set {
            /// The functions, or the names of those that the library lacks.
            ///
            /// # Safety
            ///
            /// A symbol of such a name is the function that the header declares.
            pub unsafe fn find(library: &'static libloading::Library) -> Result<Self, Vec<&'static str>> {
                let mut missing = Vec::new();
                $(
                    let symbol = concat!("physlab_", stringify!($name));
                    // SAFETY: the caller's promise. The library is never unloaded.
                    let $name = unsafe { library.get(symbol.as_bytes()) }.ok();
                    missing.extend($name.is_none().then_some(symbol));
                )*
                let all = || Some(Self { $($name: *$name?,)* });
                all().ok_or(missing)
            }
        }
    )*};
}

functions! {
    Version { version() -> u32; }
    Core {
        describe(*mut Engine);
        create(*const Settings, *mut World) -> Outcome;
        destroy(World);
        step(World) -> Outcome;
        insert(World, *const Body, *mut u64) -> Outcome;
        remove(World, u64) -> Outcome;
        apply(World, u64, *const Change) -> Outcome;
        read(World, u64, *mut Motion) -> bool;
        events(World, EventVisitor, Context);
        contacts(World, ContactVisitor, Context);
    }
    Reserve { reserve(World, usize, usize) -> Outcome; }
    FinishSetup { finish_setup(World) -> Outcome; }
    Memory { memory(World) -> usize; }
    Reload { reload(World) -> Outcome; }
    Rollback {
        checkpoint(World) -> Outcome;
        restore(World) -> Outcome;
    }
    Casts { cast(World, Vec2, Vec2, f32, *const Query) -> f32; }
    Overlaps { overlap(World, *const Shape, *const Query, BodyVisitor, Context); }
    Joints {
        insert_joint(World, *const Joint, *mut u64) -> Outcome;
        remove_joint(World, u64) -> Outcome;
        contains_joint(World, u64) -> bool;
        set_motor(World, u64, f32, f32) -> Outcome;
        joint_force(World, u64) -> f32;
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;
    use std::mem::offset_of;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn the_c_compiler_lays_the_header_out_as_rust_does() {
        let mut source = format!("{}\n", super::super::HEADER);
        let mut holds = |c: String, value: usize| {
            source += &format!("_Static_assert({c} == {value}, \"{c}\");\n")
        };
        macro_rules! same {
            ($($type:ty = $c:literal: $($field:ident)*;)*) => {$(
                holds(format!("sizeof(physlab_{})", $c), size_of::<$type>());
                $(holds(format!("offsetof(physlab_{}, {})", $c, stringify!($field)), offset_of!($type, $field));)*
            )*};
        }
        same! {
            Outcome = "result": reason;
            Engine = "engine": features simd warning;
            Settings = "settings": hz solver substeps velocity_iterations position_iterations contact_margin
                bounce_threshold body_limit threads collisions sleep continuous observed;
            Shape = "shape": kind count points radius friction restitution layer mask sensor in_chain
                one_sided before after;
            Body = "body": kind position rotation velocity spin mass center inertia linear_damping
                angular_damping gravity_scale collision_group fixed_rotation asleep bullet;
            Motion = "motion": rotation center velocity spin mass inertia awake;
            Change = "change": vector rotation scalar bits;
            Contact = "contact": b normal friction_impulse count points;
            Query = "query": exclude;
            Joint = "joint": a b anchor_a anchor_b axis reference length has_limits has_spring has_motor collide;
        }
        holds("PHYSLAB_VERSION".to_owned(), VERSION as usize);
        for (bit, feature) in FEATURES.iter().enumerate() {
            let word_start = |letter: char| {
                letter
                    .is_uppercase()
                    .then_some('_')
                    .into_iter()
                    .chain(letter.to_uppercase())
            };
            let name: String = format!("{feature:?}")
                .chars()
                .flat_map(word_start)
                .collect();
            holds(format!("PHYSLAB{name}"), 1 << bit);
        }
        let mut compiler = Command::new("cc");
        compiler.args(["-std=c11", "-fsyntax-only", "-x", "c", "-"]);
        let mut compiler = compiler.stdin(Stdio::piped()).spawn().unwrap();
        compiler
            .stdin
            .take()
            .unwrap()
            .write_all(source.as_bytes())
            .unwrap();
        assert!(compiler.wait().unwrap().success());
    }
}
