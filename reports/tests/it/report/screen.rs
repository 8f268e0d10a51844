//! What a user sees of a player in the browser, and does to it.

use physlab_reports::replay::{Cast, JointState, Look, Outline, Part, Recorder};
use physlab_reports::{Case, View};
use serde_json::{Value, json};

use super::chromium::Chromium;
use super::replay_scenes::*;
use super::runs::*;

pub const DESKTOP: u32 = 1200;
pub const PHONE: u32 = 360;
/// The floor's 16 m, with a margin of 8% on each side.
pub const SPAN: f64 = 16.0 * 1.16;
pub const CART: [u8; 3] = [0x7a, 0x70, 0xb8];
pub const RED: [u8; 3] = [0xc4, 0x28, 0x3c];
pub const CONTACT: [u8; 3] = [0xe8, 0x73, 0x0c];
pub const CAST: [u8; 3] = [0x0b, 0x57, 0xb0];

/// A capsule of 2 by 1 m slides from x = 6 at `speed` for two seconds, and then sleeps. It touches
/// the floor, is roped to the world and casts a ray upwards. Only every tenth step has a frame.
pub fn cart(speed: f32) -> Case {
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
        recorder.contacts([[FLOOR, 0]]);
        let mut joint = JointState::default();
        (joint.name, joint.kind, joint.bodies) = ("tow", "Rope", [None, Some(0)]);
        joint.anchors = [[0.0, 3.0], [x, 1.1]];
        recorder.joints([joint]);
    }
    let mut case = case("slide", "soa", 1000.0);
    case.replay = Some(recorder.finish());
    case
}

pub fn view(cases: Vec<(&str, Case)>) -> View {
    let cases = cases
        .into_iter()
        .map(|(label, case)| (label.to_owned(), case));
    View {
        cases: cases.collect(),
        ..View::default()
    }
}

pub fn text(browser: &mut Chromium, selector: &str) -> String {
    let text = browser.eval(&format!("document.querySelector('{selector}').innerText"));
    text.as_str().unwrap().to_owned()
}

/// Where something of one colour is drawn, in pixels of the window.
#[derive(Clone, Copy, Debug)]
pub struct Blot {
    pub middle: [f64; 2],
    pub width: f64,
    /// From the middle of its canvas, as a share of the canvas's width.
    pub offset: f64,
}

pub fn find(browser: &mut Chromium, pane: usize, colour: [u8; 3]) -> Option<Blot> {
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
pub fn the_cart(browser: &mut Chromium) -> Blot {
    find(browser, 0, CART).expect("the cart must be in sight")
}

#[track_caller]
pub fn near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected} ± {tolerance}"
    );
}

/// With the codes that the browser needs to do what it does itself for a key.
pub fn press(browser: &mut Chromium, key: &str, times: usize) {
    let code = match key {
        "Tab" => 9,
        " " => 32,
        "ArrowRight" => 39,
        _ => 0,
    };
    for kind in ["keyDown", "keyUp"].repeat(times) {
        let event = json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code });
        browser.call("Input.dispatchKeyEvent", event);
    }
}

/// Moves the mouse there, and waits until the page has seen it.
pub fn mouse(browser: &mut Chromium, kind: &str, [x, y]: [f64; 2]) {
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
pub fn touch(browser: &mut Chromium, moments: &[&[[f64; 2]]]) {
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

pub fn settle(browser: &mut Chromium) {
    browser.eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))");
}

pub fn is_hidden(browser: &mut Chromium, selector: &str) -> bool {
    browser.eval(&format!("document.querySelector('{selector}').hidden")) == true
}

/// The left, top, right and bottom of an element, in pixels of the window.
pub fn edges(browser: &mut Chromium, selector: &str) -> [f64; 4] {
    let edges = browser.eval(&format!(
        "{{ const {{ left, top, right, bottom }} = document.querySelector('{selector}').getBoundingClientRect(); [left, top, right, bottom] }}"
    ));
    serde_json::from_value(edges).unwrap()
}
