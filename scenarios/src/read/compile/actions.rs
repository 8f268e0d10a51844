//! Reads `actions`.

use std::collections::HashMap;
use std::ops::Range;

use physlab_engine::{BodyDef, BodyKind, Mass, Vec2};

use super::Compiler;
use super::bodies;
use crate::adapter::Change;
use crate::limits::BODIES_MADE;
use crate::program::{Action, Entry, Pick, Timed};
use crate::read::text::diagnostic::Checked;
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
];
const SET_FIELDS: &[&str] = &[
    "on", "position", "angle", "velocity", "spin", "mass", "layer", "mask",
];

/// By group: its dynamic bodies with the least and the most inertia for their mass. A mass that
/// suits both suits every member.
type Extremes = HashMap<u32, [BodyDef; 2]>;

impl<'a> Compiler<'a> {
    pub fn read_actions(&mut self, items: &[Item<'a>]) -> Checked<()> {
        // Spawns go first, because an action may name a group that a later line spawns.
        let mut schedule = Vec::new();
        for &item in items {
            let (timed, action) = self.timing(item)?;
            let first = self.entries.len() as u32;
            if action.variant("action", NAMES)? == "Spawn" {
                self.read_entry(action.inner("Spawn(Body(…))")?)?;
            }
            schedule.push((timed, action, first..self.entries.len() as u32));
        }
        let extremes = self.inertia_extremes();
        let mut cut = 0;
        for (timed, item, entries) in schedule {
            let actions = self.action(item, entries, &extremes)?;
            if timed.from < timed.until {
                cut += usize::from((self.steps..self.file_steps).contains(&timed.from));
                for action in actions {
                    self.actions.push(Timed { action, ..timed });
                    self.action_spans.push(item.node.span);
                }
            }
        }
        self.warn_of_cut(cut, "action");
        Ok(())
    }

    fn inertia_extremes(&self) -> Extremes {
        let mut extremes = Extremes::new();
        let inertia = |body: &BodyDef| body.shape.inertia_per_mass();
        for &Entry { group, body, .. } in &self.entries {
            if body.kind == BodyKind::Dynamic && group != 0 {
                let [least, most] = extremes.entry(group).or_insert([body; 2]);
                if inertia(&body) < inertia(least) {
                    *least = body;
                } else if inertia(&body) > inertia(most) {
                    *most = body;
                }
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
            (timed.from >= self.steps.max(self.file_steps)).then_some("the run ends at its step")
        };
        if let Some(reason) = reason {
            let line = self.line_of(item);
            let warning = format!("the action on line {line} never runs: {reason}");
            self.warnings.push(warning);
        }
        Ok((timed, fields.need("action")?))
    }

    fn action(
        &mut self,
        item: Item<'a>,
        entries: Range<u32>,
        extremes: &Extremes,
    ) -> Checked<Vec<Action>> {
        Ok(vec![match item.variant("action", NAMES)? {
            "Spawn" => return Ok(entries.map(|entry| Action::Spawn { entry }).collect()),
            "Remove" => Action::Remove(self.names.target(item.inner("Remove(\"name\")")?, true)?),
            "Churn" => {
                let fields = item.fields(&["on", "count", "pick"])?;
                let pick = fields.optional("pick", |pick| {
                    pick.keyword("pick", &["Random", "Oldest"], &[Pick::Random, Pick::Oldest])
                })?;
                Action::Churn {
                    on: self.names.target(fields.need("on")?, true)?,
                    count: fields.need("count")?.whole(0..=BODIES_MADE)?,
                    pick: pick.unwrap_or(Pick::Random),
                }
            }
            "Force" => {
                let fields = item.fields(&["on", "force", "torque"])?;
                let push = push(fields, "force", "torque")?;
                let change = push.map(|(force, torque)| Change::Force { force, torque });
                return self.changes(item, fields, &[change]);
            }
            "Impulse" => {
                let fields = item.fields(&["on", "impulse", "angular"])?;
                let push = push(fields, "impulse", "angular")?;
                let change = push.map(|(impulse, angular)| Change::Impulse { impulse, angular });
                return self.changes(item, fields, &[change]);
            }
            "Set" => {
                let fields = item.fields(SET_FIELDS)?;
                let actions = self.changes(item, fields, &settings(fields)?)?;
                if let (Some(mass), Some(&Action::Change { on, .. })) =
                    (fields.get("mass"), actions.first())
                {
                    let bodies = extremes.get(&self.names.group_of(on));
                    bodies
                        .into_iter()
                        .flatten()
                        .try_for_each(|&body| check_mass(mass, body))?;
                }
                return Ok(actions);
            }
            "ReadPoses" => item.fields(&[]).map(|_| Action::ReadPoses)?,
            _ => item.fields(&[]).map(|_| Action::Reload)?,
        }])
    }

    fn changes(
        &mut self,
        item: Item,
        fields: Fields,
        changes: &[Option<Change>],
    ) -> Checked<Vec<Action>> {
        let on = self.names.target(fields.need("on")?, true)?;
        if changes.iter().all(Option::is_none) {
            let mistake = item.mistake("this action changes nothing");
            return Err(mistake.hint("give it a field besides `on`"));
        }
        let action = |(place, &change)| Action::Change {
            on,
            change,
            counted: place == 0,
        };
        Ok(changes.iter().flatten().enumerate().map(action).collect())
    }
}

/// Refuses a mass that the engine would refuse for this body in the middle of the run.
fn check_mass(mass: Item, mut body: BodyDef) -> Checked<()> {
    body.mass = Mass::Total(mass.positive()?);
    body.validate().map_err(|_| {
        mass.mistake("this mass is too small or too large for a body of the group")
            .hint("a mass and its inertia must both lie between about 1e-38 and 3e38")
    })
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
    let rotation = fields.optional("angle", bodies::rotation)?;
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
