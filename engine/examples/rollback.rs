//! Rollback netcode. Two players each steer a ball, and the other's input arrives six frames late.
//! This peer predicts it, and where it was wrong goes back and replays with the truth. It ends with
//! the very bits of a world that knew every input in time.

use std::error::Error;

use physlab_engine::{
    BodyDef, BodyKind, Capacity, Checkpoint, Handle, Limits, Settings, Shape, Vec2, World,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FRAMES: usize = 600;
const LAG: usize = 6;

struct Game {
    world: World,
    players: [Handle; 2],
}

impl Game {
    fn new() -> Result<Self> {
        let mut settings = Settings::default();
        settings.capacity = Capacity::Fixed(Limits::new(16));
        let mut world = World::new(settings)?;
        let mut add = |kind, shape, x, y| {
            let mut def = BodyDef::new(shape);
            (def.kind, def.position) = (kind, Vec2::new(x, y));
            world.insert(&def)
        };
        add(BodyKind::Static, Shape::rectangle(400.0, 1.0)?, 0.0, -0.5)?;
        for level in 0..6 {
            add(
                BodyKind::Dynamic,
                Shape::rectangle(1.0, 1.0)?,
                0.0,
                0.5 + level as f32,
            )?;
        }
        let ball = Shape::circle(0.5)?;
        let players = [
            add(BodyKind::Dynamic, ball, -4.0, 0.5)?,
            add(BodyKind::Dynamic, ball, 4.0, 0.5)?,
        ];
        Ok(Self { world, players })
    }

    fn advance(&mut self, sticks: [f32; 2]) -> Result<()> {
        for (player, stick) in self.players.into_iter().zip(sticks) {
            self.world
                .apply_force(player, Vec2::new(8.0 * stick, 0.0), 0.0)?;
        }
        self.world.step()?;
        Ok(())
    }
}

/// Which way a player pushes the stick in a frame.
fn stick(player: usize, frame: usize) -> f32 {
    [1.0, -1.0, -1.0, 0.0, 1.0][(frame / (37 + 16 * player) + player) % 5]
}

fn main() -> Result<()> {
    let mut game = Game::new()?;
    // The world before each of the last frames, and the remote input that the frame was played with.
    let mut checkpoints = [const { Checkpoint::new() }; LAG];
    let mut assumed = [0.0; LAG];
    let (mut latest, mut rollbacks) = (0.0, 0);

    for now in 0..FRAMES + LAG {
        let mut from = now;
        if let Some(arrived) = now.checked_sub(LAG) {
            latest = stick(1, arrived);
            if latest != assumed[arrived % LAG] {
                game.world.restore(&checkpoints[arrived % LAG])?;
                (from, rollbacks) = (arrived, rollbacks + 1);
            }
        }
        // The prediction is that the other player goes on as they last did.
        for frame in from..FRAMES.min(now + 1) {
            game.world.checkpoint(&mut checkpoints[frame % LAG])?;
            assumed[frame % LAG] = latest;
            game.advance([stick(0, frame), latest])?;
        }
    }

    let mut truth = Game::new()?;
    for frame in 0..FRAMES {
        truth.advance([stick(0, frame), stick(1, frame)])?;
    }
    assert!(rollbacks > 0);
    assert_eq!(game.world.hash(), truth.world.hash());
    println!("{rollbacks} wrong predictions were replayed, and the two worlds agree bit for bit");
    println!("each checkpoint holds {} bytes", checkpoints[0].memory());
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
