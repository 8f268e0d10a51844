//! R.U.B.E. scenes move as they would in Box2D 2.

use std::f32::consts::PI;

use serde_json::{Value, json};

use crate::support::*;

/// A dynamic disc of radius 0.5 and density 1 at (x, y), with `more` added.
pub fn ball(name: &str, (x, y): (f32, f32), more: Value) -> Value {
    let disc = json!([{ "density": 1, "circle": { "center": 0, "radius": 0.5 } }]);
    let mut body = json!({ "name": name, "type": 2, "awake": true, "position": { "x": x, "y": y }, "fixture": disc,
                           "massData-mass": PI / 4.0, "massData-I": PI / 32.0 });
    (body.as_object_mut().unwrap()).extend(more.as_object().unwrap().clone());
    body
}

pub fn scene(bodies: &[Value], joints: &[Value]) -> String {
    json!({ "gravity": { "x": 0, "y": -10 }, "allowSleep": true, "body": bodies, "joint": joints })
        .to_string()
}

#[test]
fn mass_is_the_saved_one_or_a_kilogram() {
    let saved =
        json!({ "massData-mass": 3, "massData-center": { "x": 0, "y": 2 }, "massData-I": 17 });
    let off_centre = json!({ "fixture": [{ "density": 2, "circle": { "center": { "x": 1, "y": 0 }, "radius": 0.5 } },
                                        { "circle": { "center": 0, "radius": 1 } }],
                             "massData-mass": PI / 2.0, "massData-center": { "x": 1 }, "massData-I": PI * 9.0 / 16.0 });
    let unsaved = json!({ "massData-mass": null, "massData-I": 0 });
    let shapeless = json!({ "fixture": null, "massData-mass": null, "massData-I": 0 });
    let kinds = [saved, json!({}), off_centre, unsaved, shapeless];
    let bodies: Vec<Value> = (0..)
        .zip(kinds)
        .map(|(index, more)| ball("b", (10.0 * index as f32, 0.0), more))
        .collect();
    let level = imported(&scene(&bodies, &[]));
    let found = group(&resolve(&level.scenario, 0), "b", 0);
    // The saved inertia is about the origin: 17 − 3 × 2².
    let expected = [
        (3.0, 5.0, (0.0, 2.0)),
        (PI / 4.0, PI / 32.0, (10.0, 0.0)),
        (PI / 2.0, PI / 16.0, (21.0, 0.0)),
        (1.0, 0.0, (30.0, 0.0)),
        (1.0, 0.0, (40.0, 0.0)),
    ];
    assert_eq!(found.len(), expected.len());
    for (body, (mass, inertia, (x, y))) in found.iter().zip(expected) {
        near(body.mass, mass, 1e-4);
        near(body.inertia, inertia, 1e-4);
        near(body.center.x, x, 1e-4);
        near(body.center.y, y, 1e-4);
    }
    assert_eq!(
        level.scenario.matches("mass:").count(),
        3,
        "a mass that the shapes give is not written"
    );
    assert_eq!(
        losses(&level),
        ["dropped densities of bodies without `massData-mass`, which weigh 1 kg as in b2dJson: 1"]
    );
}

#[test]
fn filters_and_sleep_decide_who_lands() {
    let floor = json!({ "fixture": [{ "filter-categoryBits": 2, "filter-groupIndex": -1, "polygon": { "vertices": { "x": [-50, 50], "y": [0, 0] } } }] });
    let filtered = |key: &str, value: i32| json!({ "fixture": [{ "density": 1, key: value, "circle": { "radius": 0.5 } }] });
    let kinds = [
        filtered("filter-maskBits", -1),
        filtered("filter-maskBits", 65533),
        filtered("filter-groupIndex", -1),
        json!({ "awake": false }),
    ];
    let mut bodies: Vec<Value> = (0..)
        .zip(kinds)
        .map(|(index, more)| ball("b", (3.0 * index as f32, 1.0), more))
        .collect();
    bodies.push(floor);
    let found = group(
        &resolve(&imported(&scene(&bodies, &[])).scenario, 0),
        "b",
        60,
    );
    for (body, y) in found.iter().zip([0.5, -4.0, -4.0, 1.0]) {
        near(body.pose.position.y, y, 0.03);
    }
}

#[test]
fn each_fixture_of_a_body_keeps_its_own_collision_group() {
    let shelf = |x: i32, group: i32| json!({ "filter-groupIndex": group, "edge": { "vertex1": { "x": x - 3 }, "vertex2": { "x": x + 3 } } });
    let mut bodies = vec![json!({ "fixture": [shelf(0, -1), shelf(10, 0)] })];
    // A ball's place, group and mask, and whether it lands.
    let balls = [
        (-2.0, -1, 1, false),
        (0.0, -2, 1, true),
        (2.0, 0, 2, false),
        (10.0, -1, 1, true),
    ];
    for (x, group, mask, _) in balls {
        let disc = json!({ "density": 1, "filter-groupIndex": group, "filter-maskBits": mask, "circle": { "radius": 0.5 } });
        bodies.push(ball("b", (x, 1.0), json!({ "fixture": [disc] })));
    }
    let level = imported(&scene(&bodies, &[]));
    assert_eq!(losses(&level), [""; 0]);
    let found = group(&resolve(&level.scenario, 0), "b", 60);
    let landed: Vec<bool> = found
        .iter()
        .map(|body| body.pose.position.y > 0.0)
        .collect();
    assert_eq!(landed, balls.map(|ball| ball.3));
}
