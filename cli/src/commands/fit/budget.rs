//! What a step may cost.

use physlab_reports::Unit;

use crate::plan::Target;

const UNITS: [(&[&str], f64, Unit); 6] = [
    (&["ns"], 1.0, Unit::Ns),
    (&["us", "µs", "μs"], 1e3, Unit::Ns),
    (&["ms"], 1e6, Unit::Ns),
    (&["s"], 1e9, Unit::Ns),
    (&["cycles", "cycle"], 1.0, Unit::Cycles),
    (&["instructions", "instruction"], 1.0, Unit::Instructions),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    pub amount: f64,
    pub unit: Unit,
    /// Whether it is a time turned into instructions at one a cycle, which a real core seldom reaches.
    pub is_optimistic: bool,
}

impl Budget {
    fn new(amount: f64, unit: Unit) -> Self {
        Self {
            amount,
            unit,
            is_optimistic: false,
        }
    }

    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let text = text.trim().to_lowercase().replace('_', "");
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = UNITS
            .iter()
            .find(|(names, ..)| names.contains(&&text[number.len()..]));
        (number.trim().parse::<f64>().ok().zip(unit))
            .map(|(number, &(_, scale, unit))| Self::new(number * scale, unit))
            .filter(|budget| budget.amount.is_finite() && budget.amount > 0.0)
            .ok_or("expected a number above 0 with its unit, as in 2ms, 500us, 336000cycles or 40000instructions")
    }

    /// The same budget in the unit that `target` counts, or why it cannot be had.
    pub fn on(self, target: &Target, clock_mhz: Option<f64>) -> Result<Self, &'static str> {
        match (target, self.unit, clock_mhz) {
            (Target::Host, Unit::Ns, _)
            | (Target::Qemu(_) | Target::Valgrind, Unit::Instructions, _)
            | (Target::Probe(_), Unit::Cycles, _) => Ok(self),
            (Target::Probe(_), Unit::Ns, Some(mhz)) => {
                Ok(Self::new(self.amount * mhz / 1e3, Unit::Cycles))
            }
            (Target::Qemu(_), Unit::Ns, Some(mhz)) => Ok(Self {
                is_optimistic: true,
                ..Self::new(self.amount * mhz / 1e3, Unit::Instructions)
            }),
            (Target::Probe(_), ..) => Err(
                "a board counts cycles; give `--within 336000cycles`, or a time and a clock, as in \
                 `probe:CHIP@168` or `--clock-mhz 168`",
            ),
            (Target::Qemu(_), ..) => Err(
                "an emulator counts instructions; give a budget such as `--within 250000instructions`, \
                 or a time and the clock of a core that runs one instruction a cycle at most, as in \
                 `qemu:RP2040@133`",
            ),
            (Target::Valgrind, ..) => Err(
                "valgrind counts instructions; give a budget such as `--within 250000instructions`",
            ),
            (Target::Host, ..) => Err("the host counts time; give a budget such as `--within 2ms`"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::values;

    #[test]
    fn a_budget_needs_a_positive_number_and_a_unit() {
        for (text, amount, unit) in [
            ("2ms", 2e6, Unit::Ns),
            ("0.5 µs", 500.0, Unit::Ns),
            ("1e3US", 1e6, Unit::Ns),
            ("336_000cycles", 336e3, Unit::Cycles),
            ("40000 instructions", 4e4, Unit::Instructions),
        ] {
            assert_eq!(Budget::parse(text), Ok(Budget::new(amount, unit)));
        }
        for text in [
            "2",
            "ms",
            "0ms",
            "-1ms",
            "inf s",
            "1e308s",
            "2,5ms",
            "2 furlongs",
            "",
        ] {
            assert!(Budget::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn time_becomes_a_count_only_with_a_known_clock() {
        let time = Budget::parse("2ms").unwrap();
        let (board, emulator) = (
            values::target("probe:STM32F405RG").unwrap(),
            values::target("qemu:microbit").unwrap(),
        );
        assert_eq!(time.on(&board, Some(168.0)), Budget::parse("336000cycles"));
        assert!(time.on(&board, None).unwrap_err().contains("--clock-mhz"));
        assert!(time.on(&emulator, None).unwrap_err().contains("@133"));
        let most = time.on(&emulator, Some(16.0)).unwrap();
        assert!(most.amount == 32e3 && most.unit == Unit::Instructions && most.is_optimistic);
        assert!(
            Budget::parse("9cycles")
                .unwrap()
                .on(&Target::Host, None)
                .is_err()
        );
    }
}
