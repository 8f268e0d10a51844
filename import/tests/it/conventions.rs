//! The names and marks that games have for what is solid.

use crate::support::*;

/// A row of one tile for each of the properties, from the top left corner.
fn row(layer: &str, properties: &[(&str, &str)]) -> physlab_import::Imported {
    let tile = |(id, (name, value)): (usize, &(&str, &str))| {
        format!(
            r#"<tile id="{id}"><properties><property name="{name}" value="{value}"/></properties></tile>"#
        )
    };
    let kinds: String = properties.iter().enumerate().map(tile).collect();
    let gids = Vec::from_iter((10..).take(properties.len()));
    let layer = tiles(layer, gids.len(), &gids);
    imported(&map(&format!(
        r#"<tileset firstgid="10" tilewidth="10" tileheight="10">{kinds}</tileset>{layer}"#
    )))
}

#[test]
fn a_platform_tile_beside_solid_ones_in_a_collision_layer_is_one_way() {
    let kinds = [("type", "solid"), ("type", "platform")];
    let level = row("collision", &kinds);
    assert_solid(&level, &[(0.5, 9.5)], &[(1.5, 9.5)]);
    has(&level.scenario, "Chain");
    has(&losses(&level).join("\n"), "by one-way ones");

    assert_solid(&row("walls", &kinds), &[(1.5, 9.5)], &[]);
    assert_solid(&row("collision", &kinds[1..]), &[(0.5, 9.5)], &[]);
    let told_apart = [kinds[0], kinds[1], ("type", "one_way")];
    assert_solid(&row("collision", &told_apart), &[(1.5, 9.5)], &[(2.5, 9.5)]);
}

#[test]
fn a_platform_object_beside_one_of_the_class_solid_is_one_way() {
    let level = imported(&collision(
        r#"<object type="Solid" x="0" y="90" width="10" height="10"/>
        <object type="Platform" x="20" y="90" width="10" height="10"/>"#,
    ));
    assert_solid(&level, &[(0.5, 0.5)], &[(2.5, 0.5)]);
    has(&level.scenario, "Chain");
}

#[test]
fn slopes_and_spikes_that_a_property_names_are_warned_of() {
    let kinds = ["solid", "lslope", "slope", "spikes"].map(|kind| ("type", kind));
    let level = row("collision", &kinds);
    assert_solid(&level, &[(1.5, 9.5), (2.5, 9.5)], &[(3.5, 9.5)]);
    has(&losses(&level).join("\n"), "no shape, by whole cells: 2");
    assert_solid(
        &row("walls", &[("a", "b"), kinds[3]]),
        &[(0.5, 9.5)],
        &[(1.5, 9.5)],
    );
}

#[test]
fn what_cannot_be_walked_or_passed_is_solid() {
    let marks = [
        ("walkable", "false"),
        ("isPassable", "false"),
        ("canCollide", "true"),
        ("walkable", "true"),
        ("passable", "true"),
    ];
    let solid = [(0.5, 9.5), (1.5, 9.5), (2.5, 9.5)];
    assert_solid(&row("world", &marks), &solid, &[(3.5, 9.5), (4.5, 9.5)]);
}

#[test]
fn a_storey_or_a_side_does_not_hide_that_a_layer_holds_walls() {
    let layers = [
        tiles("Walls", 1, &[3]),
        tiles("Walls level 2", 2, &[0, 3]),
        tiles("wall_left", 3, &[0, 0, 3]),
    ];
    let solid = [(0.5, 9.5), (1.5, 9.5), (2.5, 9.5)];
    assert_solid(&imported(&map(&layers.concat())), &solid, &[]);
}

#[test]
fn a_layer_that_is_named_as_moving_and_stands_still_is_warned_of() {
    let told = |layer, property| losses(&row(layer, &[property])).join("\n");
    has(&told("Dynamic Items", ("solid", "true")), "named as moving");
    assert_eq!(told("Dynamic Items", ("bodyType", "dynamic")), "");
    assert_eq!(told("Items", ("solid", "true")), "");
}

#[test]
fn the_values_that_an_int_grid_gives_are_named() {
    has(&imported(TOWER).summary.join("\n"), "with the values \"");
}
