//! A one-way platform lets a body up through it, and then holds it.

use crate::support::*;

/// A ball of radius 0.25 that gravity pulls up, or down, from the pixel (50, y).
fn ball(name: &str, y: u32, gravity: i32) -> String {
    format!(
        r#"<object name="{name}" x="47.5" y="{y}" width="5" height="5"><ellipse/><properties>
           <property name="bodyType" value="dynamic"/><property name="groupIndex" value="-1"/>
           <property name="gravityScale" value="{gravity}"/></properties></object>"#
    )
}

#[track_caller]
fn assert_one_way_at_half_height(layers: &str) -> String {
    let balls = format!(
        "<objectgroup>{}{}</objectgroup>",
        ball("falls", 30, 1),
        ball("rises", 80, -1)
    );
    let text = map(&(layers.to_owned() + &balls))
        .replace(r#"<tile id="0">"#, r#"<tile id="0" type="JumpThru">"#);
    let level = imported(&text);
    let scenario = resolve(&level.scenario, 0);
    near(group(&scenario, "falls", 90)[0].pose.position.y, 5.25, 0.02);
    assert!(group(&scenario, "rises", 90)[0].pose.position.y > 10.0);
    level.scenario
}

#[test]
fn however_it_is_marked_or_drawn() {
    let flag = |name: &str, value: &str| {
        format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
    };
    let bar = r#"x="20" y="50" width="60" height="10""#;
    for (layer, object) in [
        ("things", format!(r#"{bar} type="OneWayPlatform">"#)),
        ("Collision", format!(r#"{bar} name="one way">"#)),
        (
            "Collision",
            format!("{bar}>{}", flag("can_jump_through", "true")),
        ),
        ("things", format!("{bar}>{}", flag("type", "semi-solid"))),
        ("One-way platforms", format!("{bar}>")),
        (
            "oneway",
            r#"x="80" y="60" width="60" height="10" rotation="180">"#.into(),
        ),
        (
            "oneway",
            r#"x="50" y="50"><polyline points="30,0 10,0 -30,0"/>"#.into(),
        ),
        (
            "oneway",
            r#"x="50" y="50"><polygon points="30,0 -30,0 0,10"/>"#.into(),
        ),
        (
            "oneway",
            r#"x="50" y="50"><polygon points="-30,0 30,0 0,10"/>"#.into(),
        ),
    ] {
        assert_one_way_at_half_height(&format!(
            r#"<objectgroup name="{layer}"><object {object}</object></objectgroup>"#
        ));
    }
    let solid = imported(&collision(&format!(
        "<object {bar}>{}</object>",
        flag("oneWay", "false")
    )));
    assert_solid(&solid, &[(5.0, 4.5)], &[]);
}

#[test]
fn a_row_of_tiles_is_one_line() {
    for (name, gid) in [("level", 1), ("Jump through", 3)] {
        let gids = [vec![0; 50], vec![gid; 10]].concat();
        let scenario = assert_one_way_at_half_height(&tiles(name, 10, &gids));
        has(&scenario, "Chain(points: [(0, 0), (10, 0)])");
    }
}

#[test]
fn a_dynamic_one_stays_solid_and_is_counted() {
    let level = imported(&collision(&ball("oneway", 0, 1)));
    assert_eq!(
        losses(&level),
        ["approximated one-way platforms that are dynamic, by solid ones: 1"]
    );
}

#[test]
fn a_collision_shape_that_is_singled_out_as_a_platform_is_one_way() {
    let platform = r#"<object type="platform" x="20" y="50" width="60" height="10"/>"#;
    let wall = r#"<object width="10" height="100"/>"#;
    assert_one_way_at_half_height(&format!(
        r#"<objectgroup name="collision">{platform}{wall}</objectgroup>"#
    ));
    assert_solid(&imported(&collision(platform)), &[(5.0, 4.5)], &[]);
}
