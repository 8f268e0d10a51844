//! Scenes whose answers come from physics, each of which tests one feature of an engine.

use crate::read::ScenarioFile;

/// A scene with a known answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KnownAnswer {
    /// No other scene, and no feature, has this name.
    pub name: &'static str,
    /// What it tests, such as `friction`.
    pub feature: &'static str,
    /// Its RON, whose `about` gives the answer.
    pub text: &'static str,
    /// Whether physlab, Box2D and Rapier all fail it.
    pub is_unsolved: bool,
}

macro_rules! known_answers {
    ($($feature:literal: [$($name:literal)*] $(unsolved [$($unsolved:literal)*])?;)*) => {
        &[$(
            $(known_answers!(@scene $feature $name false),)*
            $($(known_answers!(@scene $feature $unsolved true),)*)?
        )*]
    };
    (@scene $feature:literal $name:literal $is_unsolved:literal) => {
        KnownAnswer {
            name: $name,
            feature: $feature,
            text: include_str!(concat!("../known-answers/", $feature, "/", $name, ".ron")),
            is_unsolved: $is_unsolved,
        }
    };
}

/// Every scene. Those of one feature are together.
pub const ALL: &[KnownAnswer] = known_answers! {
    "motion": ["all-fall-alike" "fixed-rotation" "gravity-scale" "projectile" "slanted-gravity"
        "teleport" "turns-about-centre"];
    "forces": ["force-lasts-one-step" "forces-add" "impulse-acts-at-once" "steady-force"
        "steady-torque"];
    "damping": ["speed-decays" "spin-decays" "terminal-speed"];
    "mass": ["clockwise-polygon" "density-times-area" "given-inertia" "mass-changed"
        "momentum-is-shared" "offset-centre"];
    "contacts": ["each-shape-rests" "glancing-blow" "graze-lintel" "marble" "near-miss"
        "same-centre" "spin-clears-floor"];
    "friction": ["bounce-friction" "disc-rolls" "ladder-holds" "ladder-slips"
        "seated-ball-never-rolls" "seated-box-never-slides" "skid-becomes-roll" "slide-or-roll"
        "slope-holds" "slope-slides" "slope-tips" "stopping-distance"];
    "restitution": ["bounce-gains-nothing" "bounce-height" "bounce-threshold" "elastic-gas"
        "larger-restitution-counts" "slow-billiards" "unequal-masses"] unsolved ["cradle-touching"
        "flat-drop"];
    "stacks": ["arch-falls" "arch-stands" "false-sag" "heavy-on-light" "overhang-falls"
        "seated-leaning-column" "seated-overhang-97" "tiny-column"];
    "ground": ["box-on-seam-bounce" "buried" "crest" "seam-bar-leaves-segments" "seam-bounce"
        "seam-buried-tip" "seam-rod-leaves-room" "seam-slanted-cut" "seam-wedge-enters-wall" "seams"
        "squeezed"] unsolved ["kinematic-tiles"];
    "kinematic": ["ferry" "keeps-its-velocity" "lift" "turns-about-origin"];
    "filters": ["both-must-agree" "highest-layer" "mask-changed" "masked-crowd" "negative-group"
        "positive-group"];
    "sensors": ["asleep-in-sensor" "foot-sensor" "kinematic-visitor" "passes-through"
        "visitor-removed"];
    "events": ["each-pair-reports" "impact-speed" "lift-off" "removal-ends-touch" "slanted-impact"];
    "sleep": ["kinematic-wakes" "made-asleep" "rest-sleeps" "sleep-off" "support-removed"];
    "handles": ["one-slot-reused" "removed-is-gone" "removed-twice"];
    "pools": ["pool-full"];
    "snapshots": ["reload-changes-nothing" "rollback-changes-nothing"];
    "impulse-solver": ["impulse-bounce-dies" "impulse-column" "impulse-lintel" "impulse-post"];
    "shapes": ["capsule-lies-down" "cup-holds-ball" "rounded-box"];
    "compounds": ["collinear-barge" "collinear-edge" "ghost-compound" "hammer-mass" "sensor-foot"
        "shapes-have-own-friction" "table-touches-once"];
    "chains": ["capsule-slides-on-chain" "closed-room" "ghost-chain-corner" "ghost-one-way"
        "jump-through" "one-way-end" "one-way-from-the-side" "short-jump" "two-sided-chain"];
    "continuous": ["bullet-hits-plank" "continuous-gains" "continuous-holds-back" "crosses-sensor"
        "fast-slide-is-free" "flipper-hits-ball" "sensor-bullet" "thin-wall-stops" "tunnels"];
    "queries": ["cast-all" "casts" "chain-has-one-side" "ground-check" "hit-normal"
        "overlap-counts-bodies" "ray-from-inside" "sees-edits" "starts-inside"];
    "joints": ["cart-crosses-bridge" "cut-wakes" "drag-is-capped" "force-reads-blow" "hanging-load"
        "joined-bodies-overlap" "joined-overlap" "joint-breaks" "kept-apart" "pendulum-period"
        "rope-is-slack" "slider-on-slope" "sliders-on-small-hub" "target-sags" "weld-snaps"
        "weld-turns-as-one" "welded-windmill" "whirled-chain" "zero-length-joint"];
    "motors": ["brake-set-every-step" "linear-motor" "motor-and-limit" "motor-as-brake"
        "slanted-hinge-force"];
    "springs": ["hinge-finds-target" "spring-frequency" "suspension-sags"];
    "rigid": ["locked-pole" "welded-beam" "wrecking-ball"];
    "surfaces": ["belt-starts" "conveyor" "rolling-brake" "rolling-stops" "tread-on-belt"];
    "edits": ["crouch" "frozen-and-freed" "gravity-reversed" "ice-gets-sanded" "ledge-breaks-off"
        "made-bouncy" "put-to-sleep" "shape-keeps-density" "shape-keeps-joint" "trapdoor"
        "waits-disabled"];
    "walking": ["climbs-slope" "kerb-too-high" "refuses-slope" "stands-on-slope" "walk-over-kerb"];
    "tuning": ["damped-overlap" "sleeps-sooner" "slow-push" "soft-floor"];
};

impl KnownAnswer {
    /// The scenario, parsed.
    pub fn file(&self) -> ScenarioFile {
        ScenarioFile::parse(&format!("{}.ron", self.name), self.text.as_bytes())
            .expect("the tests parse every known answer")
    }
}
