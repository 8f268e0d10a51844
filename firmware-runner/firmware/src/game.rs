//! The least firmware that uses the engine. It is linked to be measured, and never run.

use alloc::boxed::Box;
use core::hint::black_box;

use physlab_engine::{Layout, Platform, Shape, World};
use physlab_scenarios::Engine;

/// A value of which the compiler knows nothing, so that it keeps the code for any.
#[inline(always)]
fn any<T: 'static>() -> &'static mut T {
    black_box(None).unwrap()
}

/// Calls each method, and keeps its result.
macro_rules! call {
    ($world:ident: $($method:ident($($argument:expr),*))*) => {{
        $(black_box(&Engine::$method($world $(, $argument)*));)*
    }};
}

/// Makes a world, fills it, steps it and reads it, and makes the calls of each part that is built.
pub fn game(layout: Layout) -> ! {
    let mut world = Box::new(World::with_platform(*any(), Platform::new(layout)).unwrap());
    let world = &mut *world;
    loop {
        black_box(&Shape::rectangle(*any(), *any()));
        call!(world: reserve(*any(), *any()) insert(any()) finish_setup() step(None) body(*any()));
        black_box(World::events(world));
        if cfg!(feature = "actions") {
            call!(world: remove(*any()) change(*any(), *any()) render_pose(*any()));
        }
        if cfg!(feature = "compounds") {
            call!(world: insert_compound(any(), any()));
        }
        if cfg!(feature = "joints") {
            call!(world: insert_joint(*any(), *any(), any()) remove_joint(*any()));
            call!(world: set_motor(*any(), *any()) aim(*any(), *any()));
        }
        if cfg!(feature = "queries") {
            call!(world: expect_queries(*any()) overlap(any(), *any(), *any()));
            call!(world: cast_in_detail(*any(), *any(), *any(), *any(), *any()));
        }
        if cfg!(feature = "edits") {
            call!(world: edit(*any(), *any()));
        }
        if cfg!(feature = "walking") {
            call!(world: walk(*any(), *any()));
        }
        if cfg!(feature = "rollback") {
            call!(world: checkpoint(any()) restore(any()));
        }
        if cfg!(feature = "snapshots") {
            call!(world: reload());
        }
    }
}
