//! Which cases the report plays back.

use std::cmp::Reverse;

use crate::document::Figure;
use crate::plots::replay::Player;
use crate::run::Case;
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice, passes};
use crate::table::Status;

/// The frames of all of a report's replays together.
const BYTES: usize = 1_900_000;
const MOST_REPLAYS: usize = 4;

/// `scenarios` is how many share the report's room for replays.
pub(super) fn figures(study: &Study, scenarios: usize) -> Vec<Figure> {
    let results = sweep::group(study.cases.iter().copied(), |case| sweep::outcome(case));
    let recorded = results
        .iter()
        .filter_map(|cases| cases.iter().copied().find(|case| case.replay.is_some()));
    let Some(recorded) = Slice::new(recorded.collect()) else {
        return Vec::new();
    };
    let chosen = choose(&recorded);
    let bytes = BYTES / scenarios / chosen.len().max(1);
    let one_engine = sweep::group(recorded.cases(), |case| &case.summary.engine).len() == 1;
    let axes = recorded.axes_but(&[Axis::Design, Axis::Simd]);
    // Every layout moves alike, so a replay is named after its engine.
    let label = |case: &Case| {
        let engine = (!one_engine).then(|| case.summary.engine.clone());
        let point = (!axes.is_empty()).then(|| sweep::label(case, &axes));
        let words = engine
            .into_iter()
            .chain(point)
            .filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join(", ")
    };
    let figure = |mut cases: Vec<&Case>| {
        cases.sort_by_key(|case| recorded.cases().position(|other| other.id == case.id));
        let labelled: Vec<_> = cases.iter().map(|case| (label(case), *case)).collect();
        let player = Player::new(&labelled, bytes * cases.len())?;
        Some(Figure {
            name: "scene".to_owned(),
            svg: player.still(&study.title(&format!("the scene at step {}", player.start))),
            caption: player.caption(),
            player: Some(player),
        })
    };
    // Cases of one scene can share a slider and a camera.
    let scenes = sweep::group(chosen, |case| &case.summary.params);
    scenes.into_iter().filter_map(figure).collect()
}

/// The results that went wrong, and then one sound result for each engine.
fn choose<'a>(recorded: &Slice<'a>) -> Vec<&'a Case> {
    let (mut sound, wrong): (Vec<&Case>, Vec<&Case>) = recorded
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
