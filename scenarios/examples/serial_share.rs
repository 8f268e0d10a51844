//! For `ci/bench serial`: plays a built-in on one thread and on two, in turns, and prints three
//! totals in seconds: the steps on one thread, those on two, and the part of these that was not shared.

use physlab_scenarios::engine::{Layout, Phase, Platform, Profiler, World};
use physlab_scenarios::{Overrides, Player, builtin};
use std::error::Error;
use std::time::{Duration, Instant};

/// Enough steps in a turn that filling the caches anew counts for little.
const TURN: usize = 25;

#[derive(Default)]
struct Clock {
    start: Option<Instant>,
    all: Duration,
    shared: Duration,
}

impl Profiler for Clock {
    fn enter(&mut self, _: Phase) {
        self.start.get_or_insert_with(Instant::now);
    }

    fn finish(&mut self) {
        self.all += self.start.take().map_or(Duration::ZERO, |at| at.elapsed());
    }

    fn shared(&mut self, time: Duration) {
        self.shared += time;
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let name = std::env::args().nth(1).ok_or("name a built-in scenario")?;
    let file = builtin::find(&name)
        .ok_or("there is no such built-in")?
        .file();
    let program = file.resolve(&Overrides::default())?.program;
    let mut runs = Vec::new();
    for threads in [1, 2] {
        let mut platform = Platform::new(Layout::HYBRID);
        platform.threads = threads;
        let world = World::with_platform(*program.settings(), platform)?;
        runs.push((Player::new(&program, world)?, Clock::default()));
    }
    while !runs[0].0.is_finished() {
        for (player, clock) in &mut runs {
            for _ in 0..TURN {
                if !player.is_finished() {
                    player.step(Some(clock))?;
                }
            }
        }
    }
    let (one, two) = (&runs[0].1, &runs[1].1);
    let [one, two, serial] = [one.all, two.all, two.all - two.shared].map(|it| it.as_secs_f64());
    println!("{one} {two} {serial}");
    Ok(())
}
