//! The report in a real browser.

use physlab_reports::{Run, draw};
use serde_json::{Value, json};

use super::chromium::Chromium;
use super::file;
use super::runs::*;
use crate::samples::assert_says;

fn page(run: &Run) -> String {
    file(&draw(run, None), "report.html").to_owned()
}

fn readout(browser: &mut Chromium) -> String {
    browser
        .eval("document.querySelector('output').value")
        .as_str()
        .unwrap()
        .to_owned()
}

/// Checks where the red ball's pixels are, in metres from the middle of a canvas `span` metres wide.
#[track_caller]
fn assert_ball_at(browser: &mut Chromium, span: f64, expected: f64) {
    let share = browser.eval(
        "{ const canvas = document.querySelector('canvas'), { width, height } = canvas;
           const copy = new OffscreenCanvas(width, height).getContext('2d');
           copy.drawImage(canvas, 0, 0);
           const pixels = copy.getImageData(0, 0, width, height).data;
           let sum = 0, count = 0;
           for (let at = 0; at < width * height; at++)
             if (pixels[4 * at] > 150 && pixels[4 * at + 1] < 80) { sum += at % width; count++; }
           sum / count / width }",
    );
    let found = (share.as_f64().expect("the ball must be in sight") - 0.5) * span;
    assert!(
        (found - expected).abs() < 0.1,
        "the ball is at {found}, not {expected}"
    );
}

#[test]
fn the_replay_can_be_scrubbed_played_and_moved() {
    // The floor's 16 m, with a margin of 8% on each side.
    const SPAN: f64 = 16.0 * 1.16;
    let mut browser = Chromium::start();
    browser.open(&page(&run(vec![rolling("roll", "ball")])), 1200);
    assert_eq!(readout(&mut browser), "step 60 · 1.00 s · 2 bodies");
    assert_ball_at(&mut browser, SPAN, 0.0);

    browser.drag("input", 0.5, -400.0);
    assert_says(&readout(&mut browser), "step 0 ");
    assert_ball_at(&mut browser, SPAN, 6.0);
    browser.call(
        "Input.dispatchKeyEvent",
        json!({ "type": "keyDown", "key": "ArrowRight", "windowsVirtualKeyCode": 39 }),
    );
    assert_says(&readout(&mut browser), "step 1 ");

    browser.click("button.failure");
    assert_says(&readout(&mut browser), "step 60 ");
    browser.click("button.play");
    browser.eval("new Promise(done => setInterval(() => document.querySelector('.play').textContent == 'Play' && done(), 20))");
    assert_says(&readout(&mut browser), "step 120 ");
    assert_ball_at(&mut browser, SPAN, -6.0);

    browser.click("[title='Zoom out']");
    assert_ball_at(&mut browser, 2.0 * SPAN, -6.0);
    let width = browser
        .eval("document.querySelector('canvas').clientWidth")
        .as_f64()
        .unwrap();
    browser.drag("canvas", 0.2, width / 4.0);
    assert_ball_at(&mut browser, 2.0 * SPAN, -6.0 + SPAN / 2.0);
    browser.click("[title='Show the whole scene']");
    assert_ball_at(&mut browser, SPAN, -6.0);
    let picture = "document.querySelector('canvas').toDataURL()";
    let with_first_pose = browser.eval(picture);
    browser.click("[aria-pressed=true]");
    assert!(browser.eval(picture) != with_first_pose);
    assert_eq!(browser.complaints(), Vec::<Value>::new());

    browser.eval("console.error('heard')");
    assert_eq!(
        browser.complaints().len(),
        1,
        "the test must be able to hear the console"
    );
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
    let page = file(&draw(&new, Some(&base)), "report.html").to_owned();
    let mut browser = Chromium::start();
    browser.open(&page, 1280);
    let clipped =
        "[...document.querySelectorAll('.scroll')].filter(it => it.scrollWidth > it.clientWidth)";
    assert_eq!(browser.eval(&format!("{clipped}.length")), 0);
    let seen = browser.eval("document.body.innerText");
    assert_says(seen.as_str().unwrap(), "as capacity: Grow allows");
    browser.click(".readout");
    assert_eq!(
        browser.eval("document.querySelector('.values:not([hidden])').innerText"),
        "step 1\nheap-shuffled: 123 µs\naos: 123 µs"
    );

    browser.open(&page, 360);
    let shift = browser.eval(&format!(
        "{{ const table = {clipped}.pop(); table.scrollLeft = 200;
           table.querySelector('td').getBoundingClientRect().left - table.getBoundingClientRect().left }}"
    ));
    assert!(shift.as_f64().unwrap().abs() < 1.0, "{shift}");
    assert_eq!(browser.complaints(), Vec::<Value>::new());
}
