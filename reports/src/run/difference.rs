//! Where two results differ.

use std::collections::HashMap;

use super::{BodyRow, Case, StepRow};
use crate::table::Hash;

/// The first step that is in both of these [`Case::hashes`], with different hashes.
pub(crate) fn first_differing_step(ours: &[(u64, Hash)], theirs: &[(u64, Hash)]) -> Option<u64> {
    let differs = |(step, hash): &&(u64, Hash)| {
        let place = theirs.binary_search_by_key(step, |(step, _)| *step);
        place.is_ok_and(|place| theirs[place].1 != *hash)
    };
    ours.iter().find(differs).map(|(step, _)| *step)
}

impl Case {
    /// Each hashed step, in order.
    pub(crate) fn hashes(&self) -> Vec<(u64, Hash)> {
        let hashed = |row: &StepRow| Some((row.step, row.hash?));
        self.steps.iter().filter_map(hashed).collect()
    }

    /// The first step that both cases hashed, and hashed differently.
    pub fn first_differing_step(&self, other: &Case) -> Option<u64> {
        first_differing_step(&self.hashes(), &other.hashes())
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
