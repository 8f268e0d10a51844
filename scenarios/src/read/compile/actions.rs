//! Reads `actions`.

use std::collections::HashMap;

use physlab_engine::{BodyKind, Vec2};

use super::compiler::Compiler;
use super::edits::Groups;
use super::names::Kind;
use super::shapes;
use crate::adapter::Change;
use crate::limits::{BODIES_MADE, STEPS};
use crate::program::{Action, Pick, StoredEdit, Target, Timed};
use crate::read::text::diagnostic::{Checked, Mistake};
use crate::read::text::values::{Fields, Item};

const NAMES: &[&str] = &[
    "Spawn",
    "Remove",
    "Churn",
    "Force",
    "Impulse",
    "Set",
    "ReadPoses",
    "Reload",
    "Motor",
    "Cast",
    "Overlap",
    "Rollback",
    "Walk",
    "Aim",
];
const SET_FIELDS: &[&str] = &[
    "on",
    "position",
    "angle",
    "velocity",
    "spin",
    "mass",
    "layer",
    "mask",
    "shape",
    "shapes",
    "rounding",
    "kind",
    "enabled",
    "awake",
    "gravity_scale",
    "friction",
    "restitution",
    "surface_speed",
    "rolling_resistance",
];

/// By group: the least and the most inertia that its dynamic bodies have for each kilogram. A mass
/// that suits both suits every member.
type Extremes = HashMap<u32, [f32; 2]>;

impl<'a> Compiler<'a> {
    pub fn read_actions(&mut self, items: &[Item<'a>]) -> Checked<()> {
        // Spawns go first, because an action may name a group that a later line spawns.
        let mut schedule = Vec::new();
        for &item in items {
            let (mut timed, action) = self.timing(item).map_err(|m| m.within(item.scope))?;
            if action.variant("action", NAMES)? == "Spawn" {
                timed.action = Action::Spawn(self.read_batch(action.inner("Spawn(Body(…))")?)?);
            }
            schedule.push((timed, action));
        }
        let (mut extremes, mut groups) = (None, None);
        let mut cut = 0;
        for (timed, item) in schedule {
            let actions = match timed.action {
                Action::Spawn(_) => vec![timed.action],
                _ => (self.action(item, &mut extremes, &mut groups))
                    .map_err(|m| m.within(item.scope))?,
            };
            if timed.from < timed.until {
                cut += usize::from((self.program.steps..self.file_steps).contains(&timed.from));
                for action in actions {
                    self.program.actions.push(Timed { action, ..timed });
                    self.action_sites.push(item.site());
                }
            }
        }
        self.warn_of_cut(cut, "action");
        groups.map_or(Ok(()), Groups::check_demands)
    }

    fn inertia_extremes(&self) -> Extremes {
        let mut extremes = Extremes::new();
        for (entry, place) in self.program.entries.iter().zip(0..) {
            let body = &entry.body;
            if body.kind == BodyKind::Dynamic && entry.group != 0 {
                let inertia = match self.program.compound(place).map(|shapes| shapes.mass(body)) {
                    _ if body.fixed_rotation => 1.0,
                    Some(Ok(whole)) => whole.inertia / whole.mass,
                    _ => body.shape.inertia_per_mass(),
                };
                let [least, most] = extremes.entry(entry.group).or_insert([inertia; 2]);
                (*least, *most) = (least.min(inertia), most.max(inertia));
            }
        }
        extremes
    }

    /// Reads `At` or `Every`, and returns its action unread.
    fn timing(&mut self, item: Item<'a>) -> Checked<(Timed, Item<'a>)> {
        let mut timed = Timed {
            from: 0,
            period: 1,
            until: u32::MAX,
            action: Action::ReadPoses,
        };
        let once = item.variant("timing", &["At", "Every"])? == "At";
        let fields = match once {
            true => item.fields(&["step", "action"])?,
            false => item.fields(&["steps", "from", "until", "action"])?,
        };
        if once {
            timed.from = self.step_within_run(fields.need("step")?, "action")?;
            timed.until = timed.from + 1;
        } else {
            timed.period = fields.need("steps")?.whole(1..=u32::MAX)?;
            fields.update("from", &mut timed.from, |from| {
                self.step_within_run(from, "action")
            })?;
            fields.update("until", &mut timed.until, Item::bits)?;
        }
        // Not errors, since a sweep may pass through these values on purpose.
        let reason = if timed.from >= timed.until {
            Some("its `until` is not above its `from`")
        } else {
            (timed.from >= self.program.steps.max(self.file_steps))
                .then_some("the run ends at its step")
        };
        if let Some(reason) = reason {
            (self.warnings).add(item, |place| {
                format!("the action on {place} never runs: {reason}")
            });
        }
        Ok((timed, fields.need("action")?))
    }

    fn action(
        &mut self,
        item: Item<'a>,
        extremes: &mut Option<Extremes>,
        groups: &mut Option<Groups>,
    ) -> Checked<Vec<Action>> {
        Ok(vec![match item.name() {
            "Remove" => match self.names.target(item.inner("Remove(\"name\")")?, true)? {
                (Kind::Bodies, target) => Action::Remove(target),
                (Kind::Joints, target) => Action::RemoveJoints(target),
            },
            "Churn" => {
                let fields = item.fields(&["on", "count", "pick"])?;
                let pick = fields.optional("pick", |pick| {
                    pick.keyword("pick", &["Random", "Oldest"], &[Pick::Random, Pick::Oldest])
                })?;
                Action::Churn {
                    on: self
                        .names
                        .target_of(fields.need("on")?, Kind::Bodies, "Churn")?,
                    count: fields.need("count")?.whole(0..=BODIES_MADE)?,
                    pick: pick.unwrap_or(Pick::Random),
                }
            }
            "Force" => {
                let fields = item.fields(&["on", "force", "torque"])?;
                let push = push(fields, "force", "torque")?;
                let change = push.map(|(force, torque)| Change::Force { force, torque });
                self.pushing(fields, change)?
            }
            "Impulse" => {
                let fields = item.fields(&["on", "impulse", "angular"])?;
                let push = push(fields, "impulse", "angular")?;
                let change = push.map(|(impulse, angular)| Change::Impulse { impulse, angular });
                self.pushing(fields, change)?
            }
            "Set" => {
                let fields = item.fields(SET_FIELDS)?;
                let on = self
                    .names
                    .target_of(fields.need("on")?, Kind::Bodies, "Set")?;
                let actions = self.set(
                    fields,
                    on,
                    groups.get_or_insert_with(|| Groups::of(&self.program)),
                )?;
                if let Some(mass) = fields.get("mass") {
                    let extremes = extremes.get_or_insert_with(|| self.inertia_extremes());
                    if let Some(&inertias) = extremes.get(&self.names.group_of(on)) {
                        check_mass(mass, inertias)?;
                    }
                }
                return Ok(actions);
            }
            "Walk" => self.walk(
                item,
                groups.get_or_insert_with(|| Groups::of(&self.program)),
            )?,
            "Aim" => self.aim(item)?,
            "Motor" => self.motor(item)?,
            "Cast" => self.cast(item)?,
            "Overlap" => self.overlap(item)?,
            "Rollback" => Action::Rollback {
                ahead: item.fields(&["steps"])?.need("steps")?.whole(0..=STEPS)?,
            },
            "ReadPoses" => item.fields(&[]).map(|_| Action::ReadPoses)?,
            _ => item.fields(&[]).map(|_| Action::Reload)?,
        }])
    }

    /// What a body is comes before how it moves, and `awake` last, since the rest would wake it.
    fn set(&mut self, fields: Fields<'a>, on: Target, groups: &mut Groups) -> Checked<Vec<Action>> {
        let edits = self.edits(fields, on, groups)?;
        let awake = fields.optional("awake", Item::flag)?.map(StoredEdit::Awake);
        let mut actions = Vec::new();
        let mut add_edit = |actions: &mut Vec<Action>, edit| {
            self.program.edits.push(edit);
            let (edit, counted) = (self.program.edits.len() as u32 - 1, actions.is_empty());
            actions.push(Action::Edit { on, edit, counted });
        };
        edits
            .into_iter()
            .for_each(|edit| add_edit(&mut actions, edit));
        for change in settings(fields)?.into_iter().flatten() {
            let counted = actions.is_empty();
            actions.push(Action::Change {
                on,
                change,
                counted,
            });
        }
        awake
            .into_iter()
            .for_each(|edit| add_edit(&mut actions, edit));
        match actions.is_empty() {
            true => Err(changes_nothing(fields.owner)),
            false => Ok(actions),
        }
    }

    fn aim(&mut self, item: Item<'a>) -> Checked<Action> {
        let fields = item.fields(&["on", "to"])?;
        let name = fields.need("on")?;
        let on = self.names.target_of(name, Kind::Joints, "Aim")?;
        if !self.aimable.contains(&self.names.group_of(on)) {
            return Err(name
                .mistake("these joints cannot be aimed")
                .hint("only a `Target` can"));
        }
        Ok(Action::Aim {
            on,
            to: fields.need("to")?.vector()?,
        })
    }

    fn motor(&mut self, item: Item<'a>) -> Checked<Action> {
        let fields = item.fields(&["on", "speed", "max"])?;
        let name = fields.need("on")?;
        let on = self.names.target_of(name, Kind::Joints, "Motor")?;
        let speed = fields.optional("speed", Item::float)?;
        let max = fields.optional("max", Item::not_negative)?;
        if !self.motorised.contains(&self.names.group_of(on)) {
            let mistake = name.mistake("these joints cannot have a motor");
            return Err(mistake.hint("only a `Revolute`, a `Prismatic` and a `Wheel` can"));
        } else if speed.is_none() && max.is_none() {
            return Err(changes_nothing(item));
        }
        Ok(Action::Motor { on, speed, max })
    }

    fn pushing(&mut self, fields: Fields<'a>, change: Option<Change>) -> Checked<Action> {
        Ok(Action::Change {
            on: self
                .names
                .target_of(fields.need("on")?, Kind::Bodies, fields.owner.name())?,
            change: change.ok_or_else(|| changes_nothing(fields.owner))?,
            counted: true,
        })
    }
}

fn changes_nothing(item: Item) -> Mistake {
    (item.mistake("this action changes nothing")).hint("give it a field besides `on`")
}

/// Refuses a mass that the engine would refuse in the middle of the run.
fn check_mass(item: Item, inertias: [f32; 2]) -> Checked<()> {
    let mass = item.positive()?;
    if mass.is_normal() && inertias.iter().all(|inertia| (mass * inertia).is_normal()) {
        return Ok(());
    }
    Err(item
        .mistake("this mass is too small or too large for a body of the group")
        .hint("a mass and its inertia must both lie between about 1e-38 and 3e38"))
}

/// The linear and the angular part of a force or an impulse, if either is given.
fn push(
    fields: Fields,
    linear: &'static str,
    angular: &'static str,
) -> Checked<Option<(Vec2, f32)>> {
    let linear = fields.optional(linear, Item::vector)?;
    let angular = fields.optional(angular, Item::float)?;
    Ok((linear.is_some() || angular.is_some())
        .then(|| (linear.unwrap_or(Vec2::ZERO), angular.unwrap_or(0.0))))
}

fn settings(fields: Fields) -> Checked<[Option<Change>; 5]> {
    let position = fields.optional("position", Item::vector)?;
    let rotation = fields.optional("angle", shapes::rotation)?;
    let layer = fields.optional("layer", Item::bits)?;
    let mask = fields.optional("mask", Item::bits)?;
    Ok([
        (position.is_some() || rotation.is_some()).then_some(Change::Pose { position, rotation }),
        fields
            .optional("velocity", Item::vector)?
            .map(Change::Velocity),
        fields.optional("spin", Item::float)?.map(Change::Spin),
        fields.optional("mass", Item::positive)?.map(Change::Mass),
        (layer.is_some() || mask.is_some()).then_some(Change::Filter { layer, mask }),
    ])
}
