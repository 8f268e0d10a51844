//! What the viewer shows of contacts, of engines that part and of time, and how it is reached.

use physlab_reports::Run;
use physlab_reports::replay::{BodyState, Cast, JointState, Look, Outline, Part, Recorder, Role};
use serde_json::{Value, json};

use super::chromium::Chromium;
use super::replay_scenes::*;
use super::runs::*;
use super::screen::*;
use crate::fixture::fixture;
use crate::samples::assert_says;

/// These share a browser, since starting one takes longer than any of them.
#[test]
fn the_viewer_shows_what_happened_and_can_be_worked_by_any_hand() {
    let browser = &mut Chromium::start();
    for part in [
        contacts_are_where_the_drawn_shapes_touch,
        sensors_and_sleepers_are_among_what_a_body_touches,
        stored_replays_open,
        a_body_is_followed_through_its_changes,
        the_slider_marks_where_engines_part,
        panes_of_different_rates_show_the_same_time,
        the_keys_alone_do_everything,
        a_phone_keeps_play_and_the_followed_body_in_reach,
    ] {
        part(browser);
        assert_eq!(browser.complaints(), Vec::<Value>::new());
    }
}

fn contacts_are_where_the_drawn_shapes_touch(browser: &mut Chromium) {
    // A ball touches the floor in the picture of step 2 alone, at x = 2. As engines do, this one
    // lists the pair a step later, when the ball has left. A filter lets the ghost into the floor.
    let looks = [("ball", Outline::Circle(0.5)), ("ghost", square(1.0))];
    let bodies = |step| {
        let height = 0.5 + 0.5 * (step as f32 - 2.0).abs();
        [ball(0, step as f32, height), ball(1, -5.0, 0.2)]
    };
    let contacts = |step| Vec::from_iter((step == 3).then_some([0, FLOOR]));
    let case = scene(0..=4, 60.0, looks, bodies, contacts);
    browser.open(&view(vec![("", case)]).draw(), DESKTOP);
    browser.click(".contacts");
    for step in 0..=4 {
        let (dot, ball) = (find(browser, 0, CONTACT), the_cart(browser));
        assert_eq!(dot.is_some(), step == 2, "step {step}");
        if let Some(dot) = dot {
            near(dot.offset * SPAN, 2.0, 0.03);
            near(dot.middle[1], ball.middle[1] + ball.width / 2.0, 4.0);
            assert!(dot.width < 6.0, "{dot:?}");
        }
        browser.click(".on");
    }
    browser.click(".back");
    assert_says(&text(browser, "output"), "step 3 ");
}

fn sensors_and_sleepers_are_among_what_a_body_touches(browser: &mut Chromium) {
    let looks = [
        ("low", square(1.0)),
        ("high", square(1.0)),
        ("coin", Outline::Circle(0.2)),
        ("beside", square(1.0)),
    ];
    let bodies = |_| {
        let places = [(0.0, 0.5), (0.25, 1.5), (-0.5, 0.5), (1.05, 0.5)];
        let mut bodies = [0, 1, 2, 3].map(|id| BodyState {
            awake: false,
            ..ball(id, places[id as usize].0, places[id as usize].1)
        });
        bodies[2].role = Role::Sensor;
        bodies
    };
    let case = scene(0..=1, 60.0, looks, bodies, |_| Vec::new());
    browser.open(&view(vec![("", case)]).draw(), DESKTOP);
    press(browser, "n", 1);
    let facts = text(browser, ".facts");
    assert_says(&facts, "low[0] asleep");
    assert_says(&facts, "touches floor[0], high[0]\noverlaps coin[0]");
    browser.click(".contacts");
    // From the left corner of `low` to the right one of `beside`.
    let dots = find(browser, 0, CONTACT).unwrap();
    near(dots.offset * SPAN, (-0.5 + 1.55) / 2.0, 0.03);
}

fn a_body_is_followed_through_its_changes(browser: &mut Chromium) {
    const BROKEN: [u8; 3] = [0x8a, 0x3f, 0xfc];
    // A ball of 1 m hangs from a joint, which breaks as it grows to 2 m and runs. Then it is disabled.
    let mut recorder = Recorder::new(2, 60.0);
    for (step, role) in (0..).zip([Role::Dynamic, Role::Dynamic, Role::Disabled]) {
        let form = u64::from(step > 0);
        let part = Part {
            points: vec![[0.0; 2]],
            radius: 0.5 + 0.5 * form as f32,
            speed: 3.0 * form as f32,
            ..Part::default()
        };
        let look = |id| match id {
            FLOOR => floor().1,
            _ => Look {
                name: "ball".into(),
                outline: Outline::Parts(vec![part.clone()]),
            },
        };
        recorder.casts(
            [Cast {
                from: [5.0, 0.2],
                to: [5.0, 0.0],
                hit: true,
                normal: [1.0, 0.0],
                ..Cast::default()
            }]
            .into_iter(),
        );
        recorder.frame(
            step,
            [
                BodyState {
                    role,
                    form,
                    ..ball(0, 0.0, 1.0)
                },
                floor().0,
            ],
            look,
        );
        recorder.joints([JointState {
            name: "pin",
            kind: "Revolute",
            bodies: [None, Some(0)],
            anchors: [[-3.0, 1.0]; 2],
            broken: step > 0,
            member: 0,
        }]);
    }
    let mut case = case("grow", "soa", 1000.0);
    case.replay = Some(recorder.finish());
    browser.open(&view(vec![("", case)]).draw(), DESKTOP);
    press(browser, "n", 1);
    let small = the_cart(browser).width;
    assert!(find(browser, 0, BROKEN).is_none());
    near(find(browser, 0, CAST).unwrap().width, 19.0, 3.0);
    browser.click(".on");
    near(the_cart(browser).width / small, 2.0, 0.15);
    near(find(browser, 0, BROKEN).unwrap().offset * SPAN, -3.0, 0.05);
    assert_says(&text(browser, ".facts"), "surface 3.00 m/s\nbroken pin[0]");
    browser.click(".on");
    assert!(find(browser, 0, CART).is_none());
    assert_says(&text(browser, ".facts"), "ball[0] disabled");
}

fn stored_replays_open(browser: &mut Chromium) {
    for (folder, has_contacts) in [("run-format-1", false), ("run-5bc2be0", true)] {
        let mut cases = Run::read(&fixture(folder)).unwrap().cases;
        cases.retain(|case| case.replay.is_some());
        browser.open(&view(vec![("", cases.remove(0))]).draw(), DESKTOP);
        for key in ["End", "n"] {
            press(browser, key, 1);
        }
        assert_says(&text(browser, ".facts"), "position (");
        if has_contacts {
            browser.click(".contacts");
        }
        assert_eq!(find(browser, 0, CONTACT).is_some(), has_contacts);
    }
}

fn the_slider_marks_where_engines_part(browser: &mut Chromium) {
    let cases = vec![
        ("ours", rising("ours", 0.0, 1)),
        (MARKUP, rising("theirs", 0.03, 1)),
    ];
    browser.open(&view(cases).draw(), DESKTOP);
    assert_says(
        &text(browser, ".parting"),
        "part at step 24: b[0] is 121 mm apart",
    );
    // A click on the slider under the mark leads to the same step as the button.
    let ([left, _, right, _], slider) = (edges(browser, ".tick"), edges(browser, "input"));
    let share = ((left + right) / 2.0 - slider[0]) / (slider[2] - slider[0]);
    browser.drag("input", share, 0.0);
    assert_says(&text(browser, "output"), "step 24 ");
    press(browser, "Home", 1);
    browser.click(".parting");
    assert_says(&text(browser, "output"), "step 24 ");
    assert_says(
        &text(browser, ".pane:first-child .facts"),
        "b[0] dynamic\nposition (3.00, 0.50)",
    );
    assert_says(
        &text(browser, ".pane:last-child .facts"),
        "b[0] dynamic\nposition (3.00, 0.62)",
    );
}

fn panes_of_different_rates_show_the_same_time(browser: &mut Chromium) {
    // At 3 m/s for two seconds, with a frame each second.
    let rolling = |hz: u32| {
        let bodies = |step| [ball(0, 3.0 * step as f32 / hz as f32, 0.5)];
        let steps = (0..=2).map(move |second| u64::from(second * hz));
        scene(
            steps,
            hz as f32,
            [("ball", Outline::Circle(0.5))],
            bodies,
            |_| Vec::new(),
        )
    };
    browser.open(
        &view(vec![("30", rolling(30)), ("120", rolling(120))]).draw(),
        DESKTOP,
    );
    press(browser, ".", 1);
    assert_says(&text(browser, "output"), "step 30 / 120 · 1.00 s");
    for pane in [0, 1] {
        near(find(browser, pane, CART).unwrap().offset * SPAN, 3.0, 0.1);
    }

    // Pause stays between the frames.
    let steps = browser.eval(
        "new Promise(done => {
           const output = document.querySelector('output'), play = document.querySelector('.play');
           const step = () => +output.value.split(' ')[1];
           const look = () => {
             const before = step();
             if (before <= 32) return requestAnimationFrame(look);
             play.click();
             done([before, step()]);
           };
           play.click();
           look();
         })",
    );
    let [before, after]: [u64; 2] = serde_json::from_value(steps).unwrap();
    assert!((before..=before + 1).contains(&after), "{before} {after}");
}

fn the_keys_alone_do_everything(browser: &mut Chromium) {
    browser.open(&view(vec![("", cart(-6.0))]).draw(), DESKTOP);
    // The middle of the picture is empty, so zooming holds on to the cart.
    let before = the_cart(browser);
    press(browser, "+", 2);
    near(the_cart(browser).middle[0], before.middle[0], 2.0);
    near(the_cart(browser).width, 2.0 * before.width, 6.0);
    press(browser, "0", 1);
    for (key, name) in [("n", "cart[7]"), ("n", "floor[0]"), ("p", "cart[7]")] {
        press(browser, key, 1);
        assert_says(text(browser, ".facts").lines().next().unwrap(), name);
    }
    // The facts keep to the other half.
    assert!(edges(browser, ".facts")[2] < f64::from(DESKTOP) / 2.0);
    press(browser, "l", 1);
    near(the_cart(browser).offset, 0.0, 0.005);

    browser.drag("input", 0.5, 0.0);
    press(browser, ".", 1);
    press(browser, "ArrowRight", 1);
    assert_says(&text(browser, "output"), "step 80 ");
    browser.click(".casts");
    press(browser, "Home", 1);
    press(browser, " ", 1);
    let casts = "document.querySelector('.casts').ariaPressed";
    assert_eq!(browser.eval(casts), "false");
    assert!(text(browser, ".play") == "Pause" || text(browser, "output").starts_with("step 120"));
    press(browser, "End", 1);
    // A button that was reached by Tab is pressed by Space.
    browser.eval("document.querySelector('.joints').focus()");
    press(browser, "Tab", 1);
    press(browser, " ", 1);
    assert_eq!(
        (browser.eval(casts), text(browser, ".play")),
        (json!("true"), "Play".into())
    );
}

fn a_phone_keeps_play_and_the_followed_body_in_reach(browser: &mut Chromium) {
    let touch_screen = json!({ "enabled": true, "maxTouchPoints": 2 });
    browser.call("Emulation.setTouchEmulationEnabled", touch_screen);
    let cases = ["a", "b", "c", "d", "e", "f"].map(|label| (label, cart(-6.0)));
    browser.open(&view(cases.into()).draw(), PHONE);
    let phone = json!({ "width": PHONE, "height": 640, "deviceScaleFactor": 1, "mobile": true });
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    settle(browser);
    assert!(edges(browser, ".pane:last-child canvas")[3] <= edges(browser, ".play")[1]);
    assert!(edges(browser, ".play")[3] <= 640.0);

    browser.click(".follow");
    browser.eval("scrollTo(0, 0)");
    settle(browser);
    assert!(edges(browser, ".play")[3] <= 640.0);
    assert!(edges(browser, ".facts")[1] >= edges(browser, "canvas")[3]);
    let before = the_cart(browser);
    let [x, y] = before.middle;
    touch(
        browser,
        &[
            &[[x - 20.0, y], [x + 20.0, y]],
            &[[x - 25.0, y + 9.0], [x + 55.0, y + 9.0]],
        ],
    );
    press(browser, ".", 3);
    assert!(the_cart(browser).width > 1.5 * before.width);
    near(the_cart(browser).offset, 0.0, 0.02);
}
