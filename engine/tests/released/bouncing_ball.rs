//! Drops a ball on a floor, and prints each bounce until the ball falls asleep.

use std::error::Error;

use physlab_engine::{BodyDef, BodyKind, EventKind, Settings, Shape, Vec2, World};

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::new(Settings::default())?;

    let mut floor = BodyDef::new(Shape::rectangle(20.0, 1.0)?);
    floor.kind = BodyKind::Static;
    floor.position = Vec2::new(0.0, -0.5);
    world.insert(&floor)?;

    let mut ball = BodyDef::new(Shape::circle(0.5)?);
    ball.position = Vec2::new(0.0, 5.5);
    ball.restitution = 0.6;
    let ball = world.insert(&ball)?;

    while world.awake_count() > 0 {
        world.step()?;
        let seconds = world.steps() as f32 / world.settings().hz;
        if world
            .events()
            .iter()
            .any(|event| event.kind == EventKind::TouchBegin)
        {
            let speed = world.body(ball).ok_or("the ball is gone")?.velocity.y;
            println!(
                "{seconds:.2} s: touches the floor, and leaves at {:.2} m/s",
                speed.abs()
            );
        }
        if seconds > 60.0 {
            return Err("the ball never came to rest".into());
        }
    }
    println!("asleep after {} steps", world.steps());
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
