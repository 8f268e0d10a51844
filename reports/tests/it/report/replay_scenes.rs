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
    check.first_member = check.member.clone();
    case.replay = Some(recorder.finish());
    case
}

/// A floor, and the bodies that `bodies` gives for each of the `steps`. Each has its place in
/// `looks` for an id. The engine's `contacts` are asked for after every step but 0.
pub fn scene<const N: usize>(
    steps: impl DoubleEndedIterator<Item = u64> + Clone,
    hz: f32,
    looks: [(&str, Outline); N],
    bodies: impl Fn(u64) -> [BodyState; N],
    contacts: impl Fn(u64) -> Vec<[u64; 2]>,
) -> Case {
    let mut recorder = Recorder::new(steps.clone().next_back().unwrap(), hz);
    let look = |id| match looks.get(id as usize) {
        Some((name, outline)) => Look {
            name: (*name).into(),
            outline: outline.clone(),
        },
        None => floor().1,
    };
    for step in steps {
        recorder.frame(step, bodies(step).into_iter().chain([floor().0]), look);
        if step > 0 {
            recorder.contacts(contacts(step));
        }
    }
    let mut case = case("scene", "soa", 1000.0);
    case.replay = Some(recorder.finish());
    case
}

/// A square of this side about its origin.
pub fn square(side: f32) -> Outline {
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
    Outline::Points(corners.map(|corner| corner.map(|at| at * side)).to_vec())
}

/// Two balls of 1 m, of which `b` rises by `rise` metres in each step after the 20th.
pub fn rising(engine: &str, rise: f32, stride: usize) -> Case {
    let looks = ["a", "b"].map(|name| (name, Outline::Circle(0.5)));
    let height = |step: u64| 0.5 + rise * step.saturating_sub(20) as f32;
    let bodies = |step| [ball(0, -3.0, 0.5), ball(1, 3.0, height(step))];
    let steps = (0..61u32).step_by(stride).map(u64::from);
    let mut case = scene(steps, 60.0, looks, bodies, |_| Vec::new());
    (case.id, case.summary.engine) = (format!("scene/engine={engine}"), engine.into());
    case
}
