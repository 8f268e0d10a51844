//! Reads `world`.

use physlab_engine::{Capacity, Limits, Settings, Solver};

use crate::limits;
use crate::program::encode::BROAD_PHASES;
use crate::read::text::diagnostic::Checked;
use crate::read::text::values::Item;

const FIELDS: &[&str] = &[
    "gravity",
    "hz",
    "solver",
    "broadphase",
    "sleep",
    "contact_margin",
    "bounce_threshold",
    "capacity",
];

pub fn read(item: Item) -> Checked<Settings> {
    let fields = item.record("World", FIELDS)?;
    let mut world = Settings::default();
    fields.update("gravity", &mut world.gravity, Item::vector)?;
    fields.update("hz", &mut world.hz, Item::positive)?;
    fields.update("solver", &mut world.solver, solver)?;
    fields.update("broadphase", &mut world.broadphase, |item| {
        let names = ["Auto", "Tree", "Rebuild", "Off"];
        item.keyword("broad phase", &names, &BROAD_PHASES)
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
    fields.update("capacity", &mut world.capacity, capacity)?;
    let invalid = |error| item.mistake(format!("invalid world: {error}"));
    world.validate().map_err(invalid)?;
    Ok(world)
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

fn capacity(item: Item) -> Checked<Capacity> {
    if item.variant("capacity", &["Grow", "Fixed"])? == "Grow" {
        return item.fields(&[]).map(|_| Capacity::Grow);
    }
    let fields = item.fields(&["bodies", "contacts"])?;
    let mut most = Limits::new(fields.need("bodies")?.whole(1..=limits::BODIES)?);
    fields.update("contacts", &mut most.contacts, |item| {
        item.whole(0..=limits::CONTACTS)
    })?;
    Ok(Capacity::Fixed(most))
}
