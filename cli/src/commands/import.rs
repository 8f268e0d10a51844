//! `physlab import`.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{fs, io};

use clap::Args;
use physlab_import::{Loss, Options};
use physlab_scenarios::limits::FILE_BYTES;
use serde_json::json;

use crate::base::error::{Error, Exit};
use crate::base::terminal::{self, Terminal, plain};
use crate::output::file::refuse_to_replace;
use crate::runner::Engines;

/// Turn a Tiled map, an LDtk level or a R.U.B.E. scene into a scenario
#[derive(Debug, Args)]
#[command(
    after_help = "Example:\n  physlab import cave.tmx --out cave.ron && physlab view cave.ron --open"
)]
pub struct ImportArgs {
    /// A Tiled map (.tmx, .tmj, .json), an LDtk project (.ldtk), or a scene that R.U.B.E. has exported or b2dJson has written (.json)
    file: PathBuf,
    /// The scenario to write [default: the file's name with .ron, in the current folder]
    #[arg(long, value_name = "SCENARIO.ron")]
    out: Option<PathBuf>,
    /// A layer of the map that is solid; may be repeated [default: told from the map's names and marks]
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// The level of an LDtk project [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// The map's scale [default: the width of a tile]
    #[arg(
        long,
        value_name = "N",
        alias = "pixels-per-meter",
        allow_negative_numbers = true
    )]
    pixels_per_metre: Option<f64>,
    /// Replace a file that has been edited, or that was not imported from this one
    #[arg(long)]
    force: bool,
}

pub fn run(args: &ImportArgs, _: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let mut options = Options::default();
    options.layers.clone_from(&args.layer);
    options.level.clone_from(&args.level);
    options.pixels_per_metre = args.pixels_per_metre;
    let imported = physlab_import::import(&args.file, &options)
        .map_err(|error| Error::Usage(error.to_string()))?;

    let beside = || Path::new(args.file.file_name().unwrap_or_default()).with_extension("ron");
    let out = args.out.clone().unwrap_or_else(beside);
    let mut source = source_from(&out, &args.file)
        .map_err(|error| Error::Usage(format!("cannot write `{}`: {error}", out.display())))?;
    source.extend(args.level.iter().map(|level| format!(", level {level}")));
    let foreign = || objection(&out, &source).filter(|_| !args.force);
    refuse_to_replace(&out, (&args.file, "the file to import"), foreign)?;
    let scenario = physlab_import::with_source(&imported.scenario, &source);
    physlab_reports::write_atomically(&out, scenario.as_bytes())?;

    imported.losses.iter().for_each(terminal::warn);
    let shown = out.to_string_lossy();
    let text = || {
        let wrote = format!("wrote {shown}; give it to `physlab view` or `physlab run`");
        (imported.summary.iter().chain([&wrote]))
            .map(|line| plain(line) + "\n")
            .collect()
    };
    let loss = |loss: &Loss| json!({ "what": loss.what, "count": loss.count, "approximated": loss.approximated });
    let losses = || imported.losses.iter().map(loss).collect::<Vec<_>>();
    terminal.result(
        text,
        || json!({ "file": shown, "summary": imported.summary, "losses": losses() }),
    )?;
    Ok(Exit::Held)
}

/// The way to the source from the scenario's folder, which stays the same in every checkout.
fn source_from(out: &Path, file: &Path) -> io::Result<String> {
    let out = std::path::absolute(out)?;
    let folder = out.parent().unwrap_or(&out);
    fs::create_dir_all(folder)?;
    let file = file.canonicalize()?;
    let way = pathdiff::diff_paths(&file, folder.canonicalize()?).unwrap_or(file);
    Ok(way.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
}

/// Why a file that is there must stay.
fn objection(path: &Path, source: &str) -> Option<&'static str> {
    let is_small = path
        .metadata()
        .is_ok_and(|it| it.len() <= FILE_BYTES as u64);
    let bytes = is_small.then(|| fs::read(path).ok()).flatten();
    match bytes.filter(|bytes| physlab_import::is_unedited(bytes)) {
        None => Some("has been edited, or is not from an import"),
        Some(bytes) if physlab_import::is_from(&bytes, source) => None,
        Some(_) => Some("was imported from another file or level, or does not say from which"),
    }
}
