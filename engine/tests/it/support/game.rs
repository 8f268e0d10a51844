//! The edits that a game makes to living bodies, at random.

use physlab_engine::{BodyKind, Compound, Handle, JointDef, JointKind, Mass, World};

use super::parts::part;
use super::random::Random;
use super::scene::join;

pub fn edit_as_a_game(world: &mut World, random: &mut Random, [body, other]: [Handle; 2]) {
    let amount = random.between(-2.0, 2.0);
    match random.below(10) {
        0 | 1 => world.set_enabled(body, random.one_in(2)).unwrap(),
        2 => world.set_awake(body, random.one_in(3)).unwrap(),
        3 => world.set_gravity_scale(body, amount).unwrap(),
        4 => (world.set_surface(body, random.pick(&[0.0, amount]), random.pick(&[0.0, 0.2])))
            .unwrap(),
        5 => world.set_shape(body, &random.solid()).unwrap(),
        6 => {
            let mut parts = [-0.4, 0.4].map(|x| part(random.solid(), x, 0.1));
            (parts[0].surface_speed, parts[1].rolling_resistance) = (amount, 0.1);
            (world.set_compound(body, &Compound::new(parts.into()).unwrap())).unwrap();
        }
        7 => {
            let kind = random.pick(&[BodyKind::Static, BodyKind::Kinematic]);
            world.set_kind(body, kind, Mass::Total(1.0)).unwrap();
        }
        _ if body == other || world.joint_count() >= 40 => {}
        _ => {
            let mut def = JointDef::new(random.pick(&[
                JointKind::Target { max: 30.0 },
                JointKind::Apart,
                JointKind::Revolute,
                JointKind::Weld,
            ]));
            def.break_force = random.pick(&[f32::INFINITY, 5.0, 200.0]);
            let at = world.body(other).unwrap().center;
            let joint = join(world, Some(body), other, at, def);
            if let JointKind::Target { .. } = def.kind {
                world.set_joint_target(joint, random.point(2.0)).unwrap();
            }
        }
    }
}
