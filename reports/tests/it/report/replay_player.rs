//! The replay's player in a real browser, judged by the pixels that it draws.

use std::time::{Duration, SystemTime};

use physlab_reports::{View, draw};
use serde_json::{Value, json};

use super::chromium::Chromium;
use super::file;
use super::replay_scenes::*;
use super::runs::*;
use super::screen::*;
use crate::samples::assert_says;

#[test]
fn a_mouse_and_a_keyboard_work_the_player() {
    let mut browser = Chromium::start();
    let browser = &mut browser;
    browser.open(&view(vec![("", cart(-6.0))]).draw(), DESKTOP);
    assert_eq!(text(browser, "output"), "step 0 · 0.00 s · 2 bodies");
    assert_eq!(text(browser, ".key"), "<b>cart\nstatic");
    let start = the_cart(browser);
    near(start.offset * SPAN, 6.0, 0.05);
    let metre = start.width / 2.0;

    mouse(browser, "mouseMoved", start.middle);
    let facts = "<b>cart[7] dynamic\nposition (6.00, 0.50) m, angle 0.00\nvelocity (−6.00, 0.00) m/s, spin 0.00\n\
                 touches floor[0]\njoints tow[0] (Rope)";
    assert_eq!(text(browser, ".facts"), facts);
    // The corner of the box around a capsule is not the capsule.
    mouse(
        browser,
        "mouseMoved",
        [
            start.middle[0] + 0.98 * metre,
            start.middle[1] - 0.48 * metre,
        ],
    );
    assert!(is_hidden(browser, ".facts"));

    assert!(find(browser, 0, CONTACT).is_none());
    browser.click(".contacts");
    near(
        find(browser, 0, CONTACT).unwrap().middle[1],
        start.middle[1] + 0.5 * metre,
        2.0,
    );
    near(find(browser, 0, CAST).unwrap().offset * SPAN, 6.0, 0.05);
    browser.click(".casts");
    assert!(find(browser, 0, CAST).is_none());
    for layer in [".joints", ".start"] {
        let picture = "document.querySelector('canvas').toDataURL()";
        let before = browser.eval(picture);
        browser.click(layer);
        assert!(browser.eval(picture) != before, "{layer}");
    }
    browser.click(".start");

    // The wheel zooms about the pointer, and the arrows move the camera.
    mouse(browser, "mouseWheel", start.middle);
    let zoomed = the_cart(browser);
    near(zoomed.width, 2.0 * start.width, 6.0);
    near(zoomed.middle[0], start.middle[0], 2.0);
    mouse(browser, "mousePressed", zoomed.middle);
    mouse(browser, "mouseReleased", zoomed.middle);
    press(browser, "ArrowRight", 3);
    near(the_cart(browser).middle[0], start.middle[0] - 120.0, 2.0);
    browser.drag("canvas", 0.2, 50.0);
    near(the_cart(browser).middle[0], start.middle[0] - 70.0, 2.0);
    press(browser, ".", 3);
    assert_says(&text(browser, "output"), "step 30 ");
    browser.click(".follow");
    browser.drag("input", 0.5, 0.0);
    assert_says(&text(browser, ".facts"), "position (0.00, 0.50)");
    browser.drag("input", 0.75, 0.0);
    near(the_cart(browser).offset, 0.0, 0.002);
    browser.click("[title='Show the whole scene']");
    near(the_cart(browser).offset * SPAN, -3.0, 0.05);

    // Playing shows the steps between the frames too.
    browser.click(".speed");
    let steps = browser.eval(
        "new Promise(done => {
           const seen = [], output = document.querySelector('output'), play = document.querySelector('.play');
           new MutationObserver(() => {
             seen.push(+output.value.split(' ')[1]);
             if (play.textContent == 'Play') done(seen);
           }).observe(output, { childList: true });
           play.click();
         })",
    );
    let steps: Vec<u64> = serde_json::from_value(steps).unwrap();
    assert!(
        steps.is_sorted() && steps.last() == Some(&120) && steps.iter().any(|step| step % 10 != 0),
        "{steps:?}"
    );
    assert!(find(browser, 0, CART).is_none(), "a sleeper is pale");
    browser.click(".sleep");
    near(the_cart(browser).offset * SPAN, -6.0, 0.05);
    assert_eq!(browser.complaints(), Vec::<Value>::new());

    browser.eval("console.error('heard')");
    assert_eq!(
        browser.complaints().len(),
        1,
        "the test must be able to hear the console"
    );
}

#[test]
fn fingers_work_two_engines_side_by_side_on_a_phone() {
    let mut browser = Chromium::start();
    let browser = &mut browser;
    browser.call(
        "Emulation.setTouchEmulationEnabled",
        json!({ "enabled": true, "maxTouchPoints": 2 }),
    );
    browser.open(
        &view(vec![("fast", cart(-6.0)), ("slow", cart(-3.0))]).draw(),
        PHONE,
    );
    let layout = browser.eval(
        "[...document.querySelectorAll('.pane')].map(pane => {
           const [title, canvas] = ['.title', 'canvas'].map(part => pane.querySelector(part).getBoundingClientRect());
           return [pane.querySelector('.title').innerText, title.bottom <= canvas.top];
         }).concat([[document.documentElement.scrollWidth, document.documentElement.scrollHeight]])",
    );
    assert_eq!(
        layout,
        json!([["fast", true], ["slow", true], [PHONE, 900]])
    );
    browser.drag("input", 0.5, 0.0);
    near(the_cart(browser).offset * SPAN, 0.0, 0.1);
    near(find(browser, 1, CART).unwrap().offset * SPAN, 3.0, 0.1);

    let [x, y] = the_cart(browser).middle;
    touch(browser, &[&[[x, y - 15.0]]]);
    let before = the_cart(browser);
    let [x, y] = before.middle;
    assert_says(
        &text(browser, ".pane:first-child .facts"),
        "velocity (−6.00, 0.00)",
    );
    assert_says(
        &text(browser, ".pane:last-child .facts"),
        "velocity (−3.00, 0.00)",
    );
    touch(
        browser,
        &[
            &[[x - 40.0, y], [x + 40.0, y]],
            &[[x - 80.0, y], [x + 80.0, y]],
        ],
    );
    near(the_cart(browser).width, 2.0 * before.width, 6.0);
    near(find(browser, 1, CART).unwrap().offset * SPAN, 6.0, 0.2);
    touch(browser, &[&[[x, y + 60.0]], &[[x - 50.0, y + 60.0]]]);
    near(the_cart(browser).middle[0], x - 50.0, 2.0);
    assert_eq!(browser.complaints(), Vec::<Value>::new());
}

#[test]
fn a_report_opens_at_the_failure_and_keeps_its_member_in_sight() {
    let mut browser = Chromium::start();
    let browser = &mut browser;
    let page = file(&draw(&run(vec![one_falls(10)]), None), "report.html").to_owned();
    for width in [DESKTOP, PHONE] {
        browser.open(&page, width);
        assert_says(&text(browser, "output"), "step 30 ");
        assert_says(&text(browser, ".failure"), "balls[9] · step 30");
        let (red, rest) = (find(browser, 0, RED).unwrap(), the_cart(browser));
        assert!(
            red.middle[0] - red.width / 2.0 > rest.middle[0] + rest.width / 2.0,
            "only the last ball is red"
        );

        browser.drag("input", 0.9, 100.0);
        assert_says(&text(browser, "output"), "step 600 ");
        // It is 500 m down by now, so the others stay in view and it gets an inset.
        near(the_cart(browser).width / rest.width, 1.0, 0.2);
        let red = find(browser, 0, RED).unwrap();
        assert!(red.middle[0] - red.width / 2.0 < rest.middle[0] - rest.width / 4.0);
        browser.drag("input", 0.0, 0.0);
        assert!(find(browser, 0, RED).is_none(), "it has not failed yet");
        browser.click(".failure");
        assert_says(&text(browser, "output"), "step 30 ");

        let height = "document.querySelector('canvas').clientHeight";
        let before = browser.eval(height);
        browser.click(".enlarge");
        assert!(browser.eval(height).as_u64() > Some(700), "{width}");
        for _ in 0..16 {
            press(browser, "Tab", 1);
            let is_inside = "document.activeElement.matches('.player *')";
            assert_eq!(browser.eval(is_inside), true);
        }
        press(browser, "Escape", 1);
        assert_eq!(browser.eval(height), before);
        assert_eq!(browser.complaints(), Vec::<Value>::new());
    }
}

#[test]
fn a_report_has_its_engines_side_by_side_under_their_names() {
    let mut peer = cart(-3.0);
    (peer.id, peer.summary.engine) = ("slide/engine=box2d".into(), "box2d".into());
    let drawn = draw(&run(vec![cart(-6.0), peer]), None);
    let mut browser = Chromium::start();
    browser.open(file(&drawn, "report.html"), DESKTOP);
    let titles = browser
        .eval("[...document.querySelectorAll('.pane .title')].map(title => title.innerText)");
    assert_eq!(titles, json!(["physlab", "box2d"]));
    browser.drag("input", 0.5, 0.0);
    let [own, other] = [0, 1].map(|pane| find(&mut browser, pane, CART).unwrap());
    near(own.middle[1], other.middle[1], 1.0);
    near((other.offset - own.offset) * SPAN, 3.0, 0.1);
    assert_eq!(
        browser.eval("document.querySelectorAll('.player input').length"),
        1
    );
}

#[test]
fn a_watched_page_loads_itself_again_and_keeps_its_place() {
    let folder = tempfile::tempdir().unwrap();
    // However slow the machine, a script of this time is fresh.
    let soon = || SystemTime::now() + Duration::from_secs(3600);
    let publish = |version, error: Option<&str>| {
        let mut view = view(vec![("", cart(-6.0))]);
        (view.watched, view.error) = (Some(("a #1.js".into(), version)), error.map(Into::into));
        for (name, text) in [
            ("a.html", view.draw()),
            ("a #1.js", View::version_script(version, soon())),
        ] {
            physlab_reports::write_atomically(&folder.path().join(name), text.as_bytes()).unwrap();
        }
    };
    let mut browser = Chromium::start();
    let browser = &mut browser;
    let loaded = |browser: &mut Chromium| {
        // The page is asked nothing, since it may be between two documents.
        let is_load = |event: &Value| event["method"] == "Page.loadEventFired";
        for _ in 0..3600 {
            if std::mem::take(&mut browser.events).iter().any(is_load) {
                return;
            }
            browser.call("Browser.getVersion", json!({}));
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("the page did not load");
    };
    publish(1, None);
    browser.open("", DESKTOP);
    browser.events.clear();
    browser.call(
        "Page.navigate",
        json!({ "url": format!("file://{}/a.html", folder.path().display()) }),
    );
    loaded(browser);
    browser.drag("input", 0.5, 0.0);
    browser.drag("canvas", 0.2, 100.0);
    assert!(is_hidden(browser, ".unwatched"));
    let before = the_cart(browser).offset;

    publish(2, Some(MARKUP));
    loaded(browser);
    assert_says(&text(browser, ".error"), MARKUP.lines().next().unwrap());
    assert_says(&text(browser, "output"), "step 60 ");
    near(the_cart(browser).offset, before, 0.01);
    let mut complaints = browser.complaints();
    // It goes on asking for its version, and for nothing else.
    complaints.retain(|event| {
        !event["params"]["request"]["url"]
            .to_string()
            .contains("/a%20%231.js?")
    });
    assert_eq!(complaints, Vec::<Value>::new());
    press(browser, ".", 1);
    assert_says(&text(browser, "output"), "step 70 ");

    // A watcher that was killed leaves an old script, and one that was stopped leaves none.
    let script = folder.path().join("a #1.js");
    let until_hidden = |browser: &mut Chromium, hidden: bool| {
        browser.eval(&format!(
            "new Promise(done => setInterval(() => document.querySelector('.unwatched').hidden == {hidden} && done(), 20))"
        ));
    };
    for (written, hidden) in [(SystemTime::UNIX_EPOCH, false), (soon(), true)] {
        let text = View::version_script(2, written);
        physlab_reports::write_atomically(&script, text.as_bytes()).unwrap();
        until_hidden(browser, hidden);
    }
    std::fs::remove_file(script).unwrap();
    until_hidden(browser, false);
    assert_says(&text(browser, ".unwatched"), "The watcher has stopped");
}
