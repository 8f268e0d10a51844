//! The replay's player in a real browser, judged by the pixels that it draws.

use physlab_reports::replay::{Cast, JointState, Look, Outline, Part, Recorder};
use physlab_reports::{Case, View, draw};
use serde_json::{Value, json};

use super::chromium::Chromium;
use super::file;
use super::replay_scenes::*;
use super::runs::*;
use crate::samples::assert_says;

const DESKTOP: u32 = 1200;
const PHONE: u32 = 360;
/// The floor's 16 m, with a margin of 8% on each side.
const SPAN: f64 = 16.0 * 1.16;
const CART: [u8; 3] = [0x7a, 0x70, 0xb8];
const RED: [u8; 3] = [0xc4, 0x28, 0x3c];
const CONTACT: [u8; 3] = [0xe8, 0x73, 0x0c];
const CAST: [u8; 3] = [0x0b, 0x57, 0xb0];

/// A capsule of 2 by 1 m slides from x = 6 at `speed` for two seconds, and then sleeps. It touches
/// the floor, is roped to the world and casts a ray upwards. Only every tenth step has a frame.
fn cart(speed: f32) -> Case {
    let mut capsule = Part::default();
    (capsule.points, capsule.radius) = (vec![[-0.5, 0.0], [0.5, 0.0]], 0.5);
    let look = |id| match id {
        FLOOR => floor().1,
        _ => Look {
            name: "<b>cart".into(),
            outline: Outline::Parts(vec![capsule.clone()]),
        },
    };
    let mut recorder = Recorder::new(120, 60.0);
    for step in (0..=120).step_by(10) {
        let x = 6.0 + speed * step as f32 / 60.0;
        let mut body = ball(0, x, 0.5);
        (body.member, body.velocity, body.awake) = (7, [speed, 0.0], step < 120);
        let cast = Cast {
            from: [x, 1.2],
            to: [x, 2.0],
            hit: true,
            ..Cast::default()
        };
        recorder.casts([cast].into_iter());
        assert!(recorder.frame(step, [body, floor().0], look));
        recorder.contacts([([FLOOR, 0], [x, 0.0])]);
        let mut joint = JointState::default();
        (joint.name, joint.kind, joint.bodies) = ("tow", "Rope", [None, Some(0)]);
        joint.anchors = [[0.0, 3.0], [x, 1.1]];
        recorder.joints([joint]);
    }
    let mut case = case("slide", "soa", 1000.0);
    case.replay = Some(recorder.finish());
    case
}

fn view(cases: Vec<(&str, Case)>) -> View {
    let cases = cases
        .into_iter()
        .map(|(label, case)| (label.to_owned(), case));
    View {
        cases: cases.collect(),
        ..View::default()
    }
}

fn text(browser: &mut Chromium, selector: &str) -> String {
    let text = browser.eval(&format!("document.querySelector('{selector}').innerText"));
    text.as_str().unwrap().to_owned()
}

/// Where something of one colour is drawn, in pixels of the window.
#[derive(Clone, Copy, Debug)]
struct Blot {
    middle: [f64; 2],
    width: f64,
    /// From the middle of its canvas, as a share of the canvas's width.
    offset: f64,
}

fn find(browser: &mut Chromium, pane: usize, colour: [u8; 3]) -> Option<Blot> {
    let found = browser.eval(&format!(
        "{{ const canvas = document.querySelectorAll('canvas')[{pane}], {{ width, height }} = canvas;
            canvas.scrollIntoView({{ block: 'nearest' }});
            const copy = new OffscreenCanvas(width, height).getContext('2d'), box = canvas.getBoundingClientRect();
            copy.drawImage(canvas, 0, 0);
            const pixels = new Uint32Array(copy.getImageData(0, 0, width, height).data.buffer);
            const [wanted] = new Uint32Array(new Uint8Array([...{colour:?}, 255]).buffer);
            let [left, right, top, bottom] = [Infinity, -1, Infinity, -1];
            for (let at = pixels.indexOf(wanted); at >= 0; at = pixels.indexOf(wanted, at + 1)) {{
              const [x, y] = [at % width, Math.floor(at / width)];
              [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x + 1), Math.min(top, y), y + 1];
            }}
            right < 0 ? null : [box.x + (left + right) / 2, box.y + (top + bottom) / 2, right - left, (left + right) / 2 / width - 0.5] }}"
    ));
    let [x, y, width, offset] = serde_json::from_value::<Option<[f64; 4]>>(found).unwrap()?;
    Some(Blot {
        middle: [x, y],
        width,
        offset,
    })
}

#[track_caller]
fn the_cart(browser: &mut Chromium) -> Blot {
    find(browser, 0, CART).expect("the cart must be in sight")
}

#[track_caller]
fn near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected} ± {tolerance}"
    );
}

fn press(browser: &mut Chromium, key: &str, times: usize) {
    for _ in 0..times {
        browser.call(
            "Input.dispatchKeyEvent",
            json!({ "type": "keyDown", "key": key }),
        );
    }
}

/// Moves the mouse there, and waits until the page has seen it.
fn mouse(browser: &mut Chromium, kind: &str, [x, y]: [f64; 2]) {
    let mut event = json!({ "type": kind, "x": x, "y": y });
    match kind {
        "mouseWheel" => (event["deltaX"], event["deltaY"]) = (json!(0), json!(-300)),
        "mouseMoved" => {}
        _ => (event["button"], event["clickCount"]) = (json!("left"), json!(1)),
    }
    browser.call("Input.dispatchMouseEvent", event);
    settle(browser);
}

/// Puts fingers down at the first points, moves them through the others, and lifts them.
fn touch(browser: &mut Chromium, moments: &[&[[f64; 2]]]) {
    for (index, fingers) in moments.iter().chain([&&[][..]]).enumerate() {
        let points: Vec<Value> = (0..)
            .zip(*fingers)
            .map(|(id, [x, y])| json!({ "id": id, "x": x, "y": y }))
            .collect();
        let kind = match (index, fingers.len()) {
            (0, _) => "touchStart",
            (_, 0) => "touchEnd",
            _ => "touchMove",
        };
        browser.call(
            "Input.dispatchTouchEvent",
            json!({ "type": kind, "touchPoints": points }),
        );
        settle(browser);
    }
}

fn settle(browser: &mut Chromium) {
    browser.eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
}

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
    assert_eq!(
        browser.eval("document.querySelector('.facts').hidden"),
        true
    );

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

    let before = the_cart(browser);
    let [x, y] = before.middle;
    touch(browser, &[&[[x, y - 15.0]]]);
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
        browser.click(".failure");
        assert_says(&text(browser, "output"), "step 30 ");

        let height = "document.querySelector('canvas').clientHeight";
        let before = browser.eval(height);
        browser.click(".enlarge");
        assert!(browser.eval(height).as_u64() > Some(700), "{width}");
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
    let publish = |version, error: Option<&str>| {
        let mut view = view(vec![("", cart(-6.0))]);
        (view.watched, view.error) = (Some(("a #1.js".into(), version)), error.map(Into::into));
        for (name, text) in [
            ("a.html", view.draw()),
            ("a #1.js", View::version_script(version)),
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
            std::thread::sleep(std::time::Duration::from_millis(50));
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
}
