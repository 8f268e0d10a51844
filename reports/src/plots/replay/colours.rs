//! The colours of bodies, and their key.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde::Serialize;

use crate::replay::{Appearance, Recording, Role};
use crate::words;

pub const FAILED: &str = "#C4283C";
pub const SENSOR: &str = "#E3C84B";
const STATIC: &str = "#8C959F";
const KINEMATIC: &str = "#424A53";
const DISABLED: &str = "#C5CBD3";
/// None of them is near the red of a failure.
const GROUPS: [&str; 6] = [
    "#7A70B8", "#6F9E9A", "#B3A755", "#A9799F", "#5B8FC4", "#8FAE6B",
];

#[derive(Debug, Serialize)]
pub struct KeyEntry {
    colour: &'static str,
    label: String,
}

/// Gives a group of dynamic bodies the same colour in every replay that it is asked about.
#[derive(Default)]
pub struct Palette {
    groups: IndexSet<String>,
    roles: HashSet<Role>,
}

impl Palette {
    /// One for each appearance.
    pub fn colours(&mut self, recording: &Recording) -> Vec<&'static str> {
        (recording.appearances.iter())
            .map(|appearance| self.colour(appearance))
            .collect()
    }

    fn colour(&mut self, appearance: &Appearance) -> &'static str {
        let has_sensor = appearance.outline.parts().iter().any(|part| part.sensor);
        self.roles.insert(appearance.role);
        self.roles.extend(has_sensor.then_some(Role::Sensor));
        match appearance.role {
            Role::Static => STATIC,
            Role::Kinematic => KINEMATIC,
            Role::Sensor => SENSOR,
            Role::Disabled => DISABLED,
            Role::Dynamic => {
                let (place, _) = self.groups.insert_full(appearance.name.clone());
                GROUPS[place % GROUPS.len()]
            }
        }
    }

    pub fn key(&self) -> Vec<KeyEntry> {
        let groups = (0..self.groups.len()).zip(GROUPS).map(|(first, colour)| {
            let sharing = self.groups.iter().skip(first).step_by(GROUPS.len());
            let name = match self.groups[first].as_str() {
                "" => "unnamed".to_owned(),
                name => words::clip(name, 24),
            };
            let label = match sharing.count() {
                1 => name,
                count => format!("{name} +{}", count - 1),
            };
            KeyEntry { colour, label }
        });
        let roles = [
            (Role::Static, STATIC, "static"),
            (Role::Kinematic, KINEMATIC, "kinematic"),
            (Role::Sensor, SENSOR, "sensor"),
            (Role::Disabled, DISABLED, "disabled"),
        ];
        let roles = roles
            .into_iter()
            .filter(|(role, ..)| self.roles.contains(role));
        groups
            .chain(roles.map(|(_, colour, label)| KeyEntry {
                colour,
                label: label.to_owned(),
            }))
            .collect()
    }
}
