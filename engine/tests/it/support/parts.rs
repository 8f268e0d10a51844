//! Short ways to say which compound a test wants.

use physlab_engine::{BodyDef, BodyKind, Compound, Figure, Handle, Part, Shape, Vec2, World};

pub fn points(points: &[(f32, f32)]) -> Vec<Vec2> {
    points.iter().map(|&(x, y)| Vec2::new(x, y)).collect()
}

pub fn part(shape: Shape, x: f32, y: f32) -> Part {
    let mut part = Part::new(Figure::Convex(shape));
    part.pose.position = Vec2::new(x, y);
    part
}

pub fn slab(width: f32, height: f32, x: f32, y: f32) -> Part {
    part(Shape::rectangle(width, height).unwrap(), x, y)
}

pub fn chain(points: Vec<Vec2>, closed: bool, two_sided: bool) -> Part {
    Part::new(Figure::Chain {
        points,
        closed,
        two_sided,
    })
}

pub fn shapeless(kind: BodyKind, x: f32, y: f32) -> BodyDef {
    let mut def = BodyDef::without_shape();
    (def.kind, def.position) = (kind, Vec2::new(x, y));
    def
}

#[track_caller]
pub fn add(world: &mut World, def: &BodyDef, parts: impl Into<Vec<Part>>) -> Handle {
    let compound = Compound::new(parts.into()).unwrap();
    world.insert_compound(def, &compound).unwrap()
}
