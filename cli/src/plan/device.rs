//! The part of a target that follows `qemu:` or `probe:`.

/// A chip or an emulated board. Its clock changes no count, and so is no part of a case's id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Device {
    pub name: String,
    clock_hertz: Option<u64>,
}

impl Device {
    pub fn emulated(text: &str) -> Result<Self, String> {
        Self::parse(text, registry_case)
    }

    pub fn probed(text: &str) -> Result<Self, String> {
        Self::parse(text, str::to_uppercase)
    }

    /// `text` is `NAME` or `NAME@MHZ`.
    fn parse(text: &str, spell: fn(&str) -> String) -> Result<Self, String> {
        let (name, clock) = match text.split_once('@') {
            Some((name, clock)) => (name.trim(), Some(megahertz(clock)?)),
            None => (text.trim(), None),
        };
        if name.is_empty() {
            return Err("expected a chip after the colon, as in `qemu:RP2040`".to_owned());
        }
        Ok(Self {
            name: spell(name),
            clock_hertz: clock.map(|mhz| (mhz * 1e6).round() as u64),
        })
    }

    #[cfg(feature = "device")]
    pub fn clock_mhz(&self) -> Option<f64> {
        self.clock_hertz.map(|hertz| hertz as f64 / 1e6)
    }
}

pub fn megahertz(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().to_lowercase();
    let number = number.trim_end_matches("mhz").trim().parse::<f64>().ok();
    number
        .filter(|number| number.is_finite() && *number >= 1e-6)
        .ok_or("expected a clock in MHz, above 0")
}

/// A chip's name with the capitals of probe-rs's registry, so that every spelling gives one id.
#[cfg(feature = "device")]
fn registry_case(name: &str) -> String {
    use physlab_device::{Chip, Machine};

    let chip = Machine::named(name).is_err().then(|| Chip::named(name));
    let Some(Ok(chip)) = chip else {
        return name.to_owned();
    };
    let name = name.replace("esp32-", "esp32");
    // Where the registry has the wildcard `x`, the user's own letter stays.
    let mut known = chip.name().chars();
    let spell = |typed: char| {
        let same = known.next().filter(|it| it.eq_ignore_ascii_case(&typed));
        same.unwrap_or(typed.to_ascii_uppercase())
    };
    name.chars().map(spell).collect()
}

#[cfg(not(feature = "device"))]
fn registry_case(name: &str) -> String {
    name.to_owned()
}
