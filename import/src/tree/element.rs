//! An element of XML, or an object or a list of objects of JSON.

use glam::{DVec2, dvec2};

use crate::error::Problem;

/// Keeps sums of sizes and positions within 32 bits.
const LARGEST_WHOLE: i32 = 1 << 28;

#[derive(Debug, Default)]
pub struct Element {
    /// In JSON, the key that it stands under. An item of a list has none.
    pub name: String,
    /// In JSON, the plain values. A list of those is one value, with commas.
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub content: String,
    /// Where it starts, if that is known.
    pub line: Option<usize>,
}

impl Element {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    pub fn set(&mut self, key: &str, value: String) {
        self.attributes.push((key.to_owned(), value));
    }

    pub fn remove(&mut self, key: &str) -> Option<String> {
        let index = self.attributes.iter().position(|(name, _)| name == key)?;
        Some(self.attributes.remove(index).1)
    }

    /// Refuses an attribute that is given twice, since either could be meant.
    pub fn check_attributes(&self) -> Result<(), Problem> {
        let mut keys: Vec<&str> = self.attributes.iter().map(|(key, _)| &**key).collect();
        keys.sort_unstable();
        match keys.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(self.malformed(format!("{:?} is given twice", pair[0]))),
            None => Ok(()),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some() || self.child(key).is_some()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(name, _)| name == key);
        found.map(|(_, value)| value.as_str())
    }

    /// Empty if it is missing.
    pub fn text(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.text(key) == "true" || finite(self.text(key)).is_some_and(|number| number != 0.0)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Problem> {
        match self.text(key) {
            "" if self.child(key).is_none() => Ok(None),
            text => finite(text)
                .map(Some)
                .ok_or_else(|| self.wrong(key, "a number")),
        }
    }

    pub fn whole(&self, key: &str) -> Result<Option<i32>, Problem> {
        match self.number(key)? {
            Some(number) if number.fract() != 0.0 || number.abs() > LARGEST_WHOLE.into() => {
                Err(self.wrong(key, &format!("a whole number within ±{LARGEST_WHOLE}")))
            }
            number => Ok(number.map(|number| number as i32)),
        }
    }

    pub fn count(&self, key: &str) -> Result<Option<u32>, Problem> {
        let count = self.whole(key)?.map(u32::try_from).transpose();
        count.map_err(|_| self.wrong(key, "0 or more"))
    }

    /// Of two attributes, each of which is `default` if it is missing.
    pub fn pair(&self, [x, y]: [&str; 2], default: DVec2) -> Result<DVec2, Problem> {
        let (x, y) = (self.number(x)?, self.number(y)?);
        Ok(dvec2(x.unwrap_or(default.x), y.unwrap_or(default.y)))
    }

    /// The values of a list.
    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.text(key).split_terminator(',')
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// What the child of that name holds.
    pub fn items(&self, name: &str) -> &[Self] {
        self.child(name).map_or(&[], |list| &list.children)
    }

    pub fn wrong(&self, key: &str, expected: &str) -> Problem {
        let value: String = self.text(key).chars().take(40).collect();
        self.malformed(format!("`{key}` is {value:?}, and not {expected}"))
    }

    /// Says where the element is: by its line, or else by its name.
    pub fn malformed(&self, why: String) -> Problem {
        let name = ["name", "__identifier", "identifier", "id"].map(|key| self.text(key));
        Problem::Malformed(
            match (self.line, name.iter().find(|name| !name.is_empty())) {
                (Some(line), _) => format!("line {line}: {why}"),
                (None, Some(name)) => format!("in {name:?}: {why}"),
                (None, None) => why,
            },
        )
    }
}

/// A number that an `f32` can hold.
pub fn finite(text: &str) -> Option<f64> {
    let number = text.trim().parse().ok();
    number.filter(|number: &f64| (*number as f32).is_finite())
}
