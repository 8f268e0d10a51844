//! R.U.B.E.'s joints hold what they would in Box2D 2.

use std::f32::consts::PI;

use physlab_scenarios::Motion;
use serde_json::{Value, json};

use crate::rube::{ball, scene};
use crate::support::*;

/// A damped ball at `place` after five seconds, joined to a static body at the origin that has no fixture.
fn hung(place: (f32, f32), angle: f32, mut joint: Value) -> Motion {
    (joint["bodyA"], joint["bodyB"]) = (json!(0), json!(1));
    let more =
        json!({ "angle": angle, "linearDamping": 3, "angularDamping": 3, "allowSleep": false });
    let text = scene(&[json!({ "type": 0 }), ball("ball", place, more)], &[joint]);
    group(&resolve(&imported(&text).scenario, 0), "ball", 300)[0]
}

#[test]
fn the_cart_drives_at_the_speed_of_its_motor() {
    let level = imported(CART);
    assert_eq!(
        level.summary[0],
        "took 4 bodies with 5 shapes, and 2 joints"
    );
    assert_eq!(losses(&level), ["dropped images: 1"]);
    has(&level.scenario, "// \"lamp\"");
    let chassis = group(&resolve(&level.scenario, 0), "chassis", 180)[0];
    near(chassis.velocity.x, 5.0 * 0.4, 0.02);
}

#[test]
fn a_hinge_s_limits_count_from_its_reference_angle() {
    // A pendulum that points right, with the joint's angle at −0.2, may fall 0.3 rad more.
    for (reference, low, high) in [(0.2, -0.5, 1.0), (-3.8, 3.5, 4.0)] {
        let joint = json!({ "type": "revolute", "anchorB": { "x": -2, "y": 0 }, "refAngle": reference, "enableLimit": true, "lowerLimit": low, "upperLimit": high });
        near(
            hung((2.0, 0.0), 0.0, joint).pose.rotation.angle(),
            -0.3,
            0.02,
        );
    }
}

#[test]
fn a_slider_s_travel_counts_from_its_anchors() {
    let joint = json!({ "type": "prismatic", "localAxis1": { "x": 0, "y": 2 }, "enableLimit": true, "lowerLimit": -1, "upperLimit": 5 });
    near(hung((0.0, 3.0), 0.0, joint).pose.position.y, -1.0, 0.02);
    // A spring of 1 Hz sags by g / ω² from where its anchors meet.
    let wheel = json!({ "type": "wheel", "localAxisA": { "x": 0, "y": 1 }, "springFrequency": 1, "springDampingRatio": 1 });
    near(
        hung((0.0, 3.0), 0.0, wheel).pose.position.y,
        -10.0 / (4.0 * PI * PI),
        0.02,
    );
}

#[test]
fn rods_ropes_and_welds_hold_their_anchors() {
    let below = |joint| hung((0.0, -1.0), PI / 2.0, joint).pose.position;
    near(
        below(json!({ "type": "distance", "length": 2 })).y,
        -2.0,
        0.02,
    );
    near(
        below(json!({ "type": "rope", "maxLength": 3 })).y,
        -3.0,
        0.02,
    );
    // The ball's x points up, so its anchor is 0.5 m above its middle, and is pulled to the other.
    let weld = json!({ "type": "weld", "anchorA": { "x": 0.25, "y": 0 }, "anchorB": { "x": 0.5, "y": 0 }, "refAngle": PI / 2.0 });
    let position = below(weld);
    near(position.x, 0.25, 0.02);
    near(position.y, -0.5, 0.02);
}

#[test]
fn what_a_scenario_lacks_is_counted_and_the_rest_still_joins_the_right_bodies() {
    let bodies = [
        ball("b", (0.0, 0.0), json!({ "active": false })),
        ball("b", (5.0, 0.0), json!({})),
        json!({ "name": "b" }),
        ball("b", (9.0, 0.0), json!({})),
    ];
    let joint = |kind: &str, a: usize| json!({ "name": "b", "type": kind, "bodyA": a, "bodyB": 2, "anchorB": { "x": 5, "y": 0 } });
    let level = imported(&scene(
        &bodies,
        &[
            joint("weld", 0),
            joint("motor", 3),
            joint("motor", 3),
            joint("revolute", 1),
        ],
    ));
    let expected = [r#"dropped joints of the type "motor", which scenarios lack: 2"#];
    assert_eq!(losses(&level), expected);
    // As if it were included after another body of the same name.
    let other = r#"bodies: [Body(name: "b", shape: Circle(radius: 1), position: (-9, 0)),"#;
    let found = group(
        &resolve(&level.scenario.replace("bodies: [", other), 0),
        "b",
        60,
    );
    // The second is inactive, and so stays in the air.
    assert_eq!(found.len(), 5);
    for (body, y) in found.iter().zip([-5.0, 0.0, 0.0, 0.0, -5.0]) {
        near(body.pose.position.y, y, 0.03);
    }
}
