//! A world for firmware: all its memory is taken at the start, and a full pool says so.
//!
//! `Fountain` uses only `core` and the engine. Run this with `--no-default-features` to build the
//! engine without `std` too.
#![no_std]

// Only for `main` and its printing; firmware brings its own entry point and allocator.
extern crate std as host;

use physlab_engine::{
    BodyDef, BodyError, BodyKind, Capacity, Handle, Layout, Limits, Platform, Settings, Shape,
    StepError, Vec2, World,
};

const BALLS: usize = 16;

/// Throws balls for ever, and makes room by removing the oldest.
struct Fountain {
    world: World,
    ball: BodyDef,
    thrown: [Option<Handle>; BALLS],
    count: usize,
}

impl Fountain {
    fn new() -> Option<Self> {
        let mut limits = Limits::new(BALLS as u32 + 1);
        (limits.statics, limits.shapes) = (1, 2);
        let mut settings = Settings::default();
        settings.capacity = Capacity::Fixed(limits);
        // Only the layout that is named here is linked.
        let mut world = World::with_platform(settings, Platform::new(Layout::AOS)).ok()?;

        let mut floor = BodyDef::new(Shape::rectangle(40.0, 1.0).ok()?);
        floor.kind = BodyKind::Static;
        floor.position = Vec2::new(0.0, -2.0);
        world.insert(&floor).ok()?;
        let ball = BodyDef::new(Shape::circle(0.25).ok()?);
        Some(Self {
            world,
            ball,
            thrown: [None; BALLS],
            count: 0,
        })
    }

    fn throw(&mut self) -> Result<(), BodyError> {
        self.ball.velocity = Vec2::new((self.count % 5) as f32 - 2.0, 8.0);
        let oldest = &mut self.thrown[self.count % BALLS];
        let handle = match (self.world.insert(&self.ball), *oldest) {
            (Err(BodyError::Full), Some(oldest)) => {
                self.world.remove(oldest)?;
                self.world.insert(&self.ball)?
            }
            (inserted, _) => inserted?,
        };
        *oldest = Some(handle);
        self.count += 1;
        Ok(())
    }

    /// Advances a quarter of a second, and returns how many contacts found no room.
    fn advance(&mut self) -> Result<u32, StepError> {
        (0..15)
            .map(|_| Ok(self.world.step()?.refused_contacts))
            .sum()
    }
}

fn main() {
    let mut fountain = Fountain::new().expect("the settings and shapes are valid");
    let bytes = fountain.world.memory();
    let mut refused = 0;
    for _ in 0..100 {
        fountain
            .throw()
            .expect("removing a ball makes room for one");
        refused += fountain.advance().expect("nothing overflows");
    }
    assert_eq!(
        (fountain.world.len(), fountain.world.memory()),
        (BALLS + 1, bytes)
    );
    host::println!(
        "100 balls through a pool of {BALLS}, in {bytes} bytes throughout; {refused} contacts refused"
    );
}

#[test]
fn runs() {
    main();
}
