//! Where two results differ.

use std::collections::{BTreeMap, HashMap};

use super::{BodyRow, Case, StepRow};
use crate::table::Hash;

impl Case {
    /// The first step that both cases hashed, and hashed differently.
    pub fn first_differing_step(&self, other: &Case) -> Option<u64> {
        let theirs: BTreeMap<u64, Hash> = other
            .steps
            .iter()
            .filter_map(|row| Some((row.step, row.hash?)))
            .collect();
        let differs = |row: &&StepRow| {
            let both = row.hash.zip(theirs.get(&row.step));
            both.is_some_and(|(ours, theirs)| ours != *theirs)
        };
        self.steps.iter().filter(differs).map(|row| row.step).min()
    }

    /// Whether the two end in different states, or pass through one at a step that both recorded.
    pub(crate) fn parts_from(&self, other: &Case) -> bool {
        self.summary.hash != other.summary.hash || self.first_differing_step(other).is_some()
    }
}

impl BodyRow {
    /// The first body whose bits differ between two states, with the field and both its values.
    pub fn first_difference(ours: &[Self], theirs: &[Self]) -> Option<String> {
        const FIELDS: [&str; 6] = ["x", "y", "angle", "vx", "vy", "spin"];
        let values = |body: &Self| [body.x, body.y, body.angle, body.vx, body.vy, body.spin];
        // By name, since a body that only one state has would shift all those after it.
        let others: HashMap<_, _> = theirs
            .iter()
            .map(|body| ((&body.name, body.index), body))
            .collect();
        for body in ours {
            let Some(other) = others.get(&(&body.name, body.index)) else {
                continue;
            };
            let mut fields = FIELDS
                .into_iter()
                .zip(values(body).into_iter().zip(values(other)));
            if let Some((field, (x, y))) = fields.find(|(_, (x, y))| x.to_bits() != y.to_bits()) {
                let name = if body.name.is_empty() {
                    "unnamed"
                } else {
                    &body.name
                };
                return Some(format!(
                    "body {name}[{}]: {field} is {x:?} against {y:?}",
                    body.index
                ));
            }
        }
        let (ours, theirs) = (ours.len(), theirs.len());
        (ours != theirs).then(|| format!("the number of bodies: {ours} against {theirs}"))
    }
}
