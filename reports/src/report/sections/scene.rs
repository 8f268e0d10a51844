//! What the scene looks like, and how its checks went.

use std::cmp::Reverse;

use crate::findings::accuracy::passes;
use crate::findings::health::excess;
use crate::plots::scene;
use crate::replay::{Film, Replay, Role};
use crate::report::Study;
use crate::report::document::{Cell, Figure, Player, Section, Table, Tone};
use crate::report::sweep::{self, Axis, Slice};
use crate::words::{self, check_bounds, check_name, check_value};
use crate::{Case, Status};

/// The poses in all of a report's replays together, at four to nine bytes each.
const POSE_BUDGET: usize = 240_000;
const FEWEST_FRAMES: usize = 8;
const MOST_REPLAYS: usize = 4;

pub(super) fn section(study: &Study, scenarios: usize) -> Section {
    let mut section = Section::new("Scene and checks");
    let results = sweep::group(study.cases.iter().copied(), |case| {
        let summary = &case.summary;
        (
            &summary.engine,
            &summary.params,
            &summary.solver,
            sweep::collides(case),
            summary.hash,
        )
    });
    let filmed = results
        .iter()
        .filter_map(|cases| cases.iter().copied().find(|case| case.replay.is_some()));
    if let Some(filmed) = Slice::new(filmed.collect()) {
        let chosen = choose(&filmed);
        let budget = POSE_BUDGET / scenarios / chosen.len().max(1);
        let figure = |case: &Case| {
            let one_engine = filmed
                .cases()
                .all(|other| other.summary.engine == case.summary.engine);
            let axes = filmed.axes_but(if one_engine {
                &[Axis::Design, Axis::Simd]
            } else {
                &[Axis::Simd]
            });
            let label = if axes.is_empty() {
                String::new()
            } else {
                format!("{}. ", sweep::label(case, &axes))
            };
            figure(study, case, case.replay.as_ref()?, label, budget)
        };
        section
            .figures
            .extend(chosen.into_iter().filter_map(figure));
    }
    section.tables.extend(checks(study));
    section
}

/// The results that went wrong, and then one sound result for each engine.
fn choose<'a>(filmed: &Slice<'a>) -> Vec<&'a Case> {
    let (mut sound, wrong): (Vec<&Case>, Vec<&Case>) = filmed
        .cases()
        .partition(|case| passes(case) && case.summary.status != Status::Error);
    // The largest scene that the recorder had no need to thin.
    sound.sort_by_key(|case| match case.summary.bodies {
        whole @ ..=crate::replay::MOST_DYNAMIC_BODIES => (0, Reverse(whole)),
        thinned => (thinned, Reverse(0)),
    });
    let mut chosen = sweep::spread(wrong, MOST_REPLAYS - usize::from(!sound.is_empty()));
    chosen.extend(
        sweep::group(sound, |case| &case.summary.engine)
            .iter()
            .map(|cases| cases[0]),
    );
    chosen.truncate(MOST_REPLAYS);
    chosen
}

fn figure(
    study: &Study,
    case: &Case,
    replay: &Replay,
    label: String,
    budget: usize,
) -> Option<Figure> {
    let mut film = replay.film();
    let end = film.stills.last()?.step;
    let failed = || case.checks.iter().filter(|check| !check.passed);
    let failures: Vec<(String, u64)> = failed()
        .take(6)
        .map(|check| (check_name(check), check.step.unwrap_or(end)))
        .collect();
    film.drop_frames(budget, FEWEST_FRAMES, |step| {
        failures.iter().any(|failure| failure.1 == step)
    });
    let start = failures.first().map_or(end, |failure| failure.1);
    let still = film
        .stills
        .iter()
        .find(|still| still.step >= start)
        .or(film.stills.last())?;

    let groups: Vec<&str> = failed()
        .filter_map(|check| check.of.split('[').next())
        .filter(|name| !name.is_empty())
        .collect();
    let colours = scene::colours(&film, &groups);
    let mut caption = label;
    if !failures.is_empty() {
        caption += &format!(
            "Failed: {}. ",
            words::list(failures.iter().map(|failure| failure.0.as_str()), 3)
        );
    }
    if film
        .costumes
        .iter()
        .any(|costume| groups.contains(&costume.name.as_str()))
    {
        caption += "The group that a failed check is about is red. ";
    }
    caption += &key(&film);
    if (still.poses.len() as u64) < still.alive {
        caption += &format!(
            "Thinned to {} of {} bodies.",
            words::count(still.poses.len() as u64),
            words::count(still.alive)
        );
    }
    let svg = scene::svg(
        &study.title(&format!("the scene at step {}", still.step)),
        &film,
        still,
        &colours,
    );
    let region = scene::region_of(&film, &film.stills);
    let player = Player {
        replay: film.encode(),
        colours,
        region,
        start,
        failures,
    };
    Some(Figure {
        name: "scene".to_owned(),
        svg,
        caption,
        player: Some(player),
    })
}

/// Explains only the looks that the replay has.
fn key(film: &Film) -> String {
    let has = |role| film.costumes.iter().any(|costume| costume.role == role);
    let mut poses = film.stills.iter().flat_map(|still| &still.poses);
    let sleeps = poses.any(|pose| !pose.awake && film.costume(pose).role == Role::Dynamic);
    let looks = [
        (has(Role::Static), "Static bodies are grey. "),
        (has(Role::Kinematic), "Kinematic bodies are dark. "),
        (has(Role::Sensor), "Sensors are yellow. "),
        (sleeps, "Sleepers are pale. "),
    ];
    looks
        .into_iter()
        .filter_map(|(seen, words)| seen.then_some(words))
        .collect()
}

/// A row for each check, with its worst value over the cases of one engine.
fn checks(study: &Study) -> Option<Table> {
    let results = study
        .cases
        .iter()
        .flat_map(|case| case.checks.iter().map(move |check| (*case, check)));
    let several_engines = sweep::group(&study.cases, |case| &case.summary.engine).len() > 1;
    let mut kinds = sweep::group(results, |(case, check)| {
        (
            check_name(check),
            &check.when,
            check_bounds(check),
            &case.summary.engine,
        )
    });
    kinds.sort_by_key(|results| results.iter().all(|(_, check)| check.passed));
    let rows = kinds.iter().filter_map(|results| {
        let (case, worst) = results.iter().max_by(|a, b| {
            b.1.passed
                .cmp(&a.1.passed)
                .then(excess(a.1).total_cmp(&excess(b.1)))
        })?;
        let outcome = match results.iter().filter(|(_, check)| !check.passed).count() {
            0 => Cell::text("passed").toned(Tone::Good),
            failed if failed == results.len() => Cell::text("failed").toned(Tone::Bad),
            failed => {
                Cell::text(format!("failed in {failed} of {}", results.len())).toned(Tone::Bad)
            }
        };
        Some(vec![
            Cell::text(check_name(worst)),
            Cell::text(if several_engines {
                case.summary.engine.as_str()
            } else {
                ""
            }),
            outcome,
            Cell::number(check_value(worst)),
            Cell::text(check_bounds(worst)),
            Cell::text(worst.when.as_str()),
        ])
    });
    let header = ["check", "engine", "result", "value", "must be", "when"];
    let caption =
        "Each check with its value nearest to failing, in metres, kilograms, seconds and radians.";
    (!kinds.is_empty()).then(|| Table::new(caption, header, rows.collect()))
}
