//! Maps over two swept parameters.

use super::shared::{cost_name, designs};
use crate::document::Section;
use crate::findings::contest::Contest;
use crate::findings::gap::wording;
use crate::plots::{Grid, Tile, palette};
use crate::run::Case;
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice};
use crate::table::Unit;
use crate::words::{self, Quantity};

/// The cost, and the winning layout, at each pair of values of two parameters.
pub(super) fn add(section: &mut Section, study: &Study, slice: &Slice, params: [&str; 2]) {
    let shown = slice.hold(&slice.axes_but(&[
        Axis::Design,
        Axis::Param(params[0]),
        Axis::Param(params[1]),
    ]));
    let mut axes = params.map(|param| {
        let mut values: Vec<f64> = shown
            .cases()
            .filter_map(|case| sweep::param(case, param))
            .collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        (param, values)
    });
    // Rows are cheap, and columns are not.
    axes.sort_by_key(|(_, values)| values.len());
    let place = |case: &Case, (param, values): &(&str, Vec<f64>)| {
        values
            .iter()
            .position(|value| Some(*value) == sweep::param(case, param))
    };
    let spots = sweep::group(shown.cases(), |case| {
        place(case, &axes[0]).zip(place(case, &axes[1]))
    });
    let contests: Vec<Contest> = spots.into_iter().filter_map(Contest::among).collect();
    let grid = |title: String, legend, tile: &dyn Fn(&Contest) -> (palette::Colour, String)| {
        let tile = |contest: &Contest| {
            let (colour, text) = tile(contest);
            Some(Tile {
                column: place(contest.winner, &axes[0])?,
                row: place(contest.winner, &axes[1])?,
                colour,
                text,
            })
        };
        let [columns, rows] = axes
            .each_ref()
            .map(|(_, values)| values.iter().map(|value| words::exact(*value)).collect());
        let [column_name, row_name] = axes.each_ref().map(|(param, _)| (*param).to_owned());
        let tiles = contests.iter().filter_map(tile).collect();
        Grid {
            title: study.title(&title),
            legend,
            column_name,
            columns,
            row_name,
            rows,
            tiles,
        }
        .svg()
    };

    let cost = |contest: &Contest| sweep::cost(contest.winner).unwrap_or(f64::NAN);
    let costs = contests.iter().map(cost);
    let (least, most) = (
        costs.clone().fold(f64::NAN, f64::min),
        costs.fold(f64::NAN, f64::max),
    );
    let quantity = Quantity::Cost(slice.unit());
    let key = [0.0, 0.5, 1.0].map(|depth| {
        (
            quantity.show(least * (most / least).powf(depth)),
            palette::shade(depth),
        )
    });
    let svg = grid(
        format!("best step {}", cost_name(slice)),
        key.to_vec(),
        &|contest| {
            let text = if slice.unit() == Unit::Ns {
                quantity.show(cost(contest))
            } else {
                words::short(cost(contest))
            };
            (
                palette::shade((cost(contest) / least).log(most / least)),
                text,
            )
        },
    );
    let (caveat, best) = (shown.caveat_in(slice), wording(slice.unit()).best);
    section.figure(
        "cost-map",
        svg,
        format!("{caveat}The {best} case at each pair of values, shaded on a log scale."),
    );

    if shown.axes.contains(&Axis::Design) {
        let mut legend = designs(
            study,
            contests
                .iter()
                .filter(|contest| contest.is_clear())
                .map(|contest| contest.winner),
        );
        legend.extend(
            contests
                .iter()
                .any(|contest| !contest.is_clear())
                .then(|| ("no clear winner".to_owned(), palette::GRID)),
        );
        let svg = grid(
            "the winner".to_owned(),
            legend,
            &|contest| match contest.is_clear() {
                true => (
                    sweep::pen(contest.winner).colour,
                    sweep::design(contest.winner),
                ),
                false => (palette::GRID, "?".to_owned()),
            },
        );
        section.figure(
            "winner-map",
            svg,
            format!("{caveat}A tile has a colour where one lead is beyond the noise."),
        );
    }
}
