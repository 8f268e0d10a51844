//! The files as a whole: which there are, what is in the plots, and what stays text.

use std::collections::HashSet;

use physlab_reports::{Run, draw, write_report};
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::runs::*;
use super::{assert_lacks, file, texts};
use crate::samples::{self, assert_says};

fn two_layouts() -> Run {
    let mut cases = vec![
        case("pyramid", "aos", 4000.0),
        case("pyramid", "soa", 3000.0),
    ];
    for row in cases.iter_mut().flat_map(|case| &mut case.steps) {
        (row.penetration, row.energy) = (Some(0.002), Some(row.step as f64));
    }
    run(cases)
}

#[test]
fn each_plot_is_a_file_and_in_both_pages_with_its_unit_and_legend() {
    let drawn = draw(&two_layouts(), None);
    let plots = [
        ("step-time", "time of a step (µs)", "95% interval"),
        ("phases", "time of a step (µs)", "collide"),
        ("steps", "time of a step (µs)", "aos"),
        ("samples", "time of a step (µs)", "soa"),
        ("drift", "drift (mm)", "every case (same bits)"),
        ("penetration", "penetration (mm)", "every case (same bits)"),
        ("energy", "change in energy (J)", "every case (same bits)"),
        ("memory", "the world's peak memory (KiB)", "soa"),
    ];
    for (name, axis, key) in plots {
        let path = format!("plots/pyramid-{name}.svg");
        let (svg, texts) = (file(&drawn, &path), texts(file(&drawn, &path)));
        assert!(
            [axis, key, "0"]
                .iter()
                .all(|text| texts.contains(&(*text).to_owned())),
            "{name}: {texts:?}"
        );
        assert!(file(&drawn, "report.html").contains(svg), "{name}");
        assert_says(file(&drawn, "report.md"), &format!("]({path})"));
    }
    // The two pages, and the cache lines of the two layouts.
    assert_eq!(drawn.len(), plots.len() + 4);
}

/// The width of the widest rectangle of this colour.
fn bar_length(svg: &str, colour: &str) -> f64 {
    let document = roxmltree::Document::parse(svg).unwrap();
    let bars = document
        .descendants()
        .filter(|node| node.attribute("fill") == Some(colour));
    bars.filter_map(|node| node.attribute("width")?.parse().ok())
        .fold(0.0, f64::max)
}

#[test]
fn bars_start_at_zero_and_a_layout_keeps_its_colour() {
    let all = LAYOUTS.map(|layout| {
        case(
            "pyramid",
            layout,
            if layout == "aos" { 4000.0 } else { 3000.0 },
        )
    });
    for run in [two_layouts(), run(all.to_vec())] {
        let drawn = draw(&run, None);
        let svg = file(&drawn, "plots/pyramid-step-time.svg");
        let ratio = bar_length(svg, "#0072B2") / bar_length(svg, "#E69F00");
        assert!((ratio - 0.75).abs() < 0.01, "{ratio}");
        assert_says(
            file(&drawn, "plots/pyramid-steps.svg"),
            "stroke=\"#0072B2\"",
        );
        assert_says(file(&drawn, "report.html"), "background:#0072B2\"></i>soa");
    }
}

#[test]
fn a_saved_run_redraws_to_the_same_report() {
    let mut cases = two_layouts().cases;
    cases.extend([
        rolling("roll", "ball"),
        falling("soa", 10, 1.5),
        falling("soa", 1000, 2.5),
    ]);
    let run = run(cases);
    let folder = samples::saved(&run);
    let drawn = draw(&Run::read(folder.path()).unwrap(), None);
    assert!(drawn == draw(&run, None));
    write_report(
        folder.path(),
        drawn.iter().map(|file| (&file.path, &file.text)),
    )
    .unwrap();
    assert!(folder.path().join("plots/roll-scene.svg").is_file());
}

#[test]
fn a_sweep_of_two_parameters_and_500_cases_gets_a_few_small_plots() {
    let drawn = draw(&wide_sweep(), None);
    let report = file(&drawn, "report.md");
    assert_says(
        report,
        "Of the 84 settings, soa wins in 48; aos wins in 36.",
    );
    assert!(report.lines().filter(|line| line.starts_with("- ")).count() <= 6);
    assert_eq!(report.matches("| ok |").count(), 504);

    let map = texts(file(&drawn, "plots/wall-winner-map.svg"));
    let tiles = |layout| map.iter().filter(|text| *text == layout).count() - 1;
    assert_eq!((tiles("soa"), tiles("aos")), (48, 36));
    assert!(drawn.len() <= 14 + LAYOUTS.len());
    assert!(texts(file(&drawn, "plots/wall-step-time.svg")).len() < 40);
    assert!(file(&drawn, "report.html").len() < 1 << 20);
}

#[test]
fn markup_in_a_users_text_stays_text() {
    let drawn = draw(&full_of_markup(), None);
    for file in &drawn {
        assert!(!file.text.contains(['\u{1b}', '\0']), "{}", file.path);
        assert_lacks(&file.text, "<img");
        assert_lacks(&file.text, "<!--");
        if let Some(name) = file.path.strip_prefix("plots/") {
            assert!(
                name.chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter)),
                "{name}"
            );
            assert!(!texts(&file.text).is_empty());
        }
    }

    let mut about = 0;
    for event in pulldown_cmark::TextMergeStream::new(Parser::new_ext(
        file(&drawn, "report.md"),
        Options::all() - Options::ENABLE_SMART_PUNCTUATION,
    )) {
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                assert!(drawn.iter().any(|file| file.path == *dest_url))
            }
            Event::Text(text) => {
                about += usize::from(text.starts_with(MARKUP.lines().next().unwrap()))
            }
            Event::Start(Tag::Link { .. } | Tag::Emphasis)
            | Event::Html(_)
            | Event::InlineHtml(_)
            | Event::Code(_)
            | Event::InlineMath(_) => {
                panic!("{event:?}")
            }
            _ => {}
        }
    }
    assert!(about > 0, "the text must come through whole");
}

#[test]
fn an_about_line_starts_no_markdown_block() {
    for about in [
        "1. first", "- item", "+ item", "    code", "---", "===", "> quote", "2)", "~~~",
    ] {
        let mut run = two_layouts();
        run.info.scenarios[0].about = about.into();
        let report = super::markdown(&run);
        let events: Vec<Event> = pulldown_cmark::TextMergeStream::new(Parser::new_ext(
            &report,
            Options::all() - Options::ENABLE_SMART_PUNCTUATION,
        ))
        .collect();
        let paragraph = [
            Event::Start(Tag::Paragraph),
            Event::Text(about.trim().into()),
        ];
        assert!(events.windows(2).any(|pair| pair == paragraph), "{about}");
    }
}

#[test]
fn similar_names_get_files_of_their_own() {
    let names = ["a", "A", "a-step", "a/b", "a_b", "", "ピラミッド"];
    let drawn = draw(
        &run(names.map(|name| case(name, "soa", 10.0)).to_vec()),
        None,
    );
    let paths: HashSet<String> = drawn.iter().map(|file| file.path.to_lowercase()).collect();
    assert_eq!(paths.len(), drawn.len());
}
