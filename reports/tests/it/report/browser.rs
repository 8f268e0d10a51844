//! The report in a real browser.

use physlab_reports::{Run, draw, draw_history};
use serde_json::{Value, json};

use super::chromium::Chromium;
use super::file;
use super::runs::*;
use super::screen::{edges, press, text};
use crate::samples::assert_says;

fn page(run: &Run) -> String {
    file(&draw(run, None), "report.html").to_owned()
}

#[test]
fn reports_fit_a_phone_and_a_page_and_keep_text_as_text() {
    let mut browser = Chromium::start();
    for run in [wide_sweep(), full_of_markup()] {
        let page = page(&run);
        for (width, media) in [(1200, "screen"), (360, "screen"), (690, "print")] {
            browser.call("Emulation.setEmulatedMedia", json!({ "media": media }));
            browser.open(&page, width);
            let overflow = browser.eval(
                "document.documentElement.scrollWidth - document.documentElement.clientWidth",
            );
            assert_eq!(overflow, 0, "{width} wide on {media}");
            let cut_off = browser.eval(
                "[...document.querySelectorAll('svg text')].filter(text => {
                   const own = text.getBoundingClientRect(), plot = text.ownerSVGElement.getBoundingClientRect();
                   return own.left < plot.left - 1 || own.right > plot.right + 1 || own.bottom > plot.bottom + 2;
                 }).map(text => text.textContent)",
            );
            assert_eq!(cut_off, json!([]), "{width} wide on {media}");
            assert_eq!(browser.complaints(), Vec::<Value>::new());
        }
    }
    assert_eq!(browser.eval("document.querySelectorAll('img').length"), 0);
    assert_eq!(
        browser.eval("document.querySelectorAll('canvas').length"),
        2
    );
    let about = browser.eval("document.querySelector('.about').textContent");
    assert_says(about.as_str().unwrap(), MARKUP.lines().next().unwrap());
}

#[test]
fn values_verdicts_and_names_can_be_read() {
    let pair = |cost| ["heap-shuffled", "aos"].map(|layout| case("pyramid", layout, cost));
    let (base, mut new) = (run(pair(1000.0).to_vec()), run(pair(123_456.0).to_vec()));
    new.cases[0].summary.note = "as `capacity: Grow` allows".into();
    let page = file(
        &draw(&new, Some(&crate::samples::baseline(&base))),
        "report.html",
    )
    .to_owned();
    let mut browser = Chromium::start();
    browser.open(&page, 1280);
    let clipped =
        "[...document.querySelectorAll('.scroll')].filter(it => it.scrollWidth > it.clientWidth)";
    assert_eq!(browser.eval(&format!("{clipped}.length")), 0);
    let seen = browser.eval("document.body.innerText");
    assert_says(seen.as_str().unwrap(), "as capacity: Grow allows");
    let (values, steps) = (
        ".values:not([hidden])",
        "[aria-label$=\"time over the run\"]",
    );
    browser.click(&format!("{steps} .readout"));
    assert_eq!(
        text(&mut browser, values),
        "step 1\nheap-shuffled: 123 µs\naos: 123 µs"
    );
    let legend = edges(&mut browser, &format!("{steps} text:nth-of-type(3)"));
    assert!(edges(&mut browser, values)[1] >= legend[3]);

    browser.eval("document.querySelector('[aria-label$=\"step time\"]').focus()");
    press(&mut browser, "Tab", 1);
    press(&mut browser, "ArrowRight", 1);
    assert_eq!(
        text(&mut browser, values),
        "aos: 123 µs\ncollide: 30.9 µs (25%)\nsolve: 92.6 µs (75%)"
    );

    browser.open(&page, 360);
    let shift = browser.eval(&format!(
        "{{ const table = {clipped}.pop(); table.scrollLeft = 200;
           table.querySelector('td').getBoundingClientRect().left - table.getBoundingClientRect().left }}"
    ));
    assert!(shift.as_f64().unwrap().abs() < 1.0, "{shift}");

    let history = crate::history::broken_by_an_edit();
    browser.open(&draw_history(&history, &history.changes(0.05)), 360);
    assert_eq!(browser.eval(&format!("{clipped}.length")), 0);
    let covered = browser.eval(
        "[...document.querySelectorAll('.readout')].map(strip => {
           strip.dataset.values = 'a long name '.repeat(9);
           strip.dispatchEvent(new PointerEvent('pointermove', { bubbles: true }));
           const [own, box] = [strip, strip.ownerSVGElement.nextElementSibling].map(it => it.getBoundingClientRect());
           return box.left < own.x + own.width / 2 && own.x + own.width / 2 < box.right;
         })",
    );
    let covered: Vec<bool> = serde_json::from_value(covered).unwrap();
    assert_eq!(
        covered.iter().max(),
        Some(&false),
        "values hide their point"
    );
    // At any width, each number is on the same line as its unit.
    let lines = browser.eval(
        "const lines = new Set();
         for (let width = 200; width < 360; width += 4) {
           document.body.style.width = `${width}px`;
           for (const node of document.querySelectorAll('li *, td, td *')) for (const child of node.childNodes) {
             for (const { index, 0: found } of child.data?.matchAll(/[\\d.]+ mm/g) ?? []) {
               const range = new Range();
               range.setStart(child, index);
               range.setEnd(child, index + found.length);
               lines.add(range.getClientRects().length);
             }
           }
         }
         [...lines]",
    );
    assert_eq!(lines, json!([1]));
    assert_eq!(browser.complaints(), Vec::<Value>::new());
}
