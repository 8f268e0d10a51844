//! What `index.html` calls. Only numbers cross, so no bindings are needed.
#![allow(unsafe_code, reason = "exports need `no_mangle`")]

use std::cell::RefCell;

use physlab_engine::{Drawn, Geometry, Vec2};

use crate::game::{Game, Keys};

/// The page shows 20 by 10 metres.
const HALF_VIEW: Vec2 = Vec2::new(10.0, 5.0);

struct App {
    game: Game,
    /// The seconds that no step has paid for yet.
    owed: f32,
    moving: bool,
    picture: Vec<f32>,
}

thread_local! {
    static APP: RefCell<App> = RefCell::new(App {
        game: Game::new().expect("the level is valid"),
        owed: 0.0,
        moving: false,
        picture: Vec::new(),
    });
}

/// Plays for `seconds`, and returns the picture, which lasts until the next call. For each shape it
/// has a count of corners, a colour, a radius, and the corners from the middle of the view. A 0 ends it.
#[unsafe(no_mangle)]
extern "C" fn frame(keys: Keys, seconds: f32) -> *const f32 {
    APP.with_borrow_mut(|app| {
        let dt = 1.0 / app.game.world.settings().hz;
        app.owed += seconds.clamp(0.0, 0.25);
        while app.owed >= dt {
            app.moving = app.game.tick(keys).expect("the step succeeds");
            app.owed -= dt;
        }
        // A world that stands still or goes back would shake between its last two poses.
        let alpha = if app.moving { app.owed / dt } else { 1.0 };
        paint(&app.game, alpha, &mut app.picture);
        app.picture.as_ptr()
    })
}

/// Which of the page's messages to show.
#[unsafe(no_mangle)]
extern "C" fn status() -> u32 {
    APP.with_borrow(|App { game, .. }| {
        if game.has_fallen() {
            3
        } else {
            u32::from(game.state.has_coin) + u32::from(game.state.won)
        }
    })
}

fn paint(game: &Game, alpha: f32, picture: &mut Vec<f32>) {
    let Game {
        world, level, hero, ..
    } = game;
    let feet = world
        .interpolated_pose(*hero, alpha)
        .expect("the hero is never removed");
    let camera = Vec2::new(feet.position.x.clamp(8.0, 23.0), 2.0);
    // In the order of the page's colours. The last of those is for all other bodies.
    let cast = [
        *hero,
        level.belt,
        level.ledge,
        level.coin,
        level.ferry,
        level.goal,
    ];

    picture.clear();
    world.draw(camera - HALF_VIEW, camera + HALF_VIEW, alpha, |drawn| {
        let Drawn::Shape {
            body,
            geometry,
            pose,
            ..
        } = drawn
        else {
            return;
        };
        let (corners, radius): (&[Vec2], f32) = match geometry {
            Geometry::Circle { radius } => (&[pose.position], radius),
            Geometry::Segment { from, to } => (&[from, to], 0.0),
            Geometry::Capsule { from, to, radius } => (&[from, to], radius),
            Geometry::Polygon { vertices } => (vertices, 0.0),
            Geometry::RoundedPolygon { vertices, radius } => (vertices, radius),
        };
        let colour = cast.iter().position(|it| *it == body).unwrap_or(cast.len());
        picture.extend([corners.len() as f32, colour as f32, radius]);
        picture.extend(
            corners
                .iter()
                .flat_map(|at| [at.x - camera.x, at.y - camera.y]),
        );
    });
    picture.push(0.0);
}
