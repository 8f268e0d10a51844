//! Made-up cases for the replay.

use physlab_reports::Case;
use physlab_reports::replay::{BodyState, Look, Outline, Recorder, Role};

use super::runs::*;

pub const FLOOR: u64 = u64::MAX;

/// A floor from x = −8 to 8, whose top is at y = 0.
pub fn floor() -> (BodyState, Look) {
    let pose = BodyState {
        role: Role::Static,
        ..ball(FLOOR, 0.0, 0.0)
    };
    let corners = vec![[-8.0, -1.0], [8.0, -1.0], [8.0, 0.0], [-8.0, 0.0]];
    (
        pose,
        Look {
            name: "floor".into(),
            outline: Outline::Points(corners),
        },
    )
}

/// `count` balls lie on the floor. The last is past its edge, and falls for ten seconds. Its check
/// first fails at step 30.
pub fn one_falls(count: u32) -> Case {
    let mut recorder = Recorder::new(600, 60.0);
    recorder.pin(30);
    for step in 0..=600 {
        let seconds = step as f32 / 60.0;
        let balls = (0..count).map(|member| {
            let mut body = ball(
                member.into(),
                14.0 * member as f32 / count as f32 - 7.0,
                0.5,
            );
            if member == count - 1 {
                (body.x, body.y) = (8.5, 0.5 - 5.0 * seconds * seconds);
            }
            body.member = member;
            body
        });
        let look = |id| match id {
            FLOOR => floor().1,
            _ => Look {
                name: "balls".into(),
                outline: Outline::Circle(0.5),
            },
        };
        if recorder.wants(step) {
            recorder.frame(step, balls.chain([floor().0]), look);
        }
    }
    let mut case = with_drift(case("fall", "soa", 1000.0), 500.0);
    let check = &mut case.checks[0];
    (check.of, check.member) = ("balls".into(), format!("balls[{}]", count - 1));
    (check.step, check.first_failed) = (Some(600), Some(30));
    case.replay = Some(recorder.finish());
    case
}
