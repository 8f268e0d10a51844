//! Reads `world`.

use physlab_engine::{BroadPhase, Capacity, Limits, Solver};

use crate::adapter::Feature;
use crate::limits;
use crate::program::Program;
use crate::read::scenario::Overrides;
use crate::read::text::diagnostic::Checked;
use crate::read::text::values::{Fields, Item};

const FIELDS: &[&str] = &[
    "gravity",
    "hz",
    "solver",
    "broadphase",
    "sleep",
    "contact_margin",
    "bounce_threshold",
    "continuous",
    "capacity",
];

/// The pools of a `Fixed` capacity that default to what the file needs, where it gives them.
#[derive(Clone, Copy, Default)]
pub struct GivenPools {
    pub joints: Option<u32>,
    pub pieces: Option<u32>,
}

/// Puts the scenario's `world` into the program.
pub fn read(top: Fields, overrides: &Overrides, program: &mut Program) -> Checked<GivenPools> {
    program.continuous = true;
    let given = top.optional("world", |item| world(item, program))?;
    let settings = &mut program.settings;
    settings.solver = overrides.solver.unwrap_or(settings.solver);
    settings.broadphase = overrides.broadphase.unwrap_or(settings.broadphase);
    Ok(given.unwrap_or_default())
}

fn world(item: Item, program: &mut Program) -> Checked<GivenPools> {
    let fields = item.record("World", FIELDS)?;
    let continuous = fields.optional("continuous", Item::flag)?;
    program.continuous = continuous != Some(false);
    if continuous == Some(true) {
        program.features = program.features.with(Feature::Continuous);
    }
    let (world, mut given) = (&mut program.settings, GivenPools::default());
    fields.update("gravity", &mut world.gravity, Item::vector)?;
    fields.update("hz", &mut world.hz, Item::positive)?;
    fields.update("solver", &mut world.solver, solver)?;
    fields.update("broadphase", &mut world.broadphase, |item| {
        let names = ["Auto", "Tree", "Rebuild", "Off"];
        item.keyword(
            "broad phase",
            &names,
            &[
                BroadPhase::Auto,
                BroadPhase::Tree,
                BroadPhase::Rebuild,
                BroadPhase::Off,
            ],
        )
    })?;
    fields.update("sleep", &mut world.sleep, Item::flag)?;
    fields.update(
        "contact_margin",
        &mut world.contact_margin,
        Item::not_negative,
    )?;
    fields.update(
        "bounce_threshold",
        &mut world.bounce_threshold,
        Item::not_negative,
    )?;
    fields.update("capacity", &mut world.capacity, |item| {
        capacity(item, &mut given)
    })?;
    let invalid = |error| item.mistake(format!("invalid world: {error}"));
    world.validate().map_err(invalid)?;
    Ok(given)
}

fn solver(item: Item) -> Checked<Solver> {
    if item.variant("solver", &["Soft", "Impulse"])? == "Soft" {
        let substeps = (item.fields(&["substeps"])?).optional("substeps", |item| item.byte(1))?;
        return Ok(Solver::Soft {
            substeps: substeps.unwrap_or(4),
        });
    }
    let fields = item.fields(&["velocity_iterations", "position_iterations"])?;
    let velocity = fields.optional("velocity_iterations", |item| item.byte(1))?;
    let position = fields.optional("position_iterations", |item| item.byte(0))?;
    Ok(Solver::Impulse {
        velocity_iterations: velocity.unwrap_or(8),
        position_iterations: position.unwrap_or(3),
    })
}

fn capacity(item: Item, given: &mut GivenPools) -> Checked<Capacity> {
    if item.variant("capacity", &["Grow", "Fixed"])? == "Grow" {
        return item.fields(&[]).map(|_| Capacity::Grow);
    }
    let fields = item.fields(&["bodies", "contacts", "joints", "pieces"])?;
    given.joints = fields.optional("joints", |item| item.whole(0..=limits::JOINTS))?;
    given.pieces = fields.optional("pieces", |item| item.whole(0..=limits::PIECES))?;
    let mut most = Limits::new(fields.need("bodies")?.whole(1..=limits::BODIES)?);
    fields.update("contacts", &mut most.contacts, |item| {
        item.whole(0..=limits::CONTACTS)
    })?;
    Ok(Capacity::Fixed(most))
}
