//! Finding the probe to use among those that are plugged in.

use std::fmt;
use std::str::FromStr;

use probe_rs::probe::list::{Accessibility, Lister, ProbeListItem};
use probe_rs::probe::{DebugProbeSelector, Probe};

use crate::chip::register_vendors;
use crate::error::DeviceError;

/// Picks out a probe, as `VID:PID[:SERIAL]`.
#[derive(Debug, Clone)]
pub struct ProbeSelector(DebugProbeSelector);

impl FromStr for ProbeSelector {
    type Err = DeviceError;

    fn from_str(text: &str) -> Result<Self, DeviceError> {
        text.parse().map(Self).map_err(|_| DeviceError::BadSelector)
    }
}

/// A probe that is plugged in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AttachedProbe {
    /// What it calls itself.
    pub name: String,
    /// The `VID:PID[:SERIAL]` that selects it.
    pub selector: String,
    /// Whether this user may open it.
    pub permitted: bool,
}

impl AttachedProbe {
    /// Every probe that is plugged in.
    pub fn all() -> Vec<Self> {
        list().iter().map(Self::describe).collect()
    }

    fn describe(
        ProbeListItem {
            info,
            accessibility,
        }: &ProbeListItem,
    ) -> Self {
        let interface = info
            .interface
            .map(|number| format!("-{number}"))
            .unwrap_or_default();
        let serial = info
            .serial_number
            .as_ref()
            .map(|text| format!(":{text}"))
            .unwrap_or_default();
        Self {
            name: info.identifier.clone(),
            selector: format!(
                "{:04x}:{:04x}{interface}{serial}",
                info.vendor_id, info.product_id
            ),
            permitted: *accessibility == Accessibility::Accessible,
        }
    }
}

impl fmt::Display for AttachedProbe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} ({})", self.selector, self.name)
    }
}

fn list() -> Vec<ProbeListItem> {
    register_vendors();
    Lister::new().list_all_with_access()
}

pub(crate) fn open(selector: Option<&ProbeSelector>) -> Result<Probe, DeviceError> {
    choose(&list(), selector)?
        .info
        .open()
        .map_err(|error| DeviceError::Attach(error.into()))
}

/// Never guesses among several: the choice decides whose flash is overwritten.
fn choose<'a>(
    attached: &'a [ProbeListItem],
    selector: Option<&ProbeSelector>,
) -> Result<&'a ProbeListItem, DeviceError> {
    let matching: Vec<_> = attached
        .iter()
        .filter(|probe| selector.is_none_or(|selector| selector.0.matches_probe(&probe.info)))
        .collect();
    let name = |probe| AttachedProbe::describe(probe).to_string();
    match matching[..] {
        [] if attached.is_empty() => Err(DeviceError::NoProbe),
        [] => Err(DeviceError::NoMatchingProbe {
            attached: attached.iter().map(name).collect(),
        }),
        [only] if only.accessibility == Accessibility::Accessible => Ok(only),
        [only] => Err(DeviceError::NoPermission { probe: name(only) }),
        _ => Err(DeviceError::SeveralProbes {
            attached: matching.into_iter().map(name).collect(),
        }),
    }
}

#[cfg(test)]
mod tests {
    use probe_rs::probe::DebugProbeInfo;
    use probe_rs::probe::stlink::StLinkFactory;

    use super::*;

    fn probe(serial: &str, accessibility: Accessibility) -> ProbeListItem {
        let serial = Some(serial.to_owned());
        let info = DebugProbeInfo::new(
            "ST-Link",
            0x0483,
            0x374b,
            serial,
            &StLinkFactory,
            None,
            false,
        );
        ProbeListItem {
            info,
            accessibility,
        }
    }

    fn two_probes() -> [ProbeListItem; 2] {
        [
            probe("A1", Accessibility::Accessible),
            probe("B2", Accessibility::Accessible),
        ]
    }

    fn refusal(attached: &[ProbeListItem], selector: Option<&str>) -> String {
        let selector = selector.map(|text| text.parse().unwrap());
        choose(attached, selector.as_ref()).unwrap_err().to_string()
    }

    #[test]
    fn the_only_probe_needs_no_selector() {
        let attached = [probe("A1", Accessibility::Accessible)];
        assert_eq!(choose(&attached, None).unwrap(), &attached[0]);
    }

    #[test]
    fn no_probe_suggests_the_emulator() {
        let message = refusal(&[], None);
        assert!(
            message.contains("no debug probe") && message.contains("qemu:"),
            "{message}"
        );
    }

    #[test]
    fn several_probes_are_listed_with_the_flag_that_chooses() {
        for selector in [None, Some("0483:374b")] {
            let message = refusal(&two_probes(), selector);
            for expected in ["--probe", "0483:374b:A1", "0483:374b:B2"] {
                assert!(message.contains(expected), "{message}");
            }
        }
    }

    #[test]
    fn a_listed_selector_picks_its_probe() {
        let attached = two_probes();
        let selector = AttachedProbe::describe(&attached[1])
            .selector
            .parse()
            .unwrap();
        assert_eq!(choose(&attached, Some(&selector)).unwrap(), &attached[1]);
    }

    #[test]
    fn a_selector_that_matches_nothing_shows_what_there_is() {
        let message = refusal(&two_probes(), Some("1366:0101"));
        assert!(
            message.contains("no probe matches") && message.contains("0483:374b:B2"),
            "{message}"
        );
    }

    #[test]
    fn a_forbidden_probe_gets_the_udev_remedy() {
        let message = refusal(&[probe("A1", Accessibility::PermissionDenied)], None);
        assert!(
            message.contains("udev") && message.contains("0483:374b:A1"),
            "{message}"
        );
    }

    #[test]
    fn a_malformed_selector_shows_the_form() {
        let message = "stlink".parse::<ProbeSelector>().unwrap_err().to_string();
        assert!(message.contains("VID:PID[:SERIAL]"), "{message}");
    }
}
