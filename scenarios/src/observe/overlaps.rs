//! Finds the deepest overlap from shapes and poses alone. An engine's own contacts would miss
//! exactly the overlaps that it has failed to see.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use physlab_engine::{BodyKind, Figure, Filter, Pose};

use super::distance::{Bounds, Convex, left_normal};
use crate::play::player::BodyRecord;
use crate::play::roster::Label;

/// A body that is passing through a one-sided chain has left it once it is this far away, in
/// metres. That is beyond any engine's contact margin, so that none still takes it to be passing.
const PARTED: f32 = 0.1;
/// A body that was at most this far behind a chain came from its front: the depth of a resting contact.
const RESTING_DEPTH: f32 = 0.01;

/// What actions have done to a body that bears on what it should meet.
#[derive(Clone, Copy, Default)]
pub(super) struct Role {
    /// A new layer and a new mask for all its shapes.
    pub refilter: [Option<u32>; 2],
    /// Of its one shape, before that.
    pub filter: Option<Filter>,
    /// The entry whose shapes it was given last.
    pub shapes: Option<u32>,
    pub walks: bool,
}

/// The overlap in metres, and its two bodies.
pub(super) type Deepest = (f32, Option<[Label; 2]>);

#[derive(Default)]
pub(super) struct Overlaps {
    pub roles: BTreeMap<Label, Role>,
    /// The bodies as they were a step ago.
    before: BTreeMap<Label, Solid>,
    /// For a chain's body, its part, and a body that meets it: whether that came from the front.
    from_front: BTreeMap<(Label, usize, Label), bool>,
}

/// The shapes of one body that push.
#[derive(Clone)]
struct Solid {
    label: Label,
    pose: Pose,
    is_dynamic: bool,
    /// Whether it should keep out of bodies of every kind, as a dynamic one and a walker do.
    yields: bool,
    group: i32,
    bounds: Bounds,
    pieces: Vec<Piece>,
}

#[derive(Clone, Copy)]
struct Piece {
    convex: Convex,
    filter: Filter,
    link: Option<Link>,
}

/// A segment of a one-sided chain.
#[derive(Clone, Copy)]
struct Link {
    part: usize,
    /// Whether its start, and its end, is a free end of the chain.
    free: [bool; 2],
}

impl Solid {
    fn of(body: &BodyRecord, role: Role) -> Option<Self> {
        let ([layer, mask], kind) = (role.refilter, body.makeup.kind);
        let (definition, pose) = (body.definition, body.motion.pose);
        let piece = |shape, on_body, filter: Filter, link| Piece {
            convex: Convex::new(shape, on_body, pose),
            filter: Filter {
                layer: layer.unwrap_or(filter.layer),
                mask: mask.unwrap_or(filter.mask),
            },
            link,
        };
        let mut pieces = Vec::new();
        if let Some(compound) = body.compound {
            for of_part in compound.pieces().chunk_by(|a, b| a.part == b.part) {
                let part = &compound.parts()[of_part[0].part];
                let is_open = matches!(part.figure, Figure::Chain { closed: false, .. });
                for (index, own) in of_part.iter().enumerate().filter(|_| !part.sensor) {
                    let link = own.one_sided.then_some(Link {
                        part: own.part,
                        free: [0, of_part.len() - 1].map(|end| is_open && index == end),
                    });
                    pieces.push(piece(&own.shape, own.pose, part.filter, link));
                }
            }
        } else if !body.makeup.sensor {
            let filter = role.filter.unwrap_or(definition.filter);
            pieces.push(piece(body.shape, Pose::default(), filter, None));
        }
        let bounds = pieces.iter().map(|piece| piece.convex.bounds);
        Some(Self {
            label: body.label,
            pose,
            is_dynamic: kind == BodyKind::Dynamic,
            yields: kind == BodyKind::Dynamic || (kind == BodyKind::Kinematic && role.walks),
            group: definition.collision_group,
            bounds: bounds.reduce(Bounds::union)?,
            pieces,
        })
    }
}

/// Two pieces that are near each other, by their places in their bodies.
struct Near {
    pieces: [usize; 2],
    distance: f32,
}

impl Overlaps {
    /// Call it once for each step. The pairs in `exempt`, the lesser label first, never meet.
    pub fn deepest(&mut self, bodies: &[BodyRecord], exempt: &BTreeSet<[Label; 2]>) -> Deepest {
        let role = |label| self.roles.get(&label).copied().unwrap_or_default();
        let enabled = bodies.iter().filter(|it| it.makeup.enabled);
        let solids = enabled.map(|it| Solid::of(it, role(it.label)));
        let mut solids: Vec<_> = solids.flatten().collect();
        solids.sort_by(|a, b| a.bounds.min.x.total_cmp(&b.bounds.min.x));
        let (mut deepest, mut from_front) = ((0.0, None), BTreeMap::new());
        for (index, a) in solids.iter().enumerate() {
            let in_reach = |b: &&Solid| b.bounds.min.x - PARTED <= a.bounds.max.x;
            for b in solids[index + 1..].iter().take_while(in_reach) {
                let labels = [a.label.min(b.label), a.label.max(b.label)];
                if (a.yields || b.yields)
                    && a.bounds.is_within(PARTED, &b.bounds)
                    && !exempt.contains(&labels)
                {
                    // Only a body that is not dynamic can have chains.
                    let (ground, body) = if a.is_dynamic || !b.yields {
                        (b, a)
                    } else {
                        (a, b)
                    };
                    let depth = self.depth(ground, body, &mut from_front);
                    if depth > deepest.0 {
                        deepest = (depth, Some(labels));
                    }
                }
            }
        }
        self.from_front = from_front;
        self.before = solids.into_iter().map(|it| (it.label, it)).collect();
        deepest
    }

    /// Whether these are the bodies of the last call, and none has moved.
    pub fn is_still(&self, bodies: &[BodyRecord]) -> bool {
        let is_still = |body: &BodyRecord| {
            (self.before.get(&body.label)).is_some_and(|was| was.pose == body.motion.pose)
        };
        bodies.len() == self.before.len() && bodies.iter().all(is_still)
    }

    fn depth(
        &self,
        ground: &Solid,
        body: &Solid,
        from_front: &mut BTreeMap<(Label, usize, Label), bool>,
    ) -> f32 {
        let chain = |near: &Near| ground.pieces[near.pieces[0]].link.map(|link| link.part);
        let mut depth = 0.0f32;
        for near in near_pieces(ground, body).chunk_by(|a, b| chain(a) == chain(b)) {
            let overlapping = || near.iter().filter(|near| near.distance < 0.0);
            if let Some(part) = chain(&near[0]) {
                let key = (ground.label, part, body.label);
                let is_held = match (self.from_front.get(&key), overlapping().next()) {
                    (Some(false), _) => false,
                    (_, None) => continue,
                    _ if overlapping().any(|near| is_past_an_end(ground, body, near)) => false,
                    (Some(true), _) => true,
                    (None, _) => overlapping().any(|near| self.was_in_front(ground, body, near)),
                };
                from_front.insert(key, is_held);
                if !is_held {
                    continue;
                }
            }
            depth = overlapping().fold(depth, |depth, near| depth.max(-near.distance));
        }
        depth
    }

    fn was_in_front(&self, ground: &Solid, body: &Solid, near: &Near) -> bool {
        let [ground, body] = [ground, body].map(|now| self.before.get(&now.label).unwrap_or(now));
        let (link, piece) = (&ground.pieces[near.pieces[0]], &body.pieces[near.pieces[1]]);
        let ends = link.convex.points();
        let normal = left_normal(ends[0], ends[1]).unwrap_or_default();
        if link.link.is_some_and(|link| link.free.contains(&true)) {
            // Around a free end, a body can come from the side.
            let is_clear = |it: &Piece| it.convex.height_over(ends[0], normal) >= -RESTING_DEPTH;
            return body.pieces.iter().all(is_clear);
        }
        link.convex.distance(&piece.convex).1.dot(normal) > 0.0
    }
}

/// Whether the piece's middle is beyond a free end. That is no corner, so the piece may slip off it.
fn is_past_an_end(ground: &Solid, body: &Solid, near: &Near) -> bool {
    let (link, piece) = (&ground.pieces[near.pieces[0]], &body.pieces[near.pieces[1]]);
    let middle = (piece.convex.bounds.min + piece.convex.bounds.max) * 0.5;
    let ends = link.convex.points();
    let is_past = |end: usize| (middle - ends[end]).dot(ends[end] - ends[1 - end]) > 0.0;
    (link.link).is_some_and(|link| (0..2).any(|end| link.free[end] && is_past(end)))
}

/// In the order of `a`'s pieces.
fn near_pieces(a: &Solid, b: &Solid) -> Vec<Near> {
    let meets = |ours: Filter, theirs: Filter| match a.group {
        group if group != 0 && group == b.group => group > 0,
        _ => ours.layer & theirs.mask != 0 && theirs.layer & ours.mask != 0,
    };
    let mut near = Vec::new();
    for (first, ours) in a.pieces.iter().enumerate() {
        if !ours.convex.bounds.is_within(PARTED, &b.bounds) {
            continue;
        }
        for (second, theirs) in b.pieces.iter().enumerate() {
            if ours.convex.bounds.is_within(PARTED, &theirs.convex.bounds)
                && meets(ours.filter, theirs.filter)
            {
                let (pieces, (distance, _)) =
                    ([first, second], ours.convex.distance(&theirs.convex));
                near.extend((distance < PARTED).then_some(Near { pieces, distance }));
            }
        }
    }
    near
}
