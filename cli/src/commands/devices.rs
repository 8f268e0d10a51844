//! `physlab devices`.

use clap::Args;
use physlab_device::{AttachedProbe, DeviceError, Machine};
use serde_json::json;

use crate::base::error::{Error, Exit};
use crate::base::terminal::{Terminal, plain};
use crate::base::text::columns;
use crate::runner::Engines;

/// List the attached probes and the boards that can be emulated
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  physlab devices --json")]
pub struct DevicesArgs {}

const ANY_CHIP: &str = "Any other Cortex-M or 32-bit RISC-V chip that probe-rs knows is emulated on a stand-in,\n\
                        as in `--target qemu:RP2040@133` or `--target qemu:esp32c3@160`.";

pub fn run(_: &DevicesArgs, _: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let (probes, machines) = (AttachedProbe::all(), Machine::installed());
    let text = || {
        format!(
            "Probes\n{}\nEmulated boards\n{}\n{ANY_CHIP}\n",
            probe_rows(&probes),
            machine_rows(&machines)
        )
    };
    let json = || {
        let probes = probes
            .iter()
            .map(|it| json!({ "probe": it.selector, "name": it.name, "permitted": it.permitted }));
        let emulated = machines.iter().flatten();
        let emulated =
            emulated.map(|it| json!({ "target": target(it), "chip": it.chip, "core": it.core }));
        json!({ "probes": probes.collect::<Vec<_>>(), "emulated": emulated.collect::<Vec<_>>() })
    };
    terminal.loud().result(text, json)?;
    Ok(Exit::Held)
}

fn target(machine: &Machine) -> String {
    format!("qemu:{}", machine.name)
}

fn probe_rows(probes: &[AttachedProbe]) -> String {
    if probes.is_empty() {
        return "  none is plugged in\n".to_owned();
    }
    let row = |probe: &AttachedProbe| {
        let refusal = (!probe.permitted).then(|| {
            DeviceError::NoPermission {
                probe: probe.to_string(),
            }
            .to_string()
        });
        let cells = [format!("--probe {}", probe.selector), probe.name.clone()];
        cells
            .into_iter()
            .chain(refusal)
            .map(|cell| plain(&cell))
            .collect()
    };
    columns(&probes.iter().map(row).collect::<Vec<_>>())
}

fn machine_rows(machines: &Result<Vec<Machine>, DeviceError>) -> String {
    let row = |machine: &Machine| {
        vec![
            format!("--target {}", target(machine)),
            machine.chip.into(),
            machine.core.into(),
        ]
    };
    match machines {
        Ok(machines) => columns(&machines.iter().map(row).collect::<Vec<_>>()),
        Err(error) => format!("  none: {error}\n"),
    }
}
