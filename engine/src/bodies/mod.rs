//! Everything that is stored about bodies.
//!
//! A layout owns pose, velocity, mass, forces and the cold fields. Bounds, filters and tags are
//! plain columns in every layout.

mod bounds;
mod checkpoint;
mod collider;
mod columns;
mod compound;
mod definition;
mod ground;
mod hulls;
pub(crate) mod layout;
mod moving;
mod numbers;
mod piece_tree;
mod pieces;
mod place;
mod seams;
mod slots;
mod statics;
mod tag;

use crate::base::error::OutOfMemory;
use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Rotation, Vec2};
use crate::base::memory::Pool;
use crate::base::pair_counts::PairCounts;
use crate::base::stamps::{Paged, Stamped};
use crate::bodies::layout::{Group, Table};
use crate::geometry::{Extent, Hull};
use alloc::boxed::Box;
pub(crate) use bounds::{bounds_of, odometer_after, reach_of};
pub(crate) use collider::{Collider, is_piece};
pub(crate) use columns::Columns;
pub(crate) use compound::Spread;
pub use compound::{Compound, MassProperties, Part, Piece};
pub use definition::{BodyDef, BodyKind, BodyState, Filter, Mass};
pub(crate) use definition::{
    Tread, check_amounts, check_built, check_finite, check_pose, inverse_mass,
};
pub(crate) use moving::{GravityScale, number};
pub(crate) use numbers::{Material, Response, user_numbers, user_value};
pub(crate) use pieces::{Pieces, StoredPiece, Summary};
pub(crate) use place::Place;
pub(crate) use seams::SeamCell;
pub(crate) use slots::Slots;
pub(crate) use statics::Static;
pub(crate) use tag::{Tag, flag};

/// Two slots, the lower first.
#[inline(always)]
pub(crate) fn ordered([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

pub(crate) struct Bodies {
    pub slots: slots::Slots,
    pub hulls: hulls::Hulls,
    pub moving: moving::Moving,
    pub statics: Stamped<statics::Statics>,
    pub pieces: Pieces,
    /// The collision groups, by slot. Empty until a body has one, unless the world is fixed.
    pub groups: Paged<i32>,
    /// Those of the bodies of one shape, likewise.
    pub treads: Paged<Tread>,
    /// Of the moving table.
    columns: Columns,
    /// The pairs of slots that a joint keeps from meeting, as [`ordered`] gives them.
    pub joined: PairCounts,
    pub margin: f32,
    /// Shapes count as flush with each other within this distance.
    pub flush: f32,
    /// The length of a step, in seconds.
    step: f32,
}

impl Bodies {
    pub fn new(table: Box<dyn Table>, margin: f32, step: f32) -> Self {
        Self {
            slots: Default::default(),
            hulls: Default::default(),
            moving: moving::Moving::new(table),
            statics: Default::default(),
            pieces: Default::default(),
            groups: Default::default(),
            treads: Default::default(),
            columns: Default::default(),
            joined: Default::default(),
            margin,
            flush: (0.05 * margin).greater(1e-4),
            step,
        }
    }

    pub fn len(&self) -> usize {
        self.moving.len + self.statics.len()
    }

    pub fn grow_moving(&mut self, rows: usize) -> Result<(), OutOfMemory> {
        self.columns.grow(rows)?;
        self.moving.grow(rows)
    }

    pub fn grow_statics(&mut self, rows: usize) -> Result<(), OutOfMemory> {
        if rows > self.statics.capacity {
            self.statics.grow(rows)?;
        }
        Ok(())
    }

    pub fn moving_columns(&self) -> &Columns {
        &self.columns
    }

    fn columns(&self, place: Place) -> &Columns {
        match place.is_static() {
            true => &self.statics.columns,
            false => &self.columns,
        }
    }

    fn columns_mut(&mut self, place: Place) -> &mut Columns {
        match place.is_static() {
            true => &mut self.statics.columns,
            false => &mut self.columns,
        }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub fn tag(&self, place: Place) -> &Tag {
        &self.columns(place).tags[place.row()]
    }

    pub fn tag_mut(&mut self, place: Place) -> &mut Tag {
        &mut self.columns_mut(place).tags[place.row()]
    }

    pub fn filter(&self, place: Place) -> Filter {
        self.columns(place).filters[place.row()]
    }

    pub fn set_filter(&mut self, place: Place, filter: Filter) {
        self.columns_mut(place).filters[place.row()] = filter;
    }

    pub fn bounds(&self, place: Place) -> &Aabb {
        &self.columns(place).bounds[place.row()]
    }

    /// The one shape of a body that is not a compound.
    pub fn hull(&self, place: Place) -> &Hull {
        self.hulls.get(self.tag(place).hull)
    }

    /// Disabled bodies count too.
    pub fn has_sleepers(&self) -> bool {
        cfg!(feature = "sleep") && self.moving.awake < self.moving.len
    }

    pub fn is_awake(&self, place: Place) -> bool {
        (place.0 as usize) < self.moving.awake
    }

    /// The body's centre in its own coordinates.
    #[inline]
    pub fn center(&self, place: Place) -> Vec2 {
        let tag = self.tag(place);
        match tag.kind {
            BodyKind::Dynamic if tag.is_compound() => self.pieces.summary(tag.slot).spread.center,
            BodyKind::Dynamic => self.hulls.get(tag.hull).shape.centroid(),
            _ => Vec2::ZERO,
        }
    }

    /// About the centre of mass, were the body dynamic.
    pub fn inertia_per_mass(&self, place: Place) -> f32 {
        let tag = self.tag(place);
        if tag.is_compound() {
            self.pieces.summary(tag.slot).spread.inertia_per_mass
        } else {
            self.hull(place).shape.inertia_per_mass()
        }
    }

    /// What lies around all the body's shapes, in its own coordinates.
    pub fn extent(&self, place: Place) -> Extent {
        let tag = self.tag(place);
        if tag.is_compound() {
            self.pieces.summary(tag.slot).extent
        } else {
            self.hull(place).extent()
        }
    }

    pub fn collision_group(&self, place: Place) -> i32 {
        let tag = self.tag(place);
        if tag.has(flag::GROUPED) {
            self.groups[tag.slot as usize]
        } else {
            0
        }
    }

    pub fn gravity_scale(&self, place: Place) -> f32 {
        let scales = &self.moving.gravity_scales;
        scales.get(place.0 as usize).copied().unwrap_or_default().0
    }

    /// The pose of the body's centre.
    pub fn pose(&self, place: Place) -> Pose {
        if place.is_static() {
            self.statics.rows[place.row()].pose
        } else {
            Pose::from_quad(self.moving.table.pose(place.row()))
        }
    }

    /// A group of a body of any kind: a static one has no velocity, mass or force.
    pub fn group(&self, group: Group, place: Place) -> [f32; 4] {
        if !place.is_static() {
            return self.moving.table.get(group, place.row());
        }
        let body = &self.statics.rows[place.row()];
        match group {
            Group::Pose | Group::Previous => body.pose.quad(),
            Group::Material => [body.friction, body.restitution, 0.0, 0.0],
            _ => [0.0; 4],
        }
    }

    pub fn material(&self, place: Place) -> Material {
        Material::from_quad(self.group(Group::Material, place))
    }

    pub fn response(&self, place: Place) -> Response {
        Response::from_quad(self.group(Group::Mass, place))
    }

    /// See [`number::ODOMETER`].
    #[inline]
    pub fn odometer(&self, place: Place) -> f32 {
        let column = self.moving.numbers.get(number::ODOMETER);
        *column
            .and_then(|it| it.get(place.0 as usize))
            .unwrap_or(&0.0)
    }

    pub fn set_odometer(&mut self, place: Place, odometer: f32) {
        if let Some(column) = self.moving.numbers.get_mut(number::ODOMETER) {
            column[place.row()] = odometer;
        }
    }

    /// Whether a moving body has anything to look for among the static ones.
    pub fn may_meet_statics(&self, place: Place) -> bool {
        let tag = self.tag(place);
        self.statics.sensors > 0 || tag.kind == BodyKind::Dynamic || tag.sensor
    }

    /// Recomputes what follows from a body's shape and its new pose.
    pub fn refit(&mut self, place: Place, pose: Pose) {
        let (
            padding,
            Extent {
                middle,
                half,
                radius,
                harmless_depth,
            },
        ) = (0.5 * self.margin, self.extent(place));
        let bounds = if place.is_static() && self.tag(place).is_compound() {
            Aabb::between(middle - half, middle + half)
                .carried(pose)
                .padded(padding)
        } else if place.is_static() {
            self.hull(place).shape.bounds_at(pose).padded(padding)
        } else {
            let middle = middle - self.center(place);
            let extent = [half.x, half.y, radius, middle.x, middle.y];
            for (column, value) in self.moving.numbers[number::EXTENT..].iter_mut().zip(extent) {
                column[place.row()] = value;
            }
            #[cfg(feature = "continuous")]
            {
                self.moving.numbers[number::FAST][place.row()] =
                    self.fast_reach(place, harmless_depth);
            }
            Aabb::from_quad(bounds_of(pose.quad(), extent, padding))
        };
        self.columns_mut(place).bounds[place.row()] = bounds;
    }

    /// See [`number::FAST`].
    fn fast_reach(&self, place: Place, harmless_depth: f32) -> f32 {
        let tag = self.tag(place);
        match tag.kind {
            BodyKind::Kinematic if !tag.sensor => f32::INFINITY,
            // Even at rest, a bullet may be hit.
            _ if tag.is_bullet() => -1.0,
            // Within the margin a contact is there in time.
            _ => harmless_depth.greater(0.5 * self.margin),
        }
    }

    /// The pose of a shape's origin, from that of its body's centre.
    pub fn origin(&self, place: Place, center: Pose) -> Pose {
        center.moved_to(-self.center(place))
    }

    /// The body's shape origin, `alpha` of the way through its last step.
    pub fn interpolate(&self, place: Place, alpha: f32) -> Pose {
        let from = Pose::from_quad(self.group(Group::Previous, place));
        let to = self.pose(place);
        let blend = |from: Vec2, to: Vec2| from * (1.0 - alpha) + to * alpha;
        let axis = blend(from.rotation.axis(), to.rotation.axis()).direction();
        let rotation = axis.map_or(to.rotation, |(axis, _)| Rotation::from_axis(axis));
        self.origin(
            place,
            Pose {
                position: blend(from.position, to.position),
                rotation,
            },
        )
    }

    /// Exchanges two moving bodies' rows.
    pub fn swap(&mut self, a: usize, b: usize) {
        self.moving.swap(a, b);
        let Columns {
            tags,
            filters,
            bounds,
        } = &mut self.columns;
        tags.swap(a, b);
        filters.swap(a, b);
        bounds.swap(a, b);
        self.slots.all[tags[a].slot as usize].place = Place::moving(a);
        self.slots.all[tags[b].slot as usize].place = Place::moving(b);
    }

    /// Moves a moving body to a vacant row.
    pub fn relocate(&mut self, from: usize, to: usize) {
        self.moving.relocate(from, to);
        let Columns {
            tags,
            filters,
            bounds,
        } = &mut self.columns;
        (tags[to], filters[to], bounds[to]) = (tags[from], filters[from], bounds[from]);
        self.slots.all[tags[to].slot as usize].place = Place::moving(to);
    }

    pub fn bytes(&self) -> usize {
        let tables = self.moving.bytes() + self.statics.bytes();
        tables
            + self.slots.bytes()
            + self.joined.bytes()
            + self.hulls.bytes()
            + self.pieces.bytes()
            + self.groups.bytes()
            + self.treads.bytes()
            + self.columns.bytes()
    }
}
