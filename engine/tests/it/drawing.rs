//! Drawing shows what lies in its box, where it is.

use physlab_engine::{
    BodyKind, Drawn, Geometry, JointDef, JointKind, Pose, Settings, Shape, Vec2, World,
};

use crate::support::distance::Placed;
use crate::support::playground::{Playground, assorted, compose};
use crate::support::scene::*;

#[test]
fn the_shapes_drawn_are_those_in_the_box_or_near_it() {
    for (seed, (platform, broadphase)) in assorted().enumerate() {
        let settings = settings(|settings| settings.broadphase = broadphase);
        let (mut playground, mut seen) = (Playground::new(settings, platform, seed as u64, 40), 0);
        for _ in 0..10 {
            playground.edit();
            run(&mut playground.world, 1);
            let (low, alpha) = (
                playground.pose().position - Vec2::new(2.0, 2.0),
                playground.random.between(0.0, 1.0),
            );
            let (world, high) = (&playground.world, low + Vec2::new(4.0, 3.0));
            let view = Pose {
                position: (low + high) * 0.5,
                ..Pose::default()
            };
            let view = Placed::new(&Shape::rectangle(4.0, 3.0).unwrap(), view);
            let (mut expected, mut drawn) = (Vec::new(), Vec::new());
            for (&body, pieces) in playground
                .pieces
                .iter()
                .filter(|it| state(world, *it.0).enabled)
            {
                for (index, piece) in pieces.iter().enumerate() {
                    let pose = compose(world.interpolated_pose(body, alpha).unwrap(), piece.pose);
                    let (min, max) = piece.shape.bounds(pose.rotation);
                    let (before, after) = (high - pose.position - min, pose.position + max - low);
                    if [before.x, before.y, after.x, after.y]
                        .iter()
                        .all(|&it| it >= 0.0)
                    {
                        let first = piece.shape.vertices().first().copied().unwrap_or_default();
                        let is_in = Placed::new(&piece.shape, pose).distance(&view) < 0.0;
                        expected.push((
                            (body, index, piece.sensor, piece.one_sided),
                            pose.apply(first),
                            is_in,
                        ));
                    }
                }
            }
            world.draw(high, low, alpha, |it| {
                if let Drawn::Shape {
                    body,
                    piece,
                    geometry,
                    pose,
                    sensor,
                    one_sided,
                    ..
                } = it
                {
                    let first = match geometry {
                        Geometry::Circle { .. } => pose.position,
                        Geometry::Segment { from, .. } | Geometry::Capsule { from, .. } => from,
                        Geometry::Polygon { vertices }
                        | Geometry::RoundedPolygon { vertices, .. } => vertices[0],
                    };
                    drawn.push(((body, piece, sensor, one_sided), first));
                }
            });
            drawn.sort_by_key(|it| it.0);
            expected.retain(|it| it.2 || drawn.iter().any(|drawn| drawn.0 == it.0));
            assert_eq!(drawn.len(), expected.len());
            for (drawn, expected) in drawn.iter().zip(&expected) {
                assert!(drawn.0 == expected.0 && (drawn.1 - expected.1).length() < 1e-4);
            }
            seen += drawn.len();
        }
        assert!(seen > 10);
    }
}

#[test]
fn joints_contacts_and_bodies_that_meet_nothing_are_drawn() {
    let mut world = World::new(Settings::default()).unwrap();
    let mut ghost = of_kind(BodyKind::Static, block(0.0, 3.0));
    ghost.filter.mask = 0;
    let [.., bob] = [floor(40.0), ghost, block(0.0, 0.5), ball(10.0, 5.0)]
        .map(|def| world.insert(&def).unwrap());
    let mut rod = JointDef::new(JointKind::Distance { length: 2.0 });
    rod.anchor_a = Vec2::new(10.0, 7.0);
    world.insert_joint(None, bob, &rod).unwrap();
    run(&mut world, 60);
    let count = |from, to| {
        let mut counts = [0; 3];
        world.draw(from, to, 1.0, |drawn| match drawn {
            Drawn::Shape { .. } => counts[0] += 1,
            Drawn::Joint { anchors, .. } => {
                assert!(anchors[0] == rod.anchor_a && (anchors[1].y - 5.0).abs() < 0.01);
                counts[1] += 1;
            }
            Drawn::Contact { point, normal, .. } => {
                assert!((point.x.abs() - 0.5).abs() < 0.01 && normal.y > 0.99);
                counts[2] += 1;
            }
        });
        counts
    };
    let endless = Vec2::new(f32::INFINITY, f32::INFINITY);
    assert_eq!(count(-endless, endless), [4, 1, 2]);
    assert_eq!(count(Vec2::new(0.0, -1.0), Vec2::new(5.0, 9.0)), [3, 0, 1]);
    assert_eq!(count(Vec2::new(9.0, 6.0), Vec2::new(11.0, 6.5)), [0, 1, 0]);
    assert_eq!(count(Vec2::new(f32::NAN, 0.0), endless), [0; 3]);
}
