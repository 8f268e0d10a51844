//! Changes what bodies are, and remembers it, since no engine is asked.

use alloc::vec::Vec;

use physlab_engine::{BodyDef, BodyKind, Filter, Mass};

use super::room::cover;
use super::roster::{Label, Member, Roster};
use crate::adapter::{Edit, Engine, EngineError};
use crate::program::{Program, StoredEdit};
use crate::wire::wire_structs;

/// What a picture of a body needs besides its motion. Actions can change all of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Makeup {
    /// The place among [`Program::definitions`] of the one whose shapes it has.
    pub shapes: u32,
    /// How it moves.
    pub kind: BodyKind,
    /// Whether it takes part in the world.
    pub enabled: bool,
    /// Whether its one shape is a sensor. The parts of a compound say for themselves.
    pub sensor: bool,
    /// That of all its shapes, unless they are a compound's and have their own.
    pub surface_speed: Option<f32>,
}

impl Makeup {
    /// Of a body as its entry makes it.
    pub(super) fn of(program: &Program, entry: u32, body: &BodyDef) -> Self {
        Self {
            shapes: entry,
            kind: body.kind,
            enabled: body.enabled,
            sensor: body.sensor,
            surface_speed: program
                .compound(entry)
                .is_none()
                .then_some(body.surface_speed),
        }
    }
}

wire_structs! { Makeup { shapes, kind, enabled, sensor, surface_speed } }

/// A body as the edits so far have left it.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    /// Whose they are: the next body in the slot has none of its own yet.
    owner: Label,
    pub makeup: Makeup,
    pub gravity_scale: f32,
    /// Of its one shape, before any `Set` of a layer or a mask.
    pub filter: Filter,
    /// What it gets when it becomes dynamic.
    mass: Mass,
}

/// By slot.
pub(crate) type Edited = Vec<Option<Traits>>;

impl Traits {
    #[inline(always)]
    pub fn of(program: &Program, edited: Option<&Edited>, slot: u32, member: &Member) -> Self {
        let own = edited.and_then(|edited| *edited.get(slot as usize)?);
        own.filter(|own| own.owner == member.label)
            .unwrap_or_else(|| {
                let body = &program.entries[member.origin.entry as usize].body;
                Self {
                    owner: member.label,
                    makeup: Makeup::of(program, member.origin.entry, body),
                    gravity_scale: body.gravity_scale,
                    filter: body.filter,
                    mass: body.mass,
                }
            })
    }

    fn reshape(&mut self, program: &Program, entry: u32) {
        let old = self.makeup.shapes;
        if let Some(first) = program.compound(old).and_then(|it| it.parts().first()) {
            (self.filter, self.makeup.sensor) = (first.filter, first.sensor);
            self.makeup.surface_speed.get_or_insert(first.surface_speed);
        }
        self.makeup
            .surface_speed
            .take_if(|_| program.compound(entry).is_some());
        let ([area, weight], [new_area, new_weight]) = (bulk(program, old), bulk(program, entry));
        if weight > 0.0 && new_weight > 0.0 {
            self.mass = match self.mass {
                Mass::Total(mass) => Mass::Total(mass * (new_area / area)),
                Mass::Density(density) => {
                    Mass::Density(density * (weight / area) / (new_weight / new_area))
                }
            };
        }
        self.makeup.shapes = entry;
    }
}

/// The area of an entry's shapes, and the same with each part's weighted by its density.
fn bulk(program: &Program, entry: u32) -> [f32; 2] {
    let Some(compound) = program.compound(entry) else {
        return [program.entries[entry as usize].body.shape.area(); 2];
    };
    (compound.pieces().iter()).fold([0.0; 2], |[area, weight], piece| {
        let own = piece.shape.area();
        [
            area + own,
            weight + own * compound.parts()[piece.part].density,
        ]
    })
}

/// Makes an edit to the living body in a slot.
pub(super) fn apply(
    program: &Program,
    engine: &mut impl Engine,
    edited: &mut Edited,
    roster: &Roster,
    slot: u32,
    edit: StoredEdit,
) -> Result<(), EngineError> {
    let (handle, member) = (roster.handle(slot), roster.member(slot));
    let mut traits = Traits::of(program, Some(edited), slot, member);
    let definition;
    let edit = match edit {
        StoredEdit::Shapes(entry) if entry == traits.makeup.shapes => return Ok(()),
        StoredEdit::Shapes(entry) => {
            traits.reshape(program, entry);
            let shape = &program.entries[entry as usize].body.shape;
            program
                .compound(entry)
                .map_or(Edit::Shape(shape), Edit::Shapes)
        }
        StoredEdit::Kind(kind, _) if kind == traits.makeup.kind => return Ok(()),
        StoredEdit::Kind(kind, mass) => {
            let had = engine.body(handle).map(|motion| motion.mass);
            let mass = mass.or(had.filter(|_| traits.makeup.kind == BodyKind::Dynamic));
            (traits.makeup.kind, traits.mass) = (kind, mass.map_or(traits.mass, Mass::Total));
            definition = BodyDef {
                kind,
                mass: traits.mass,
                gravity_scale: traits.gravity_scale,
                ..program.entries[member.origin.entry as usize].body
            };
            Edit::Kind(&definition)
        }
        StoredEdit::Enabled(enabled) => {
            traits.makeup.enabled = enabled;
            Edit::Enabled(enabled)
        }
        StoredEdit::GravityScale(scale) => {
            traits.gravity_scale = scale;
            Edit::GravityScale(scale)
        }
        StoredEdit::Awake(awake) => Edit::Awake(awake),
        StoredEdit::Friction(friction) => Edit::Friction(friction),
        StoredEdit::Restitution(restitution) => Edit::Restitution(restitution),
        StoredEdit::SurfaceSpeed(speed) => {
            traits.makeup.surface_speed = Some(speed);
            Edit::SurfaceSpeed(speed)
        }
        StoredEdit::RollingResistance(resistance) => Edit::RollingResistance(resistance),
    };
    engine.edit(handle, edit)?;
    cover(edited, slot as usize, None)?;
    edited[slot as usize] = Some(traits);
    Ok(())
}
