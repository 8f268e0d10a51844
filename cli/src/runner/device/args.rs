//! The flags for devices. Those that probe-rs has too go by its names.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::PossibleValuesParser;
use physlab_device::{Connection, ProbeSelector, rust_targets};

use crate::base::error::Error;
use crate::base::{interrupt, terminal};
use crate::plan::values::between;
use crate::plan::{Target, device};

// How a stock image is built.
#[derive(Clone, Debug, Default, Args)]
pub struct ImageArgs {
    /// The Rust target of the image [default: the core's, with its FPU if the chip that runs it has one]
    #[arg(long, value_name = "TRIPLE", value_parser = PossibleValuesParser::new(rust_targets()), ignore_case = true)]
    rust_target: Option<String>,
    /// Run the image from RAM, and leave the chip's flash alone
    #[arg(long)]
    pub from_ram: bool,
}

impl ImageArgs {
    pub fn rust_target(&self) -> Option<&'static str> {
        let given = self.rust_target.as_ref()?;
        rust_targets().find(|known| known.eq_ignore_ascii_case(given))
    }
}

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Devices")]
pub struct DeviceArgs {
    /// The probe to use, if several are plugged in
    #[arg(long, value_name = "VID:PID[:SERIAL]", value_parser = probe)]
    probe: Option<Probe>,
    /// The speed of the debug wire, in kHz
    #[arg(long, value_name = "KHZ", value_parser = between::<u32>(1, 1_000_000))]
    speed: Option<u32>,
    /// Hold the chip in reset while attaching
    #[arg(long)]
    connect_under_reset: bool,
    /// Unlock a locked chip, which erases all of it
    #[arg(long)]
    allow_erase_all: bool,
    /// The clock of every chip that has no @MHZ, to show its counts as time
    #[arg(long, value_name = "MHZ", value_parser = device::megahertz)]
    pub clock_mhz: Option<f64>,
    /// Run an image of your own; `physlab firmware --project` starts one
    #[arg(long, value_name = "ELF", conflicts_with_all = ["rust_target", "from_ram"])]
    pub firmware: Option<PathBuf>,
    /// The stack of Box2D or of an engine in C [default: 40 for Box2D, and else 16]
    #[arg(long, value_name = "KIB", value_parser = between::<u32>(1, 1 << 20))]
    pub guest_stack: Option<u32>,
    #[command(flatten)]
    pub image: ImageArgs,
}

/// A `--probe`, and how it was spelt.
#[derive(Clone, Debug)]
struct Probe {
    selector: ProbeSelector,
    text: String,
}

fn probe(text: &str) -> Result<Probe, String> {
    let selector = text.parse::<ProbeSelector>();
    Ok(Probe {
        selector: selector.map_err(|error| error.to_string())?,
        text: text.to_owned(),
    })
}

impl DeviceArgs {
    /// The flags that give these values again, for the builds that `ab` starts.
    pub fn flags(&self) -> Vec<String> {
        // Taken apart, so that a new flag cannot be forgotten here.
        let Self {
            probe,
            speed,
            connect_under_reset,
            allow_erase_all,
            clock_mhz,
            firmware,
            guest_stack,
            image,
        } = self;
        let ImageArgs {
            rust_target,
            from_ram,
        } = image;
        let flags = [
            probe.as_ref().map(|it| format!("--probe={}", it.text)),
            speed.map(|khz| format!("--speed={khz}")),
            connect_under_reset.then(|| "--connect-under-reset".to_owned()),
            allow_erase_all.then(|| "--allow-erase-all".to_owned()),
            clock_mhz.map(|mhz| format!("--clock-mhz={mhz}")),
            (firmware.as_ref()).map(|path| format!("--firmware={}", path.display())),
            guest_stack.map(|kib| format!("--guest-stack={kib}")),
            rust_target.as_ref().map(|it| format!("--rust-target={it}")),
            from_ram.then(|| "--from-ram".to_owned()),
        ];
        flags.into_iter().flatten().collect()
    }

    pub fn connection(&self, timeout: Option<Duration>) -> Connection {
        Connection {
            probe: self.probe.as_ref().map(|probe| probe.selector.clone()),
            speed_khz: self.speed,
            under_reset: self.connect_under_reset,
            allow_erase_all: self.allow_erase_all,
            timeout: timeout.unwrap_or(Connection::default().timeout),
            is_cancelled: || interrupt::check().is_err(),
        }
    }

    /// Refuses flags that cannot hold for these targets.
    pub fn check(&self, targets: &[Target]) -> Result<(), Error> {
        let devices: BTreeSet<_> = targets
            .iter()
            .filter(|target| !matches!(target, Target::Host | Target::Valgrind))
            .collect();
        let boards = devices
            .iter()
            .filter(|target| matches!(target, Target::Probe(_)))
            .count();
        let names: Vec<_> = devices.iter().map(ToString::to_string).collect();
        if let Some([name, _]) = names.array_windows().find(|[a, b]| a == b) {
            return Err(Error::Usage(format!(
                "`{name}` is given with two clocks; its counts are the same at any, so name it once"
            )));
        }
        if boards > 1 {
            return Err(Error::Usage(
                "a run drives one probe, so it takes one `probe:CHIP`; run each board by itself, \
                 and merge the runs with `physlab report`"
                    .to_owned(),
            ));
        }
        if self.firmware.is_some() && devices.len() != 1 {
            return Err(Error::Usage(
                "an image is for one chip, so `--firmware` needs one `qemu:` or `probe:` in `--target`".to_owned(),
            ));
        }
        if devices.is_empty() && self.clock_mhz.is_some() {
            terminal::warn("--clock-mhz is ignored: no target is a chip");
        }
        if boards == 0 && self.probe.is_some() {
            terminal::warn("--probe is ignored: no target is a `probe:CHIP`");
        }
        Ok(())
    }
}
