//! Reads the fields of `Set` that change what a body is, and `Walk`.

use std::collections::{HashMap, HashSet};
use std::f32::consts::FRAC_PI_2;

use physlab_engine::{BodyDef, BodyKind, Compound, Figure, Mass, Part};

use super::compiler::Compiler;
use super::entries::SINGLE;
use super::names::Kind;
use super::{bodies, shapes};
use crate::adapter::Walk;
use crate::program::{Action, Entry, Pattern, Program, StoredEdit, Target};
use crate::read::text::diagnostic::{Checked, Mistake};
use crate::read::text::values::{Fields, Item};
use crate::wire::Wire;

/// What some member of a group can be at some time. An action that suits no member is a mistake.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Ability {
    Walks,
    HoldsChains,
    /// Its shapes may be on a dynamic body.
    Moves,
    /// They also give it a mass.
    Weighs,
}

/// What is known of the groups of bodies.
#[derive(Default)]
pub struct Groups {
    abilities: HashSet<(u32, Ability)>,
    /// By group: the distinct materials that its bodies are written with.
    materials: HashMap<u32, Vec<Part>>,
    /// By group: each entry of the opening scene, after how many members it has by the end of that one.
    opening: HashMap<u32, Vec<(u32, u32)>>,
    /// What actions need of their groups, which a later line may yet give them.
    demands: HashMap<(u32, Ability), (usize, Mistake)>,
}

fn has_chain(compound: &Compound) -> bool {
    (compound.parts().iter()).any(|part| matches!(part.figure, Figure::Chain { .. }))
}

impl Groups {
    pub fn of(program: &Program) -> Self {
        let (mut groups, mut seen) = (Self::default(), HashSet::new());
        for (entry, place) in program.entries.iter().zip(0..) {
            if entry.group != 0 {
                groups.add_kind(entry.group, entry.body.kind);
                groups.add_shapes(entry.group, &entry.body, program.compound(place));
                if place < program.opening.entries[1] {
                    let entries = groups.opening.entry(entry.group).or_default();
                    let before = entries.last().map_or(0, |&(end, _)| end);
                    entries.push((before.saturating_add(entry.pattern.count()), place));
                }
                let material = shapes::material_of(&entry.body);
                if seen.insert((entry.group, material.to_bytes())) {
                    groups
                        .materials
                        .entry(entry.group)
                        .or_default()
                        .push(material);
                }
            }
        }
        groups
    }

    /// The entry of the opening scene that makes this member.
    fn entry_of(&self, group: u32, index: u32) -> Option<u32> {
        let entries = self.opening.get(&group)?;
        Some(
            entries
                .get(entries.partition_point(|&(end, _)| end <= index))?
                .1,
        )
    }

    fn add(&mut self, group: u32, ability: Ability, has_it: bool) {
        self.abilities.extend(has_it.then_some((group, ability)));
    }

    fn add_kind(&mut self, group: u32, kind: BodyKind) {
        self.add(group, Ability::Walks, kind == BodyKind::Kinematic);
        self.add(group, Ability::HoldsChains, kind != BodyKind::Dynamic);
    }

    fn add_shapes(&mut self, group: u32, body: &BodyDef, compound: Option<&Compound>) {
        if !self.abilities.contains(&(group, Ability::Weighs)) {
            let can_move = |mass| {
                let body = BodyDef {
                    kind: BodyKind::Dynamic,
                    mass,
                    ..*body
                };
                compound.map_or_else(
                    || body.validate().is_ok(),
                    |it| !has_chain(it) && it.mass(&body).is_ok(),
                )
            };
            self.add(group, Ability::Moves, can_move(Mass::Total(1.0)));
            self.add(group, Ability::Weighs, can_move(body.mass));
        }
    }

    fn demand(&mut self, group: u32, ability: Ability, otherwise: impl FnOnce() -> Mistake) {
        let place = self.demands.len();
        self.demands
            .entry((group, ability))
            .or_insert_with(|| (place, otherwise()));
    }

    /// Call it once all actions are read.
    pub fn check_demands(self) -> Checked<()> {
        let unmet = self
            .demands
            .into_iter()
            .filter(|(key, _)| !self.abilities.contains(key));
        let first = unmet
            .map(|(_, demand)| demand)
            .min_by_key(|&(place, _)| place);
        first.map_or(Ok(()), |(_, mistake)| Err(mistake))
    }
}

impl<'a> Compiler<'a> {
    /// A body that stops being dynamic does so before it gets its shapes, and one that starts, after:
    /// either may be given a chain, or have had one.
    pub fn edits(
        &mut self,
        fields: Fields<'a>,
        on: Target,
        groups: &mut Groups,
    ) -> Checked<Vec<StoredEdit>> {
        let group = self.names.group_of(on);
        let shapes = self.new_shapes(fields, on, groups)?;
        let kind = fields.optional("kind", bodies::kind)?;
        let mass = fields.optional("mass", Item::positive)?;
        if let Some(kind) = kind {
            groups.add_kind(group, kind);
        }
        if let Some(item) = fields
            .get("kind")
            .filter(|_| kind == Some(BodyKind::Dynamic))
        {
            groups.demand(group, Ability::Moves, || {
                item.mistake("these bodies cannot be dynamic")
                    .hint("a dynamic body needs a shape, and can have no chain")
            });
            if mass.is_none() {
                groups.demand(group, Ability::Weighs, || {
                    item.mistake("these bodies have no area, and so no mass")
                        .hint("give this action a `mass`")
                });
            }
        }
        let mut edits = [
            kind.map(|kind| StoredEdit::Kind(kind, mass)),
            shapes.map(StoredEdit::Shapes),
        ];
        if kind == Some(BodyKind::Dynamic) {
            edits.reverse();
        }
        let amount = |name| fields.optional(name, Item::not_negative);
        let others = [
            fields
                .optional("enabled", Item::flag)?
                .map(StoredEdit::Enabled),
            fields
                .optional("gravity_scale", Item::float)?
                .map(StoredEdit::GravityScale),
            amount("friction")?.map(StoredEdit::Friction),
            amount("restitution")?.map(StoredEdit::Restitution),
            fields
                .optional("surface_speed", Item::float)?
                .map(StoredEdit::SurfaceSpeed),
            amount("rolling_resistance")?.map(StoredEdit::RollingResistance),
        ];
        Ok(edits.into_iter().chain(others).flatten().collect())
    }

    /// Reads `shape` or `shapes` into an entry that makes no body, and returns its place.
    fn new_shapes(
        &mut self,
        fields: Fields<'a>,
        on: Target,
        groups: &mut Groups,
    ) -> Checked<Option<u32>> {
        let group = self.names.group_of(on);
        let Some(item) = fields.get("shape").or(fields.get("shapes")) else {
            return fields.get("rounding").map_or(Ok(None), |rounding| {
                Err(rounding
                    .mistake_at(rounding.node.key, "`rounding` needs a `shape` or `shapes`"))
            });
        };
        let mut body = BodyDef {
            kind: BodyKind::Static,
            ..BodyDef::without_shape()
        };
        let compound = match shapes::only_figure(fields)? {
            Some(Figure::Convex(shape)) => {
                body.shape = shape;
                None
            }
            figure => {
                let read = |mut default: Part| {
                    shapes::material(fields, &mut default)?;
                    shapes::parts(fields, figure.clone(), default)
                };
                let own = (self
                    .names
                    .index_of(on)
                    .and_then(|index| groups.entry_of(group, index)))
                .map(|entry| shapes::material_of(&self.program.entries[entry as usize].body));
                let of_group = groups.materials.get(&group).filter(|_| own.is_none());
                let mut materials = own
                    .into_iter()
                    .chain(of_group.into_iter().flatten().cloned());
                let (parts, items) = read(materials.next().unwrap_or(shapes::material_of(&body)))?;
                for other in materials {
                    if read(other)?.0.to_bytes() != parts.to_bytes() {
                        return Err(item
                            .mistake_in_whole("the bodies of this group differ in material or filter, so these shapes have no default")
                            .hint("give what differs here, or give the bodies names of their own"));
                    }
                }
                Some(self.compound_of(parts, &items)?)
            }
        };
        let shapes = compound.map(|place| &self.program.compounds[place as usize]);
        groups.add_shapes(group, &body, shapes);
        if shapes.is_some_and(has_chain) {
            groups.demand(group, Ability::HoldsChains, || {
                item.mistake_in_whole("a chain cannot be on a dynamic body")
                    .hint("set `kind: Static` too, or use an `Outline`")
            });
        }
        let pattern = Pattern { cells: 0, ..SINGLE };
        self.program.entries.push(Entry {
            group: 0,
            pattern,
            compound,
            body,
        });
        self.entry_sites.push(item.site());
        Ok(Some(self.program.entries.len() as u32 - 1))
    }

    pub fn walk(&mut self, item: Item<'a>, groups: &mut Groups) -> Checked<Action> {
        let fields = item.fields(&["on", "velocity", "max_slope", "step_height"])?;
        let name = fields.need("on")?;
        let on = self.names.target_of(name, Kind::Bodies, "Walk")?;
        groups.demand(self.names.group_of(on), Ability::Walks, || {
            name.mistake("only a kinematic body can walk")
                .hint("make it `kind: Kinematic`")
        });
        let slope = |item: Item| match item.not_negative()? {
            slope if slope < FRAC_PI_2 => Ok(slope),
            _ => Err(item
                .must_be("less than a right angle")
                .hint("it is in radians: 0.8 is about 45°")),
        };
        let walk = Walk {
            velocity: fields.need("velocity")?.vector()?,
            max_slope: fields.optional("max_slope", slope)?.unwrap_or(0.8),
            step_height: fields
                .optional("step_height", Item::not_negative)?
                .unwrap_or(0.25),
        };
        Ok(Action::Walk { on, walk })
    }
}
