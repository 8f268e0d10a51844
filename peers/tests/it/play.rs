//! Plays a scenario's text on a peer.

use physlab_peers::{Box2d, Rapier, Setup};
use physlab_scenarios::{
    CheckStatus, Depth, Engine, EngineError, Observer, Overrides, Player, Scenario, ScenarioFile,
};

pub const FLOOR: &str =
    r#"Body(name: "floor", kind: Static, shape: Box(width: 80, height: 1), position: (0, -0.5))"#;

pub trait Peer: Engine + Sized {
    const NAME: &str;
    const NEW: fn(Setup) -> Result<Self, EngineError>;
}

impl Peer for Box2d {
    const NAME: &str = "box2d";
    const NEW: fn(Setup) -> Result<Self, EngineError> = Self::new;
}

impl Peer for Rapier {
    const NAME: &str = "rapier";
    const NEW: fn(Setup) -> Result<Self, EngineError> = Self::new;
}

/// The scenario with these fields, in which `FLOOR` stands for a floor whose top is at y = 0.
pub fn scenario(fields: &str) -> Scenario {
    let text = format!("Scenario({})", fields.replace("FLOOR", FLOOR));
    let file = ScenarioFile::parse("test.ron", text.as_bytes());
    file.and_then(|file| file.resolve(&Overrides::default()))
        .unwrap_or_else(|error| panic!("{error}"))
}

pub fn setup(scenario: &Scenario) -> Setup {
    Setup {
        settings: *scenario.program.settings(),
        threads: 1,
        observed: true,
    }
}

/// Plays to the end, and holds that every check passes.
#[track_caller]
pub fn play<P: Peer>(scenario: &Scenario, setup: Setup) -> Result<Player<'_, P>, EngineError> {
    let mut player = Player::new(&scenario.program, P::NEW(setup)?).map_err(|error| error.cause)?;
    let mut observer = Observer::new(&mut player).unwrap();
    while !player.is_finished() {
        player.step(None).map_err(|error| error.cause)?;
        observer.observe(&mut player, Depth::Checks, &mut |_| {});
    }
    for check in &scenario.checks {
        let CheckStatus::Active(index) = check.status else {
            panic!("{check:?} did not run")
        };
        let outcome = observer.outcomes()[index];
        assert!(
            outcome.passed,
            "{}: {} for {check:?}",
            P::NAME,
            outcome.value
        );
    }
    Ok(player)
}

#[track_caller]
pub fn holds_on<P: Peer>(fields: &str) {
    let scenario = scenario(fields);
    assert!(!scenario.checks.is_empty());
    assert_eq!(
        play::<P>(&scenario, setup(&scenario)).err(),
        None,
        "{}",
        P::NAME
    );
}

#[track_caller]
pub fn holds(fields: &str) {
    holds_on::<Box2d>(fields);
    holds_on::<Rapier>(fields);
}

/// Why the peer does not finish the scenario.
pub fn refusal<P: Peer>(fields: &str) -> Option<EngineError> {
    let scenario = scenario(fields);
    play::<P>(&scenario, setup(&scenario)).err()
}
