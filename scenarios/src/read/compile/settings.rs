//! Reads `world`.

use std::collections::HashMap;

use physlab_engine::{BroadPhase, Capacity, Limits, Settings, Solver};

use super::compiler::Compiler;
use super::header::top_fields;
use super::warnings::Warnings;
use crate::adapter::Feature;
use crate::limits;
use crate::read::scenario::Overrides;
use crate::read::text::context::Context;
use crate::read::text::diagnostic::Checked;
use crate::read::text::files::Files;
use crate::read::text::values::{Fields, Item};

const FIELDS: &[&str] = &[
    "gravity",
    "hz",
    "solver",
    "broadphase",
    "sleep",
    "contact_margin",
    "bounce_threshold",
    "contact_hz",
    "contact_damping",
    "push_speed",
    "sleep_speed",
    "exact_joints",
    "continuous",
    "capacity",
];

/// The pools of a `Fixed` capacity that default to what the file needs, where it gives them.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct GivenPools {
    pub joints: Option<u32>,
    pub pieces: Option<u32>,
}

/// What the fields of `world` come to.
#[derive(Clone, Copy, Default, PartialEq)]
struct World {
    settings: Settings,
    continuous: Option<bool>,
    inexact_joints: bool,
    pools: GivenPools,
}

/// Puts the scenario's `world` into the program, over those of the files that it includes.
pub fn read<'a>(
    context: &'a Context<'a>,
    overrides: &Overrides,
    compiler: &mut Compiler<'a>,
) -> Checked<GivenPools> {
    let written = (context.files.all.iter())
        .map(|file| {
            top_fields(&file.root, context)?.optional("world", |it| it.record("World", FIELDS))
        })
        .collect::<Checked<Vec<_>>>()?;
    let mut world = World::default();
    for field in FIELDS {
        let mut search = Search {
            field,
            written: &written,
            files: context.files,
            found: HashMap::new(),
            warnings: &mut compiler.warnings,
        };
        if let Some(item) = search.in_file(0)? {
            world = world.with(item)?;
        }
    }
    let program = &mut compiler.program;
    program.continuous = world.continuous != Some(false);
    if world.continuous == Some(true) {
        program.features = program.features.with(Feature::Continuous);
    }
    program.inexact_joints = world.inexact_joints;
    program.settings = world.settings;
    program.settings.solver = overrides.solver.unwrap_or(world.settings.solver);
    program.settings.broadphase = overrides.broadphase.unwrap_or(world.settings.broadphase);
    Ok(world.pools)
}

/// Finds where one field of `world` is given.
struct Search<'a, 's> {
    field: &'static str,
    /// By file.
    written: &'s [Option<Fields<'a>>],
    files: &'a Files,
    /// By file, since many may include the same one.
    found: HashMap<usize, Option<Item<'a>>>,
    warnings: &'s mut Warnings<'a>,
}

impl<'a> Search<'a, '_> {
    /// A file's own value, or else the one on which the files that it includes agree.
    fn in_file(&mut self, file: usize) -> Checked<Option<Item<'a>>> {
        let own = self.written[file].and_then(|world| world.get(self.field));
        if let Some(known) = own.map(Some).or(self.found.get(&file).copied()) {
            return Ok(known);
        }
        let mut agreed: Option<Item> = None;
        for &included in &self.files.all[file].includes {
            let Some(item) = self.in_file(included)? else {
                continue;
            };
            let first = *agreed.get_or_insert(item);
            if World::default().with(first)? != World::default().with(item)? {
                let (field, other) = (self.field, &self.files.file_of(first.node.span).0.label);
                self.warnings.add(item, |place| {
                    format!(
                        "`{field}` on {place} differs from that of {other:?}, so neither is used; \
                         give it in the `world` of the file that includes them"
                    )
                });
                agreed = None;
                break;
            }
        }
        self.found.insert(file, agreed);
        Ok(agreed)
    }
}

impl World {
    fn with(mut self, field: Item) -> Checked<Self> {
        let settings = &mut self.settings;
        match field.what {
            "gravity" => settings.gravity = field.vector()?,
            "hz" => settings.hz = field.positive()?,
            "solver" => settings.solver = solver(field)?,
            "broadphase" => settings.broadphase = broadphase(field)?,
            "sleep" => settings.sleep = field.flag()?,
            "contact_margin" => settings.contact_margin = field.not_negative()?,
            "bounce_threshold" => settings.bounce_threshold = field.not_negative()?,
            "contact_hz" => settings.contact_hz = field.positive()?,
            "contact_damping" => settings.contact_damping = field.not_negative()?,
            "push_speed" => settings.push_speed = field.not_negative()?,
            "sleep_speed" => settings.sleep_speed = field.not_negative()?,
            "exact_joints" => self.inexact_joints = !field.flag()?,
            "continuous" => self.continuous = Some(field.flag()?),
            "capacity" => settings.capacity = capacity(field, &mut self.pools)?,
            other => unreachable!("`{other}` is not among the fields"),
        }
        let invalid = |error| field.mistake(format!("invalid world: {error}"));
        settings.validate().map_err(invalid)?;
        Ok(self)
    }
}

fn broadphase(item: Item) -> Checked<BroadPhase> {
    use BroadPhase::{Auto, Off, Rebuild, Tree};
    let names = ["Auto", "Tree", "Rebuild", "Off"];
    item.keyword("broad phase", &names, &[Auto, Tree, Rebuild, Off])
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
