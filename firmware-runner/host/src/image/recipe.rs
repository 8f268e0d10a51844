//! What goes into an image.

use std::fmt;
use std::path::PathBuf;

use physlab_engine::{Capacity, Layout};
use physlab_scenarios::{BASICS, Feature, Program};

use crate::chip::{Chip, Setup};
use crate::guest::CompiledGuest;
use crate::memory::{self, MemoryPlan};

/// Without an FPU, the engine fits this little flash only with the feature `compact`.
const SMALL_FLASH: u32 = 64 * 1024;
const GUEST_STACK: u32 = 16 * 1024;
/// It builds its trees with a list of 20 KiB on the stack, and its searches of 4 KiB nest.
const BOX2D_STACK: u32 = 40 * 1024;

/// All that decides what an image is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recipe {
    pub(super) chip: String,
    /// The emulated board that the image is for, if that is not the chip.
    pub(super) stand_in: Option<&'static str>,
    pub(super) setup: Option<&'static Setup>,
    pub(super) instruction_bus_offset: u32,
    pub(super) memory: MemoryPlan,
    pub(super) rust_target: String,
    pub(super) layouts: Vec<Layout>,
    /// The cargo features of `physlab-firmware` that are on.
    pub(super) features: Vec<&'static str>,
    pub(super) is_game: bool,
    has_small_flash: bool,
    /// The engine that it plays, if that is not physlab's.
    pub(super) guest: Option<CompiledGuest>,
}

impl Recipe {
    /// An image that holds `layouts` and can play actions.
    pub fn new(chip: &Chip, memory: MemoryPlan, rust_target: &str, layouts: &[Layout]) -> Self {
        Self {
            chip: chip.name().to_owned(),
            stand_in: None,
            setup: Setup::of(chip.name(), chip.architecture()),
            instruction_bus_offset: memory::instruction_bus_offset(chip),
            memory,
            rust_target: rust_target.to_owned(),
            layouts: layouts.to_vec(),
            features: vec!["actions", "grid"],
            is_game: false,
            has_small_flash: chip.flash_bytes().is_some_and(|bytes| bytes <= SMALL_FLASH),
            guest: None,
        }
    }

    /// A stand-in has none of the chip's own registers and buses.
    pub(crate) fn on_stand_in(self, machine: &'static str) -> Self {
        Self {
            stand_in: Some(machine),
            setup: None,
            instruction_bus_offset: 0,
            ..self
        }
    }

    /// The same engine with no player: the least firmware that uses it, whose size is the engine's
    /// own. It is the same for all chips of one Rust target, and links however small they are.
    pub fn game(&self) -> Self {
        Self {
            chip: "game".to_owned(),
            stand_in: None,
            setup: None,
            instruction_bus_offset: 0,
            memory: MemoryPlan::AMPLE,
            is_game: true,
            ..self.clone()
        }
    }

    /// Where the image lies, with the room that its options need.
    pub fn memory(&self) -> &MemoryPlan {
        &self.memory
    }

    /// Whether the engine is built for less flash, at the cost of instructions.
    pub fn is_compact(&self) -> bool {
        self.features.contains(&"compact")
    }

    /// The Rust target that the image is built for.
    pub fn rust_target(&self) -> &str {
        &self.rust_target
    }

    /// The image also holds the code for snapshots if `snapshots`, which `Reload` needs.
    pub fn with_snapshots(mut self, snapshots: bool) -> Self {
        if snapshots {
            self.memory.make_room_for_snapshots();
            self.features.push("snapshots");
        }
        self
    }

    /// The image also holds these [parts](Feature::part).
    pub fn with_parts(mut self, parts: impl IntoIterator<Item = &'static str>) -> Self {
        for part in parts {
            if !self.features.contains(&part) {
                self.memory.make_room_for_optional_parts();
                self.features.push(part);
            }
        }
        self
    }

    /// The image holds what `program` uses, and no more.
    pub fn for_program(mut self, program: &Program) -> Self {
        self.features = Vec::from_iter(program.is_scripted().then_some("actions"));
        let (settings, peak) = (program.settings(), program.peak_bodies());
        let moving = match settings.capacity {
            Capacity::Fixed(limits) => limits.moving.min(peak),
            Capacity::Grow => peak,
        };
        self.features.extend(
            settings
                .broadphase
                .may_use_grid(moving as usize)
                .then_some("grid"),
        );
        let has_fpu = self.rust_target.ends_with("eabihf") || self.rust_target.contains("imaf");
        self.features
            .extend((self.has_small_flash && !has_fpu).then_some("compact"));
        // These two bring all the basics, so that most scenarios share a few images.
        if !program.is_scripted() && !program.wanted_features().contains(Feature::Continuous) {
            self.features.extend(program.basics());
        }
        self.with_parts(program.wanted_features().iter().filter_map(Feature::part))
            .with_snapshots(program.reloads())
    }

    /// The image plays `guest` in place of physlab's engine, with a stack of `stack_bytes`, or of the
    /// default. The stack takes at most half of the RAM. This comes after the choice of parts.
    pub fn with_guest(mut self, guest: CompiledGuest, stack_bytes: Option<u32>) -> Self {
        self.layouts.clear();
        self.features
            .retain(|part| !["grid", "compact"].contains(part) && !BASICS.contains(part));
        self.features.push("guest");
        let default = if guest.bindings.is_some() {
            BOX2D_STACK
        } else {
            GUEST_STACK
        };
        let memory = &mut self.memory;
        memory.make_room_for_optional_parts();
        let most = (memory.data.end - memory.stack.start) / 2;
        memory.stack.end = memory.stack.start + (stack_bytes.unwrap_or(default).min(most) & !15);
        memory.data.start = memory.stack.end;
        self.guest = Some(guest);
        self
    }

    /// The engine that it plays, if that is not physlab's.
    pub fn guest(&self) -> Option<&CompiledGuest> {
        self.guest.as_ref()
    }

    /// Where in its project a release build leaves the image.
    pub fn built_path(&self) -> PathBuf {
        ["target", &self.rust_target, "release", "image"]
            .iter()
            .collect()
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layouts = self.layouts.iter().map(|layout| layout.name());
        let parts: Vec<_> = layouts.chain(self.features.iter().copied()).collect();
        let board = self.stand_in.map(|machine| format!(" on {machine}"));
        write!(
            out,
            "firmware for the {}{} ({}, {})",
            self.chip,
            board.unwrap_or_default(),
            self.rust_target,
            parts.join(", ")
        )
    }
}
