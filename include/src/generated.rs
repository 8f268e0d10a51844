//! Generated from `physlab.h` by `RENEW=1 cargo test -p physlab-abi -- --ignored`.

pub const VERSION: u32 = 1;
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct World {
    _unused: [u8; 0],
}
pub type Handle = u64;
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct Rotation {
    pub cos: f32,
    pub sin: f32,
}
pub const OK: _bindgen_ty_1 = 0;
pub const UNSUPPORTED: _bindgen_ty_1 = 1;
pub const FAILED: _bindgen_ty_1 = 2;
pub const FULL: _bindgen_ty_1 = 3;
pub const OUT_OF_MEMORY: _bindgen_ty_1 = 4;
pub type _bindgen_ty_1 = ::core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct Result {
    pub status: u32,
    pub reason: *const ::core::ffi::c_char,
}
pub const ROUNDED_SHAPES: _bindgen_ty_2 = 1;
pub const COMPOUND_BODIES: _bindgen_ty_2 = 2;
pub const CHAINS: _bindgen_ty_2 = 4;
pub const MASS_PROPERTIES: _bindgen_ty_2 = 8;
pub const FIXED_ROTATION: _bindgen_ty_2 = 16;
pub const GRAVITY_SCALE: _bindgen_ty_2 = 32;
pub const COLLISION_GROUPS: _bindgen_ty_2 = 64;
pub const START_ASLEEP: _bindgen_ty_2 = 128;
pub const CONTINUOUS: _bindgen_ty_2 = 256;
pub const CASTS: _bindgen_ty_2 = 512;
pub const OVERLAPS: _bindgen_ty_2 = 1024;
pub const REVOLUTE_JOINTS: _bindgen_ty_2 = 2048;
pub const PRISMATIC_JOINTS: _bindgen_ty_2 = 4096;
pub const WHEEL_JOINTS: _bindgen_ty_2 = 8192;
pub const DISTANCE_JOINTS: _bindgen_ty_2 = 16384;
pub const ROPE_JOINTS: _bindgen_ty_2 = 32768;
pub const WELD_JOINTS: _bindgen_ty_2 = 65536;
pub const ROLLBACK: _bindgen_ty_2 = 131072;
pub const SURFACE_SPEED: _bindgen_ty_2 = 262144;
pub const ROLLING_RESISTANCE: _bindgen_ty_2 = 524288;
pub const DISABLED_BODIES: _bindgen_ty_2 = 1048576;
pub const SHAPE_EDITS: _bindgen_ty_2 = 2097152;
pub const KIND_EDITS: _bindgen_ty_2 = 4194304;
pub const PROPERTY_EDITS: _bindgen_ty_2 = 8388608;
pub const BREAKABLE_JOINTS: _bindgen_ty_2 = 16777216;
pub const TARGET_JOINTS: _bindgen_ty_2 = 33554432;
pub const APART_JOINTS: _bindgen_ty_2 = 67108864;
pub const WALKING: _bindgen_ty_2 = 134217728;
pub const CAST_DETAILS: _bindgen_ty_2 = 268435456;
pub const IMPACTS: _bindgen_ty_2 = 536870912;
pub const TUNING: _bindgen_ty_2 = 1073741824;
pub type _bindgen_ty_2 = ::core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct Engine {
    pub name: *const ::core::ffi::c_char,
    pub features: u64,
    pub simd: *const ::core::ffi::c_char,
    pub warning: *const ::core::ffi::c_char,
}
pub const SOFT: _bindgen_ty_3 = 0;
pub const IMPULSE: _bindgen_ty_3 = 1;
pub type _bindgen_ty_3 = ::core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct Settings {
    pub gravity: Vec2,
    pub hz: f32,
    pub solver: u32,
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
    pub contact_hz: f32,
    pub contact_damping: f32,
    pub push_speed: f32,
    pub sleep_speed: f32,
}
pub const CIRCLE: _bindgen_ty_4 = 0;
pub const SEGMENT: _bindgen_ty_4 = 1;
pub const POLYGON: _bindgen_ty_4 = 2;
pub type _bindgen_ty_4 = ::core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct Shape {
    pub next: *const Shape,
    pub kind: u32,
    pub count: u32,
    pub points: [Vec2; 8usize],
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
    pub surface_speed: f32,
    pub rolling_resistance: f32,
}
pub const STATIC: _bindgen_ty_5 = 0;
pub const KINEMATIC: _bindgen_ty_5 = 1;
pub const DYNAMIC: _bindgen_ty_5 = 2;
pub type _bindgen_ty_5 = ::core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct Body {
    pub shapes: *const Shape,
    pub kind: u32,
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
    pub disabled: bool,
}
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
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
pub const APPLY_FORCE: _bindgen_ty_6 = 0;
pub const APPLY_IMPULSE: _bindgen_ty_6 = 1;
pub const SET_POSE: _bindgen_ty_6 = 2;
pub const SET_VELOCITY: _bindgen_ty_6 = 3;
pub const SET_SPIN: _bindgen_ty_6 = 4;
pub const SET_MASS: _bindgen_ty_6 = 5;
pub const SET_LAYER: _bindgen_ty_6 = 6;
pub const SET_MASK: _bindgen_ty_6 = 7;
pub const SET_ENABLED: _bindgen_ty_6 = 8;
pub const SET_AWAKE: _bindgen_ty_6 = 9;
pub const SET_GRAVITY_SCALE: _bindgen_ty_6 = 10;
pub const SET_FRICTION: _bindgen_ty_6 = 11;
pub const SET_RESTITUTION: _bindgen_ty_6 = 12;
pub const SET_SURFACE_SPEED: _bindgen_ty_6 = 13;
pub const SET_ROLLING_RESISTANCE: _bindgen_ty_6 = 14;
pub const SET_SHAPES: _bindgen_ty_6 = 15;
pub const SET_SHAPE: _bindgen_ty_6 = 16;
pub const SET_KIND: _bindgen_ty_6 = 17;
pub type _bindgen_ty_6 = ::core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct Change {
    pub kind: u32,
    pub vector: Vec2,
    pub rotation: Rotation,
    pub scalar: f32,
    pub bits: u32,
    pub body: *const Body,
}
pub const TOUCH_BEGIN: _bindgen_ty_7 = 0;
pub const TOUCH_END: _bindgen_ty_7 = 1;
pub const SENSOR_BEGIN: _bindgen_ty_7 = 2;
pub const SENSOR_END: _bindgen_ty_7 = 3;
pub type _bindgen_ty_7 = ::core::ffi::c_uint;
pub type EventVisitor = ::core::option::Option<
    unsafe extern "C" fn(context: *mut ::core::ffi::c_void, kind: u32, a: Handle, b: Handle),
>;
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct Contact {
    pub a: Handle,
    pub b: Handle,
    pub normal: Vec2,
    pub friction_impulse: f32,
    pub count: u32,
    pub points: [ContactBindgenTy1; 2usize],
}
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct ContactBindgenTy1 {
    pub position: Vec2,
    pub separation: f32,
    pub impulse: f32,
}
pub type ContactVisitor = ::core::option::Option<
    unsafe extern "C" fn(context: *mut ::core::ffi::c_void, contact: *const Contact),
>;
pub type ImpactVisitor = ::core::option::Option<
    unsafe extern "C" fn(context: *mut ::core::ffi::c_void, a: Handle, b: Handle, speed: f32),
>;
pub const PHASE_BOUNDS: _bindgen_ty_8 = 0;
pub const PHASE_PAIRS: _bindgen_ty_8 = 1;
pub const PHASE_COLLIDE: _bindgen_ty_8 = 2;
pub const PHASE_SOLVE: _bindgen_ty_8 = 3;
pub const PHASE_INTEGRATE: _bindgen_ty_8 = 4;
pub const PHASE_SLEEP: _bindgen_ty_8 = 5;
pub const PHASE_NONE: _bindgen_ty_8 = 255;
pub type _bindgen_ty_8 = ::core::ffi::c_uint;
pub type PhaseVisitor =
    ::core::option::Option<unsafe extern "C" fn(context: *mut ::core::ffi::c_void, phase: u32)>;
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct Query {
    pub mask: u32,
    pub exclude: Handle,
}
pub type BodyVisitor =
    ::core::option::Option<unsafe extern "C" fn(context: *mut ::core::ffi::c_void, body: Handle)>;
pub type HitVisitor = ::core::option::Option<
    unsafe extern "C" fn(
        context: *mut ::core::ffi::c_void,
        body: Handle,
        fraction: f32,
        normal: Vec2,
    ),
>;
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct Stride {
    pub velocity: Vec2,
    pub max_slope: f32,
    pub step_height: f32,
}
pub const REVOLUTE: _bindgen_ty_9 = 0;
pub const PRISMATIC: _bindgen_ty_9 = 1;
pub const WHEEL: _bindgen_ty_9 = 2;
pub const DISTANCE: _bindgen_ty_9 = 3;
pub const ROPE: _bindgen_ty_9 = 4;
pub const WELD: _bindgen_ty_9 = 5;
pub const TARGET: _bindgen_ty_9 = 6;
pub const APART: _bindgen_ty_9 = 7;
pub type _bindgen_ty_9 = ::core::ffi::c_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone, Default)]
pub struct Joint {
    pub kind: u32,
    pub a: Handle,
    pub b: Handle,
    pub anchor_a: Vec2,
    pub anchor_b: Vec2,
    pub axis: Vec2,
    pub reference: Rotation,
    pub length: f32,
    pub low: f32,
    pub high: f32,
    pub spring_hz: f32,
    pub spring_damping: f32,
    pub spring_target: f32,
    pub motor_speed: f32,
    pub motor_max: f32,
    pub has_limits: bool,
    pub has_spring: bool,
    pub has_motor: bool,
    pub collide: bool,
    pub max_force: f32,
    pub break_force: f32,
    pub break_torque: f32,
}
pub type JointVisitor =
    ::core::option::Option<unsafe extern "C" fn(context: *mut ::core::ffi::c_void, joint: Handle)>;
pub const NO_BODY: _bindgen_ty_10 = 18446744073709551615;
pub type _bindgen_ty_10 = u64;
function_types! {
    pub fn physlab_version() -> u32;
    pub fn physlab_describe(engine: *mut Engine);
    pub fn physlab_create(settings: *const Settings, world: *mut *mut World) -> Result;
    pub fn physlab_destroy(world: *mut World);
    pub fn physlab_step(world: *mut World) -> Result;
    pub fn physlab_insert(world: *mut World, body: *const Body, handle: *mut Handle) -> Result;
    pub fn physlab_remove(world: *mut World, body: Handle) -> Result;
    pub fn physlab_apply(world: *mut World, body: Handle, change: *const Change) -> Result;
    pub fn physlab_read(world: *const World, body: Handle, motion: *mut Motion) -> bool;
    pub fn physlab_events(
        world: *const World,
        visit: EventVisitor,
        context: *mut ::core::ffi::c_void,
    );
    pub fn physlab_contacts(
        world: *const World,
        visit: ContactVisitor,
        context: *mut ::core::ffi::c_void,
    );
    pub fn physlab_reserve(world: *mut World, moving: usize, statics: usize) -> Result;
    pub fn physlab_finish_setup(world: *mut World) -> Result;
    pub fn physlab_memory(world: *const World) -> usize;
    pub fn physlab_reload(world: *mut World) -> Result;
    pub fn physlab_checkpoint(world: *mut World) -> Result;
    pub fn physlab_restore(world: *mut World) -> Result;
    pub fn physlab_impacts(
        world: *const World,
        visit: ImpactVisitor,
        context: *mut ::core::ffi::c_void,
    );
    pub fn physlab_step_in_phases(
        world: *mut World,
        enter: PhaseVisitor,
        context: *mut ::core::ffi::c_void,
    ) -> Result;
    pub fn physlab_cast(
        world: *const World,
        from: Vec2,
        to: Vec2,
        radius: f32,
        query: *const Query,
    ) -> f32;
    pub fn physlab_overlap(
        world: *const World,
        shape: *const Shape,
        query: *const Query,
        visit: BodyVisitor,
        context: *mut ::core::ffi::c_void,
    );
    pub fn physlab_cast_in_detail(
        world: *const World,
        from: Vec2,
        to: Vec2,
        radius: f32,
        query: *const Query,
        all: bool,
        visit: HitVisitor,
        context: *mut ::core::ffi::c_void,
    );
    pub fn physlab_walk(world: *mut World, body: Handle, stride: *const Stride) -> Result;
    pub fn physlab_insert_joint(
        world: *mut World,
        joint: *const Joint,
        handle: *mut Handle,
    ) -> Result;
    pub fn physlab_remove_joint(world: *mut World, joint: Handle) -> Result;
    pub fn physlab_contains_joint(world: *const World, joint: Handle) -> bool;
    pub fn physlab_set_motor(world: *mut World, joint: Handle, speed: f32, max: f32) -> Result;
    pub fn physlab_joint_force(world: *const World, joint: Handle) -> f32;
    pub fn physlab_aim(world: *mut World, joint: Handle, target: Vec2) -> Result;
    pub fn physlab_broken_joints(
        world: *const World,
        visit: JointVisitor,
        context: *mut ::core::ffi::c_void,
    );
}
