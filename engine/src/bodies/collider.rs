//! One convex shape in the world: a plain body, or a piece of a compound.

use super::layout::Group;
use super::{Bodies, BodyKind, Filter, Place, SeamCell, StoredPiece, Tread, flag};
use crate::base::compact;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::base::memory::NONE;
use crate::geometry::Hull;

/// Marks the id of a piece, which is otherwise its index in their pool. The id of a plain body, and
/// of a compound as a whole, is its slot.
const PIECE: u32 = 1 << 31;

#[inline(always)]
pub(crate) fn is_piece(id: u32) -> bool {
    cfg!(feature = "compounds") && id >= PIECE
}

/// The broad phase also lets one stand for the whole of a moving compound, which has no one shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Collider {
    pub place: Place,
    /// In the pool of pieces, or `NONE`.
    pub piece: u32,
}

impl Collider {
    #[inline(always)]
    pub fn whole(place: Place) -> Self {
        Self { place, piece: NONE }
    }

    #[inline(always)]
    fn is_piece(self) -> bool {
        cfg!(feature = "compounds") && self.piece != NONE
    }
}

/// What the narrow phase reads of a collider, looked up once.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub hull: &'a Hull,
    pub piece: Option<&'a StoredPiece>,
    pub dynamic: bool,
    /// The body's centre in its own coordinates.
    pub center: Vec2,
    /// Only a sharp shape has any.
    pub seams: Option<&'a SeamCell>,
}

impl Bodies {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn side(&self, collider: Collider) -> Side<'_> {
        let (tag, piece) = (self.tag(collider.place), self.piece(collider));
        let hull = self.hulls.get(piece.map_or(tag.hull, |piece| piece.hull));
        let dynamic = tag.kind == BodyKind::Dynamic;
        let center = match piece {
            _ if !dynamic => Vec2::ZERO,
            Some(_) => self.pieces.summary(tag.slot).spread.center,
            None => hull.shape.centroid(),
        };
        Side {
            hull,
            piece,
            dynamic,
            center,
            seams: self
                .seam_cell(collider)
                .filter(|_| hull.shape.any_radius() == 0.0),
        }
    }

    #[inline(always)]
    pub fn collider(&self, id: u32) -> Collider {
        let piece = if is_piece(id) { id - PIECE } else { NONE };
        Collider {
            place: self.slots.place(self.slot_of(id)),
            piece,
        }
    }

    /// The same for an id that may name nothing, or a compound as a whole.
    pub fn find_collider(&self, id: u32) -> Option<Collider> {
        let exists = if is_piece(id) {
            self.pieces.is_used(id - PIECE)
        } else {
            (id as usize) < self.slots.all.len()
        };
        let collider = exists.then(|| self.collider(id))?;
        (collider.place != Place::NOWHERE && !self.is_whole_compound(collider)).then_some(collider)
    }

    #[inline(always)]
    pub fn slot_of(&self, id: u32) -> u32 {
        if is_piece(id) {
            self.pieces.all[(id - PIECE) as usize].slot
        } else {
            id
        }
    }

    #[inline(always)]
    pub fn id(&self, collider: Collider) -> u32 {
        match collider.is_piece() {
            true => PIECE + collider.piece,
            false => self.tag(collider.place).slot,
        }
    }

    #[inline(always)]
    pub fn piece(&self, collider: Collider) -> Option<&StoredPiece> {
        collider
            .is_piece()
            .then(|| &self.pieces.all[collider.piece as usize])
    }

    #[inline(always)]
    pub fn is_whole_compound(&self, collider: Collider) -> bool {
        !collider.is_piece() && self.tag(collider.place).is_compound()
    }

    #[inline]
    pub fn hull_of(&self, collider: Collider) -> &Hull {
        self.hulls.get(match self.piece(collider) {
            Some(piece) => piece.hull,
            None => self.tag(collider.place).hull,
        })
    }

    #[inline]
    pub fn filter_of(&self, collider: Collider) -> Filter {
        self.piece(collider)
            .map_or(self.filter(collider.place), |piece| piece.filter)
    }

    #[inline]
    pub fn is_sensor(&self, collider: Collider) -> bool {
        cfg!(feature = "sensors")
            && (self.piece(collider)).map_or(self.tag(collider.place).sensor, |piece| piece.sensor)
    }

    /// Whether it is a segment that is solid only on the side of its second edge.
    pub fn is_one_sided(&self, collider: Collider) -> bool {
        self.piece(collider).is_some_and(|piece| piece.one_sided)
    }

    /// Whether a point in a collider's coordinates is on the side from which that is not solid.
    pub fn is_behind(&self, collider: Collider, point: Vec2) -> bool {
        self.is_one_sided(collider) && {
            let hull = self.hull_of(collider);
            hull.normals[1].dot(point - hull.shape.vertices()[0]) < 0.0
        }
    }

    /// Its index among its compound's pieces; 0 for a plain body.
    pub fn piece_index(&self, collider: Collider) -> u32 {
        self.piece(collider).map_or(0, |piece| piece.index)
    }

    /// Friction and restitution.
    pub fn surface_of(&self, collider: Collider) -> (f32, f32) {
        if let Some(piece) = self.piece(collider) {
            return (piece.friction, piece.restitution);
        }
        let material = self.material(collider.place);
        (material.friction, material.restitution)
    }

    #[inline]
    pub fn tread_of(&self, collider: Collider) -> Tread {
        match self.piece(collider) {
            Some(piece) => piece.tread,
            None => (self.treads.get(self.tag(collider.place).slot as usize))
                .copied()
                .unwrap_or_default(),
        }
    }

    /// In the body's coordinates.
    pub fn local_pose(&self, collider: Collider) -> Pose {
        self.piece(collider)
            .map_or(Pose::default(), |piece| piece.pose)
    }

    /// In the world.
    #[inline]
    pub fn shape_pose(&self, collider: Collider) -> Pose {
        let (place, mut origin) = (collider.place, self.pose(collider.place));
        if !place.is_static() {
            origin = self.origin(place, origin);
        }
        self.piece(collider)
            .map_or(origin, |piece| origin.carry(piece.pose))
    }

    /// The same before the last step.
    pub fn previous_shape_pose(&self, collider: Collider) -> Pose {
        let center = Pose::from_quad(self.group(Group::Previous, collider.place));
        self.origin(collider.place, center)
            .carry(self.local_pose(collider))
    }

    /// Where a shape has come from. A body that was only just put in its place has no pose before the last
    /// step, so its velocity tells.
    pub fn departure(&self, collider: Collider) -> Pose {
        let (place, mut pose) = (collider.place, self.previous_shape_pose(collider));
        if !place.is_static()
            && self.group(Group::Previous, place) == self.group(Group::Pose, place)
        {
            let [x, y, ..] = self.group(Group::Velocity, place);
            pose.position -= Vec2::new(x, y) * self.step;
        }
        pose
    }

    /// Of a piece in the static tree, and otherwise of the whole body.
    #[inline]
    pub fn proposed_bounds(&self, collider: Collider) -> Aabb {
        match self.piece(collider) {
            Some(piece) if collider.place.is_static() => self.statics.tree.bounds(piece.leaf),
            _ => *self.bounds(collider.place),
        }
    }

    compact! {
        /// A static shape has one, and so has any piece.
        #[inline]
        pub fn seam_cell(&self, collider: Collider) -> Option<&SeamCell> {
            if collider.is_piece() {
                return Some(&self.pieces.seams[collider.piece as usize]);
            }
            (collider.place.is_static()).then(|| &self.statics.seams[collider.place.row()])
        }
    }

    /// Visits a body's one shape, or all its pieces, as `colliders_in` does.
    pub fn each_shape(&self, place: Place, visit: &mut dyn FnMut(Collider) -> bool) -> bool {
        if !self.tag(place).is_compound() {
            return visit(Collider::whole(place));
        }
        let root = self.pieces.summary(self.tag(place).slot).root;
        (self.pieces).each(root, &mut |piece| visit(Collider { place, piece }))
    }

    /// Visits a collider, or the pieces of a whole compound that may overlap some bounds in the
    /// world, while `visit` returns true. Returns whether it got through them all.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn colliders_in(
        &self,
        collider: Collider,
        bounds: &Aabb,
        visit: &mut dyn FnMut(Collider) -> bool,
    ) -> bool {
        if !self.is_whole_compound(collider) {
            return visit(collider);
        }
        let local = bounds.carried(self.shape_pose(collider).sees(Pose::default()));
        self.pieces_in(collider.place, &local, visit)
    }

    /// The same for bounds in a compound's own coordinates.
    pub fn pieces_in(
        &self,
        place: Place,
        bounds: &Aabb,
        visit: &mut dyn FnMut(Collider) -> bool,
    ) -> bool {
        let root = self.pieces.summary(self.tag(place).slot).root;
        !cfg!(feature = "compounds")
            || (self.pieces).descend(root, bounds, &mut |piece| visit(Collider { place, piece }))
    }

    /// Whether two shapes could ever have a contact; for a whole compound, whether a piece might.
    #[inline]
    pub fn colliders_meet(&self, a: Collider, b: Collider) -> bool {
        let (of_a, of_b) = (self.tag(a.place), self.tag(b.place));
        let (sensor_a, sensor_b) = (self.is_sensor(a), self.is_sensor(b));
        let pushes = (of_a.kind == BodyKind::Dynamic) | (of_b.kind == BodyKind::Dynamic);
        let senses = (sensor_a | sensor_b) & !(a.place.is_static() & b.place.is_static());
        let solid =
            (!sensor_a || self.is_whole_compound(a)) && (!sensor_b || self.is_whole_compound(b));
        self.are_allowed(a, b) & (senses | (solid & pushes))
    }

    /// Whether filters, groups and joints let two shapes meet, whatever their kinds.
    #[inline(always)]
    pub fn are_allowed(&self, a: Collider, b: Collider) -> bool {
        let (of_a, of_b) = (self.tag(a.place), self.tag(b.place));
        let is_of_one_group = of_a.flags & of_b.flags & flag::GROUPED != 0
            && self.collision_group(a.place) == self.collision_group(b.place);
        let is_allowed = match is_of_one_group {
            true => self.collision_group(a.place) > 0,
            false => self.filter_of(a).meets(self.filter_of(b)),
        };
        is_allowed & (of_a.is_enabled() & of_b.is_enabled())
            && !(of_a.has(flag::JOINED) & of_b.has(flag::JOINED)
                && self.joined.contains(super::ordered([of_a.slot, of_b.slot])))
    }

    pub fn may_meet(&self, a: Place, b: Place) -> bool {
        self.colliders_meet(Collider::whole(a), Collider::whole(b))
    }

    /// Whether it can be left out of the broad phase.
    pub fn meets_nothing(&self, collider: Collider) -> bool {
        !self.tag(collider.place).is_enabled()
            || (self.filter_of(collider).meets_nothing()
                && self.collision_group(collider.place) <= 0)
    }
}
