//! The kinds of random scene.

mod arranged;
mod driven;
mod gadgets;
mod joined;
mod laden;
mod linkages;
mod loose;
mod props;
mod walking;

use super::dice::Dice;
use super::model::Scene;

/// A kind of scene, of which each seed gives one.
#[derive(Debug)]
pub struct Family {
    /// What the command line calls it.
    pub name: &'static str,
    /// What is in its scenes.
    pub about: &'static str,
    /// Whether they are about joints.
    pub has_joints: bool,
    make: fn(&mut Dice) -> Scene,
}

impl Family {
    /// The same seed gives the same scene on every machine.
    pub fn scene(&self, seed: u32) -> Scene {
        let mut scene = (self.make)(&mut Dice::new(self.name, seed));
        scene.name = format!("{}-{seed}", self.name);
        scene.about = self.about.to_owned();
        scene
    }
}

macro_rules! families {
    ($($has_joints:literal: $($name:literal $make:path, $about:literal,)*;)*) => {
        /// Every family: first those without joints.
        pub static FAMILIES: &[Family] = &[$($(
            Family { name: $name, about: $about, has_joints: $has_joints, make: $make },
        )*)*];
    };
}

families! {
    false:
    "crates" loose::crates, "Boxes and balls are thrown onto a slab.",
    "tiles" loose::tiles, "Convex bodies are thrown onto tiles, each a body of its own.",
    "outline" loose::outline, "Convex bodies are thrown into a blocky level that is one outline.",
    "hills" loose::hills, "Convex bodies roll among hills of every kind of ground.",
    "concave" loose::concave, "U, L, star and tetromino bodies are thrown onto level ground.",
    "concave-chains" loose::concave_on_chains, "U, L, star and tetromino bodies are thrown onto a chain.",
    "planks" loose::planks, "Planks fall across the corners of a chain.",
    "bouncy" loose::bouncy, "Undamped bodies bounce with a restitution of up to 0.95.",
    "fast" loose::fast, "Bodies hit the ground and the walls at up to 40 m/s.",
    "bullets" loose::bullets, "A bullet hits loose bodies at up to 40 m/s.",
    "pebbles" loose::pebbles, "Bodies of 10 to 25 cm fall into a narrow pit.",
    "boulders" loose::boulders, "Bodies of 2 to 4 m fall among crates.",
    "masses" loose::masses, "Bodies whose densities differ up to thirtyfold fall into a narrow pit.",
    "ice" loose::ice, "Bodies of every shape slide over a slab or a chain of level ice.",
    "ice-seams" loose::ice_with_seams, "Bodies of every shape slide over level ice that is laid in separate shapes.",
    "platforms" loose::platforms, "Figures of two shapes jump among one-way platforms.",
    "jumps" arranged::jumps, "A figure of two shapes runs on ice, and jumps at a one-way platform from below.",
    "ledges" arranged::ledges, "Figures of two shapes land near the ends of platforms.",
    "seesaws" arranged::seesaws, "A ball tips a plank that lies on a narrow support.",
    "columns" arranged::columns, "A column of uneven boxes stands.",
    "overhangs" arranged::overhangs, "Planks lean out over the edge of a table, within what statics allows.",
    "slopes" arranged::slopes, "Friction holds boxes on a slope.",
    "sleepers" arranged::sleepers, "A shelf is taken from under sleeping bodies.",
    "sensors" arranged::sensors, "Bodies fall through a sensor.",
    "lifts" driven::lifts, "A kinematic platform or paddle moves bodies about.",
    "edits" driven::edits, "Bodies are spawned, removed, moved, kicked and made heavier in mid-run.",
    "belts" gadgets::belts, "Conveyor belts carry bodies, and are reversed.",
    "rollers" gadgets::rollers, "Round bodies roll against resistance.",
    "tunings" gadgets::tunings, "Bodies are thrown into a world with other stiffness, damping, push and sleep speeds.",
    "shifters" gadgets::shifters, "Bodies change their shape, kind and material, and are switched off and on.",
    "probes" gadgets::probes, "Bodies cast rays through tilted planks, and fall onto a slab.",
    "walkers" walking::walkers, "A walker crosses steps and slopes that are within its limits.",
    "roamers" walking::roamers, "A walker runs, jumps and presses into the corners of any level.",
    ;
    true:
    "ragdolls" joined::ragdolls, "A ragdoll is thrown onto uneven ground.",
    "cars" joined::cars, "A car on sprung wheels drives over hills, and brakes.",
    "hubs" joined::hubs, "Large bodies are joined off-centre to a small hub.",
    "zero-length" joined::zero_length, "Bodies hang from distance joints and ropes of length 0.",
    "pendulums" joined::pendulums, "A weight swings from hinged links, rods and ropes.",
    "bridges" joined::bridges, "Bodies fall onto a bridge of hinged planks.",
    "sliders" joined::sliders, "Bodies fall onto pistons that slide between limits.",
    "trees" linkages::trees, "A random tree of joints hangs from the world or whirls, and meets nothing.",
    "loops" linkages::loops, "A random closed linkage is held to the world or whirls, and meets nothing.",
    "wrecks" linkages::wrecks, "A random tree or closed linkage falls onto the ground and loose bodies.",
    "cranes" laden::cranes, "A heavy load swings or drops on a light chain, rope or welded beam.",
    "trucks" laden::trucks, "A heavy chassis rides on light wheels, or a heavy body lands on a light bridge.",
    "snaps" gadgets::snaps, "Rods and welds break under a load.",
    "drags" gadgets::drags, "A target drags a body through others, one of which it does not meet.",
    ;
}
