//! Plays the level from start to goal, with nothing but the keys.

use physlab_engine::{Handle, Vec2};

use crate::game::*;
use crate::level::{BELT_SPEED, CROSSING, FERRY_SPEED};

const DT: f32 = 1.0 / 60.0;
/// A character keeps this far from solids.
const GAP: f32 = 0.005;

struct Player {
    game: Game,
    /// For each step that stands: its keys, and the hash and state before it.
    tape: Vec<(Keys, u64, State)>,
}

impl Player {
    fn at(&self) -> Vec2 {
        self.game.feet().position
    }

    fn ground(&self) -> Option<Handle> {
        self.game.state.footing.ground.map(|ground| ground.body)
    }

    /// Returns how far the hero went.
    fn hold(&mut self, keys: Keys, steps: usize) -> Vec2 {
        let from = self.at();
        for _ in 0..steps {
            self.tape
                .push((keys, self.game.world.hash(), self.game.state));
            assert!(
                self.game.tick(keys).unwrap(),
                "time stopped at {:?}",
                self.at()
            );
        }
        self.at() - from
    }

    fn hold_until(&mut self, keys: Keys, done: impl Fn(&Self) -> bool) {
        while !done(self) {
            assert!(self.tape.len() < 3000, "stuck at {:?}", self.at());
            self.hold(keys, 1);
        }
    }

    /// Jumps and lands. Returns the height of the jump.
    fn jump(&mut self) -> f32 {
        let from = self.at().y;
        self.hold(JUMP, 1);
        self.hold_until(0, |it| it.game.state.footing.velocity.y <= 0.0);
        let height = self.at().y - from;
        self.hold_until(0, |it| it.ground().is_some());
        height
    }

    /// Every step back must give the very hash and state that there were. Returns the keys undone.
    fn rewind(&mut self, steps: usize) -> Vec<Keys> {
        let undone = self.tape.split_off(self.tape.len() - steps);
        for &(_, hash, state) in undone.iter().rev() {
            self.game.tick(REWIND).unwrap();
            assert_eq!((self.game.world.hash(), self.game.state), (hash, state));
        }
        undone.iter().map(|step| step.0).collect()
    }
}

#[track_caller]
fn near(found: f32, expected: f32, within: f32) {
    assert!(
        (found - expected).abs() <= within,
        "{found} is not {expected}"
    );
}

#[test]
fn from_start_to_goal() {
    let mut player = Player {
        game: Game::new().unwrap(),
        tape: Vec::new(),
    };
    let level = &player.game.level;
    let (belt, ledge, coin, ferry) = (level.belt, level.ledge, level.coin, level.ferry);

    // A walk covers v t. A jump rises v² / 2g, to within a step's travel.
    near(player.hold(RIGHT, 30).x, WALK_SPEED * 0.5, 1e-3);
    near(
        player.jump(),
        JUMP_SPEED * JUMP_SPEED / (2.0 * GRAVITY),
        JUMP_SPEED * DT,
    );

    // The beam stops a standing hero. One who has ducked under it cannot stand up, and crawls on.
    player.hold(RIGHT, 60);
    near(player.at().x, 4.0 - RADIUS - GAP, GAP);
    near(player.hold(RIGHT | CROUCH, 30).x, CRAWL_SPEED * 0.5, 1e-3);
    near(player.hold(RIGHT, 30).x, CRAWL_SPEED * 0.5, 1e-3);

    // The conveyor's speed adds to the hero's.
    player.hold_until(RIGHT, |it| it.at().x > 12.0);
    assert_eq!(player.ground(), Some(belt));
    near(player.hold(0, 60).x, BELT_SPEED, 1e-3);
    near(player.hold(RIGHT, 60).x, WALK_SPEED + BELT_SPEED, 1e-3);

    // The ledge lets the hero up through it, holds, and lets go when asked.
    player.hold_until(RIGHT, |it| it.at().x > 16.5);
    player.jump();
    assert_eq!(player.ground(), Some(ledge));
    near(player.at().y, 1.5 + GAP, GAP);
    player.hold(CROUCH | JUMP, 1);
    player.hold(0, 40);
    near(player.at().y, GAP, GAP);
    player.jump();

    // The coin is in reach only from the ledge.
    assert!(player.game.world.contains(coin) && !player.game.state.has_coin);
    let before_coin = player.tape.len();
    player.jump();
    assert!(!player.game.world.contains(coin) && player.game.state.has_coin);

    // A walk into the pit while the ferry is away. A rewind undoes it and the coin, and the same
    // keys then give the same bits.
    player.hold_until(0, |it| it.game.world.steps() % CROSSING == 0);
    let away = |it: &Player| it.game.world.body(ferry).unwrap().center.x > 24.0;
    player.hold_until(0, away);
    let before_fall = player.tape.len();
    player.hold_until(RIGHT, |it| it.game.has_fallen());
    let fallen = (player.game.world.hash(), player.game.state);
    let keys = player.rewind(player.tape.len() - before_coin);
    assert!(player.game.world.contains(coin));
    for keys in keys {
        player.hold(keys, 1);
    }
    assert_eq!((player.game.world.hash(), player.game.state), fallen);
    player.rewind(player.tape.len() - before_fall);

    // The ferry carries the hero, who comes down from a jump on the same spot of its deck.
    player.hold_until(0, |it| {
        it.game.world.steps() % (2 * CROSSING) == 2 * CROSSING - 25
    });
    player.hold(RIGHT, 45);
    assert_eq!(player.ground(), Some(ferry));
    near(player.hold(0, 60).x, FERRY_SPEED, 1e-3);
    let on_deck = |it: &Player| it.at().x - it.game.world.body(ferry).unwrap().center.x;
    let spot = on_deck(&player);
    player.jump();
    near(on_deck(&player), spot, 1e-3);

    player.hold_until(0, |it| it.at().x > 25.0);
    player.hold_until(RIGHT, |it| it.game.state.won);
    near(player.at().x, 30.0 - RADIUS, 2.0 * WALK_SPEED * DT);

    // The history has an end.
    player.rewind(HISTORY);
    let oldest = player.game.world.hash();
    player.game.tick(REWIND).unwrap();
    assert_eq!(player.game.world.hash(), oldest);
}
