//! Tiled's shapes land where the editor draws them.

use physlab_import::Options;

use crate::support::*;

const HORIZONTAL: u32 = 0x8000_0000;
const VERTICAL: u32 = 0x4000_0000;
const DIAGONAL: u32 = 0x2000_0000;

#[test]
fn a_rectangle_turns_clockwise_about_its_top_left_corner() {
    let bar = |rotation| {
        imported(&collision(&format!(
            r#"<object x="50" y="50" width="40" height="10" rotation="{rotation}"/>"#
        )))
    };
    assert_solid(
        &bar(0),
        &[(5.1, 4.9), (8.9, 4.1)],
        &[(5.1, 5.1), (9.1, 4.5), (7.0, 3.9)],
    );
    assert_solid(
        &bar(90),
        &[(4.9, 4.9), (4.1, 1.1)],
        &[(5.1, 3.0), (4.5, 0.9), (3.9, 3.0)],
    );
    // Its far end is centred 4 m along and 0.5 m across: at (5 + 3.21, 5 − 2.43).
    assert_solid(&bar(30), &[(8.1, 2.63)], &[(8.3, 2.52), (8.1, 7.0)]);
}

#[test]
fn a_tile_object_stands_on_its_bottom_left_corner_and_is_scaled_and_flipped() {
    let tile = |gid: u32, more: &str| {
        imported(&collision(&format!(
            r#"<object gid="{gid}" x="20" y="80" width="40" height="50" {more}/>"#
        )))
    };
    // The image covers x from 2 to 6 and y from 2 to 7.
    assert_solid(
        &tile(3, ""),
        &[(2.1, 2.1), (5.9, 6.9)],
        &[(2.1, 1.9), (6.1, 6.9)],
    );
    assert_solid(
        &tile(2, ""),
        &[(4.1, 6.1), (5.9, 6.9)],
        &[(3.9, 6.5), (5.0, 5.9)],
    );
    assert_solid(&tile(2 | HORIZONTAL, ""), &[(2.1, 6.9)], &[(4.1, 6.5)]);
    assert_solid(&tile(2 | VERTICAL, ""), &[(5.9, 2.1)], &[(5.9, 6.9)]);
    assert_solid(
        &tile(2, r#"rotation="90""#),
        &[(6.9, -1.9), (6.1, -0.1)],
        &[(6.5, 0.1), (5.9, -1.0)],
    );
    let centred = collision(r#"<object gid="1" x="20" y="80" width="40" height="50"/>"#);
    let centred = imported(&centred.replace(r#"name="t""#, r#"objectalignment="center""#));
    assert_solid(&centred, &[(0.1, -0.4), (3.9, 4.4)], &[(4.1, 3.0)]);
}

#[test]
fn a_tile_is_flipped_diagonally_first() {
    // Each of the eight ways, with the middle of the block in pixels from the tile's top left.
    let ways = [
        (0, (7.5, 1.0)),
        (HORIZONTAL, (2.5, 1.0)),
        (VERTICAL, (7.5, 9.0)),
        (HORIZONTAL | VERTICAL, (2.5, 9.0)),
        (DIAGONAL, (1.0, 7.5)),
        (DIAGONAL | HORIZONTAL, (9.0, 7.5)),
        (DIAGONAL | VERTICAL, (1.0, 2.5)),
        (DIAGONAL | HORIZONTAL | VERTICAL, (9.0, 2.5)),
    ];
    let metres = |(x, y): (f32, f32)| (x / 10.0, 10.0 - y / 10.0);
    for (flips, middle) in ways {
        let others: Vec<_> = ways
            .iter()
            .filter(|way| way.0 != flips)
            .map(|way| metres(way.1))
            .collect();
        assert_solid(
            &imported(&map(&tiles("ground", 1, &[2 | flips]))),
            &[metres(middle)],
            &others,
        );
    }
}

#[test]
fn round_and_concave_shapes_keep_their_outlines() {
    let level = imported(&collision(
        r#"<object x="0" y="0" width="20" height="20"><ellipse/></object>
           <object x="40" y="0" width="60" height="20"><ellipse/></object>
           <object x="0" y="30" width="40" height="10"><capsule/></object>
           <object x="0" y="60"><polygon points="0,0 10,0 10,20 20,20 20,0 30,0 30,30 0,30 0,0"/></object>"#,
    ));
    assert_solid(
        &level,
        &[(1.0, 9.95), (4.1, 9.0), (7.0, 8.05)],
        &[(0.1, 9.9), (4.5, 9.8)],
    );
    assert_solid(
        &level,
        &[(0.05, 6.5), (3.5, 6.95)],
        &[(0.05, 6.95), (4.05, 6.5)],
    );
    assert_solid(&level, &[(0.5, 3.5), (2.5, 3.5), (1.5, 1.5)], &[(1.5, 3.0)]);
    has(&level.scenario, "Circle(radius: 1)");
    assert_eq!(
        losses(&level),
        ["approximated ellipses, by polygons of 16 points: 1"]
    );
}

#[test]
fn detail_that_box2d_refuses_is_smoothed_and_a_fine_curve_keeps_its_shape() {
    let polygon = |points: &str| {
        imported(&collision(&format!(
            r#"<object x="50" y="50"><polygon points="{points}"/></object>"#
        )))
    };
    // At this scale, 0.04 pixels are 4 mm.
    let level = polygon("0,0 10,-0.04 20,0 20,10 20.03,10.03 0,10");
    has(
        &level.scenario,
        "Polygon([(0, 0), (2, 0), (2, -1), (0, -1)])",
    );
    assert_eq!(level.losses.len(), 2);

    let around = |radius: f32| {
        (0..1000)
            .map(move |point| (point as f32 * 0.006283).sin_cos())
            .map(move |(y, x)| (radius * x, radius * y))
    };
    let points: Vec<String> = around(40.0).map(|(x, y)| format!("{x},{y}")).collect();
    let ring = |radius| -> Vec<_> {
        around(radius)
            .step_by(7)
            .map(|(x, y)| (5.0 + x, 5.0 + y))
            .collect()
    };
    assert_solid(&polygon(&points.join(" ")), &ring(3.99), &ring(4.01));
}

#[test]
fn a_polyline_is_a_floor_whichever_way_it_is_drawn() {
    for points in ["-50,0 0,0 50,0", "50,0 0,0 -50,0", "50,0 -50,0"] {
        let level = imported(&collision(&format!(
            r#"<object x="50" y="80"><polyline points="{points}"/></object>
               <object name="ball" x="30" y="50" width="10" height="10"><ellipse/>
                 <properties><property name="bodyType" value="dynamic"/></properties></object>"#
        )));
        let ball = group(&resolve(&level.scenario, 0), "ball", 90)[0];
        near(ball.pose.position.y, 2.5, 0.02);
    }
}

#[test]
fn what_cannot_be_a_shape_is_counted() {
    let level = imported(&collision(
        r#"<object x="0" y="0"><polygon points="0,0 20,20 20,0 0,20"/></object>
           <object x="5" y="5"><point/></object><object x="6" y="5"><point/></object>
           <object x="5" y="5"/><object x="5" y="5" width="9" height="9"><text>hi</text></object>
           <object gid="9" x="5" y="5"/><object x="0" y="90" width="50"/>"#,
    ));
    let expected = [
        "dropped points: 2",
        "dropped shapes of no size: 1",
        "dropped texts: 1",
        "dropped tiles that their tileset does not have: 1",
        "approximated polygons that cross themselves, by their edges: 1",
    ];
    assert_eq!(losses(&level), expected);
    assert_solid(&level, &[(0.5, 9.5), (4.0, 1.0)], &[(4.0, 1.1)]);
}

#[test]
fn neighbouring_tiles_become_one_box_at_any_scale() {
    let text = map(&tiles("ground", 3, &[1, 1, 0, 1, 1, 0, 1, 1, 1]));
    for scale in [10.0, 30.0, 7.0] {
        let mut options = Options::default();
        options.pixels_per_metre = Some(scale.into());
        let level = import_files(&[("level.tmx", text.as_bytes())], &options).unwrap();
        has(&level.summary[0], "7 tiles as 2 bodies");
        let at = |x: f32, y: f32| (x / scale, (100.0 - y) / scale);
        assert_solid(
            &level,
            &[at(1.0, 1.0), at(19.0, 19.0), at(29.0, 29.0)],
            &[at(21.0, 19.0), at(5.0, 31.0)],
        );
    }
}

#[test]
fn an_infinite_map_keeps_its_origin_and_groups_add_their_offsets() {
    let layer = r#"<group name="g" offsetx="100"><layer name="ground" width="1" height="1" offsety="-5"><data encoding="csv">
        <chunk x="-20" y="-3" width="2" height="1">1,0</chunk><chunk x="15" y="0" width="2" height="1">1,1</chunk></data></layer></group>"#;
    let level = imported(&map(layer).replace("<map ", r#"<map infinite="1" "#));
    assert_solid(
        &level,
        &[(-9.5, 3.4), (25.1, 0.4), (26.9, -0.4)],
        &[(-8.5, 3.0), (26.0, -0.6)],
    );
    has(&level.summary[0], "3 tiles as 2 bodies");
}

#[test]
fn compressed_layers_read_as_plain_ones() {
    use base64::Engine;
    use std::io::Read;
    let bytes = [1u32, 0, 2 | HORIZONTAL, 1].map(u32::to_le_bytes).concat();
    let level = flate2::Compression::default();
    let encoders: [(&str, Box<dyn Read>); 3] = [
        ("", Box::new(&bytes[..])),
        (
            r#"compression="zlib""#,
            Box::new(flate2::read::ZlibEncoder::new(&bytes[..], level)),
        ),
        (
            r#"compression="gzip""#,
            Box::new(flate2::read::GzEncoder::new(&bytes[..], level)),
        ),
    ];
    let plain = imported(&map(&tiles("ground", 2, &[1, 0, 2 | HORIZONTAL, 1])));
    for (compression, mut encoder) in encoders {
        let mut packed = Vec::new();
        encoder.read_to_end(&mut packed).unwrap();
        let data = base64::prelude::BASE64_STANDARD.encode(packed);
        let layer = format!(
            "<layer name='ground' width='2' height='2'><data encoding='base64' {compression}>\n {data}\n</data></layer>"
        );
        assert_eq!(imported(&map(&layer)).scenario, plain.scenario);
    }
}

#[test]
fn other_grids_are_taken_as_they_are_drawn() {
    let on = |grid: &str, layer: &str| {
        let size =
            r#"orientation="orthogonal" width="10" height="10" tilewidth="10" tileheight="10""#;
        imported(&map(layer).replacen(
            size,
            &format!(r#"{grid} width="2" height="2" tilewidth="20""#),
            1,
        ))
    };
    // A picture of 40 by 20 pixels, or 2 by 1 m. The second cell is its right-hand diamond.
    let isometric = r#"orientation="isometric" tileheight="10""#;
    let square =
        r#"<objectgroup name="solid"><object x="10" y="0" width="10" height="10"/></objectgroup>"#;
    for layer in [&tiles("solid", 2, &[0, 3]), square] {
        assert_solid(
            &on(isometric, layer),
            &[(1.05, 0.5), (1.95, 0.5), (1.5, 0.72)],
            &[(1.1, 0.7), (0.5, 0.5)],
        );
    }
    // Rows 15 pixels apart, in a picture 35 high. The second is half a cell to the right.
    let hexagonal = r#"orientation="hexagonal" tileheight="20" hexsidelength="10" staggeraxis="y" staggerindex="odd""#;
    let level = on(hexagonal, &tiles("solid", 1, &[0, 3]));
    assert_solid(
        &level,
        &[(1.0, 0.05), (1.0, 0.95), (0.55, 0.3), (1.45, 0.7)],
        &[(0.55, 0.1), (0.45, 0.5)],
    );
}
