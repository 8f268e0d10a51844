//! `physlab firmware`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;
use physlab_device::{Chip, ImageCache, MemoryPlan, Recipe};
use physlab_engine::Layout;
use physlab_reports::words::count;
use physlab_scenarios::Feature;
use serde_json::json;

use crate::base::error::{Error, Exit};
use crate::base::terminal::{Terminal, plain};
use crate::plan::values::{self, Expanded};
use crate::runner::Engines;
use crate::runner::device::ImageArgs;

/// Build the firmware for a chip, with no probe
#[derive(Debug, Args)]
#[command(after_help = "\
With no chip attached to ask, the image uses no FPU unless --rust-target names one.

Examples:
  physlab firmware --chip nRF52840 --rust-target thumbv7em-none-eabihf
  physlab firmware --chip STM32F405RG --layout soa --project my-image")]
pub struct FirmwareArgs {
    /// The chip, by probe-rs's name
    #[arg(long)]
    chip: String,
    /// The layouts that the image holds
    #[arg(long, value_delimiter = ',', value_parser = values::layouts(), default_value = "aos")]
    layout: Vec<Expanded<Layout>>,
    /// Also hold the code for snapshots, which a scenario with a `Reload` action needs
    #[arg(long)]
    snapshots: bool,
    /// Also hold these parts of the engine, for scenarios that use them
    #[arg(long, value_delimiter = ',', value_parser = part_names())]
    features: Vec<String>,
    #[command(flatten)]
    image: ImageArgs,
    /// Write the image's cargo project into this new folder, to change and build yourself
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
}

fn parts() -> Vec<&'static str> {
    let mut parts: Vec<_> = Feature::ALL.iter().filter_map(|it| it.part()).collect();
    parts.dedup();
    parts
}

fn part_names() -> PossibleValuesParser {
    PossibleValuesParser::new(parts().into_iter().chain(["all"]))
}

pub fn run(args: &FirmwareArgs, _: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let chip = Chip::named(&args.chip)?;
    let memory = match args.project {
        Some(_) => MemoryPlan::draft(&chip, args.image.from_ram)?,
        None => MemoryPlan::new(&chip, args.image.from_ram)?,
    };
    let rust_target = args.image.rust_target().unwrap_or(chip.rust_target(false));
    chip.check_rust_target(rust_target)?;
    let is_named = |layout: &Layout| args.layout.iter().any(|word| word.0.contains(layout));
    let layouts: Vec<_> = Layout::ALL.into_iter().filter(is_named).collect();
    let is_wanted = |part: &&str| (args.features.iter()).any(|name| name == part || name == "all");
    let recipe = Recipe::new(&chip, memory, rust_target, &layouts)
        .with_parts(parts().into_iter().filter(is_wanted))
        .with_snapshots(args.snapshots);
    let memory = recipe.memory();
    if let Some(folder) = &args.project {
        return write_project(&recipe, folder, terminal);
    }

    let image =
        ImageCache::for_user()?.get(&recipe, || terminal.say(format!("building {recipe}")))?;
    let place = memory.runs_from_ram.map_or("flash".to_owned(), |reason| {
        format!("RAM, where it runs because {reason}")
    });
    let (size, room) = (
        count(image.flash_bytes().into()),
        count(memory.code.len() as u64),
    );
    terminal.say(format!(
        "{}, {rust_target}: {size} of {room} bytes of {place}",
        chip.name()
    ));
    let path = image.path().display().to_string();
    terminal.loud().result(
        || plain(&path) + "\n",
        || {
            json!({
                "chip": chip.name(),
                "rust_target": rust_target,
                "image": path,
                "flash_bytes": image.flash_bytes(),
                "runs_from_ram": memory.runs_from_ram.is_some(),
            })
        },
    )?;
    Ok(Exit::Held)
}

fn write_project(recipe: &Recipe, folder: &Path, terminal: Terminal) -> Result<Exit, Error> {
    let shown = folder.display().to_string();
    if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Error::Usage(format!(
            "`{shown}` is not an empty folder; give `--project` a new one"
        )));
    }
    recipe.write_project(folder)?;
    let image = folder.join(recipe.built_path()).display().to_string();
    terminal.result(
        || {
            let (shown, image) = (plain(&shown), plain(&image));
            format!("Edit {shown}/src/main.rs, run `cargo build --release` in {shown}, and pass `--firmware {image}`.\n")
        },
        || json!({ "project": shown, "image": image }),
    )?;
    Ok(Exit::Held)
}
