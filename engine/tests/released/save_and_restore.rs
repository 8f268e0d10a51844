//! Saves a tower as it topples, and shows that a copy in another layout falls bit for bit the same.

use std::error::Error;

use physlab_engine::{BodyDef, BodyKind, Layout, Platform, Settings, Shape, Vec2, World};

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = World::with_platform(Settings::default(), Platform::new(Layout::SOA))?;
    let mut floor = BodyDef::new(Shape::rectangle(60.0, 1.0)?);
    floor.kind = BodyKind::Static;
    world.insert(&floor)?;

    let mut block = BodyDef::new(Shape::rectangle(1.0, 1.0)?);
    let mut tower = Vec::new();
    for level in 1..=8 {
        block.position = Vec2::new(0.2 * level as f32, level as f32);
        tower.push(world.insert(&block)?);
    }
    for _ in 0..45 {
        world.step()?;
    }

    let bytes = world.save();
    println!("saved {} bodies in {} bytes", world.len(), bytes.len());
    let mut copy = World::load(&bytes, Platform::new(Layout::AOS))?;
    for _ in 0..300 {
        world.step()?;
        copy.step()?;
    }

    // The same handles reach the same bodies in the copy.
    for handle in tower {
        let [original, restored] =
            [&world, &copy].map(|world| world.body(handle).map(|body| body.pose));
        assert_eq!(original, restored);
    }
    println!("300 steps later every block is in exactly the same place");

    let error = World::load(&bytes[..bytes.len() / 2], Platform::default()).err();
    println!(
        "half a snapshot: {}",
        error.ok_or("half a snapshot loaded")?
    );
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
