//! Sets what a game did against what its capture does.

use std::ops::RangeInclusive;

use physlab_scenarios::{Overrides, Player, Scenario, ScenarioFile};

use crate::play::{Peer, setup};

pub const STEPS: usize = 120;

/// A capture of the opening scene differs from it only in roundings, of some 1e-7 of a value, which
/// two seconds of blows make larger. This is a fifth of the 5 mm that both engines take for nothing.
pub const FROM_THE_START: f32 = 0.001;
/// In mid-run, contacts and joints also start without their impulses, and so give a little. This is
/// the distance at which both engines take shapes to touch.
pub const FROM_MID_RUN: f32 = 0.02;

/// A body's x, y, cosine, sine, velocity in x and y, spin, and 1 if it is awake.
pub type State = [f32; 8];

pub fn read(text: &str) -> Scenario {
    let file = ScenarioFile::parse("game.ron", text.as_bytes());
    file.and_then(|file| file.resolve(&Overrides::default()))
        .unwrap_or_else(|error| panic!("{error}"))
}

/// All the bodies, at the start and after each step.
pub fn played<P: Peer>(text: &str) -> Vec<State> {
    let scenario = read(text);
    let mut player = Player::new(&scenario.program, P::NEW(setup(&scenario)).unwrap()).unwrap();
    let mut states = Vec::new();
    for _ in 0..=STEPS {
        states.extend(player.bodies().map(|body| {
            let (it, at, turn) = (
                body.motion,
                body.motion.pose.position,
                body.motion.pose.rotation,
            );
            [
                at.x,
                at.y,
                turn.cos,
                turn.sin,
                it.velocity.x,
                it.velocity.y,
                it.spin,
                it.awake.into(),
            ]
        }));
        player.step(None).unwrap();
    }
    states
}

/// The first states are equal. In `steps`, no point within a metre of a body's origin strays past the tolerance.
#[track_caller]
fn assert_near(played: &[State], game: &[State], steps: RangeInclusive<usize>, tolerance: f32) {
    assert_eq!(played.len(), game.len());
    let bodies = game.len() / (STEPS + 1);
    assert_eq!(played[..bodies], game[..bodies]);
    let gap = |(a, b): (&State, &State)| {
        (a[0] - b[0]).hypot(a[1] - b[1]) + (a[2] - b[2]).hypot(a[3] - b[3])
    };
    let gaps = played.iter().zip(game).map(gap).enumerate();
    let gaps = gaps.filter(|(place, _)| steps.contains(&(place / bodies)));
    let (place, worst) = gaps.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    let found = format!(
        "body {} is {worst} m off after step {}",
        place % bodies,
        place / bodies
    );
    println!("{found}");
    assert!(worst <= tolerance, "{found}");
}

#[track_caller]
pub fn assert_follows(played: &[State], game: &[State], tolerance: f32) {
    assert_near(played, game, 0..=STEPS, tolerance);
}

/// Bodies 1 to 3 are planks that sleep in a stack, and plank 4 lands on them between steps 30 and 50.
#[track_caller]
pub fn assert_sleepers_wake(played: &[State], game: &[State]) {
    let planks = |step: usize| &played[step * played.len() / (STEPS + 1)..][1..5];
    let awake = |step| planks(step).iter().filter(|body| body[7] == 1.0).count();
    assert_eq!([0, 30, 50].map(awake), [1, 1, 4]);
    assert_near(played, game, 0..=30, FROM_THE_START);
    // The stack meets the blow without the impulses that held it, so the rebound is another.
    // The planks, which are half a metre thick, still end as a stack.
    for (plank, height) in planks(STEPS).iter().zip([0.25, 0.25, 0.75, 1.25]) {
        assert!((plank[1] - height).abs() < FROM_MID_RUN, "{plank:?}");
    }
}
