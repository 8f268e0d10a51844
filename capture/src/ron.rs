//! Values and fields as RON that reads back bit for bit.

use physlab_scenarios::engine::{BodyKind, BroadPhase, Rotation, Vec2};

/// A value as a scenario writes it.
pub trait Ron {
    fn ron(&self) -> String;
}

impl Ron for f32 {
    fn ron(&self) -> String {
        // The reader rounds to 64 bits first, which takes a very few shortest forms to a neighbour.
        let short = format!("{self:?}");
        match short.parse().is_ok_and(|wide: f64| wide as f32 == *self) {
            true => short.trim_end_matches(".0").to_owned(),
            false => format!("{:?}", f64::from(*self)),
        }
    }
}

/// Rust's forms of these are RON's too, escapes included.
macro_rules! as_debug {
    ($($type:ty),*) => {$(
        impl Ron for $type {
            fn ron(&self) -> String {
                format!("{self:?}")
            }
        }
    )*};
}
as_debug!(bool, u8, u32, i32, &str, BodyKind, BroadPhase);

impl Ron for (f32, f32) {
    fn ron(&self) -> String {
        format!("({}, {})", self.0.ron(), self.1.ron())
    }
}

impl Ron for Vec2 {
    fn ron(&self) -> String {
        (self.x, self.y).ron()
    }
}

impl Ron for Rotation {
    fn ron(&self) -> String {
        (self.cos, self.sin).ron()
    }
}

impl Ron for &[Vec2] {
    fn ron(&self) -> String {
        format!("[{}]", Vec::from_iter(self.iter().map(Ron::ron)).join(", "))
    }
}

/// Text that is RON already.
impl Ron for String {
    fn ron(&self) -> String {
        self.clone()
    }
}

/// The fields between a pair of round brackets.
#[derive(Default)]
pub struct Fields(Vec<String>);

impl Fields {
    pub fn put(mut self, name: &str, value: impl Ron) -> Self {
        self.0.push(format!("{name}: {}", value.ron()));
        self
    }

    pub fn maybe(self, name: &str, value: Option<impl Ron>) -> Self {
        value
            .into_iter()
            .fold(self, |fields, value| fields.put(name, value))
    }

    /// It compares the texts, to which -0 is not 0.
    pub fn unless<T: Ron>(self, name: &str, value: T, default: T) -> Self {
        self.maybe(
            name,
            Some(value.ron()).filter(|value| *value != default.ron()),
        )
    }

    pub fn of(self, name: &str) -> String {
        format!("{name}({})", self.0.join(", "))
    }
}

pub fn put(name: &str, value: impl Ron) -> Fields {
    Fields::default().put(name, value)
}
