//! The flags of every command that plays cases.

use std::time::Duration;

use clap::Args;
use physlab_engine::Layout;

use crate::plan::{AxisArgs, Case, Target, values};

#[derive(Clone, Debug, Default, Args)]
pub struct SweepArgs {
    #[command(flatten)]
    pub axes: AxisArgs,
    /// How long a library, a device, or a build under `ab`, may be silent before it counts as hung [default: 60]
    #[arg(long, value_name = "SECONDS", help_heading = "Measuring", value_parser = values::seconds)]
    pub timeout: Option<Duration>,
    #[cfg(feature = "device")]
    #[command(flatten)]
    pub device: super::device::DeviceArgs,
}

impl SweepArgs {
    /// For a command that times nothing: every layout gives the same bits, so one speaks for all.
    pub fn untimed(engines: &[String]) -> Self {
        let mut sweep = Self::default();
        sweep.axes.engine = engines.to_vec();
        sweep.axes.layout = vec![values::Expanded(vec![Layout::HYBRID])];
        sweep
    }

    /// The flags of `run` that make just this case of its scenario, in any build.
    pub fn flags_for(&self, case: &Case) -> Vec<String> {
        let mut flags = case.axes.flags();
        let params = case.scenario.params.iter();
        flags.extend(params.map(|(name, value)| format!("--set={name}={value}")));
        flags.extend(self.axes.steps.map(|steps| format!("--steps={steps}")));
        if !matches!(case.axes.target, Target::Host | Target::Valgrind) {
            let seconds = self.timeout.map(|time| time.as_secs_f64());
            flags.extend(seconds.map(|seconds| format!("--timeout={seconds}")));
            #[cfg(feature = "device")]
            flags.extend(self.device.flags());
        }
        flags
    }
}
