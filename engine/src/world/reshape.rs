//! Giving a body other shapes.

use super::World;
use super::insert::{Form, center_of};
use crate::base::error::BodyError;
use crate::base::handle::Handle;
use crate::base::math::{Pose, Vec2};
use crate::bodies::layout::Group;
use crate::bodies::{BodyDef, BodyKind, Collider, Mass, Material, Place, Response, flag};
use crate::geometry::Shape;

impl World {
    /// Gives a body one shape in place of those that it has. It keeps its handle, joints, pose, velocity and
    /// density, and a compound the material and filter of its first part. Where either has no area, it keeps its mass.
    ///
    /// What it touches wakes. Its contacts end, and begin again in the next step if they may. The shape
    /// that it has already changes nothing.
    ///
    /// A dynamic body or a walker that would grow through the front of a one-sided chain is moved clear of it.
    pub fn set_shape(&mut self, handle: Handle, shape: &Shape) -> Result<(), BodyError> {
        let (bodies, place) = (&self.bodies, self.resolve(handle)?);
        if self.shape(handle) == Some(*shape) {
            return Ok(());
        }
        let mut first = Collider::whole(place);
        bodies.each_shape(place, &mut |collider| {
            if bodies.piece_index(collider) == 0 {
                first = collider;
            }
            true
        });
        let mut def = self.reshaped(handle, shape.area())?;
        let tread = bodies.tread_of(first);
        (def.shape, def.filter, def.sensor) =
            (*shape, bodies.filter_of(first), bodies.is_sensor(first));
        (def.friction, def.restitution) = bodies.surface_of(first);
        def.validate()?;
        let (mut form, center) = (Form::of_shape(&def)?, center_of(&def, shape.centroid())?);
        let solid = [(shape, Pose::default(), def.filter)].into_iter();
        let lifted = self.clear_of_chains(place, solid.filter(|_| !def.sensor));
        self.make_room_for_tread(tread)?;
        form.hull = self.acquire_hull(shape)?;
        let place = self.replace_form(handle.slot, &def, form, center);
        if let Some(own) = self.bodies.treads.get_mut(handle.slot as usize) {
            *own = tread;
        }
        self.bodies.set_filter(place, def.filter);
        self.settle(place, center);
        lifted.map_or(Ok(()), |pose| self.set_pose(handle, pose))
    }

    /// The same with the shapes of a compound, which bring their own materials and filters. The body keeps
    /// its mean density, and the parts' densities say how that is spread.
    #[cfg(feature = "compounds")]
    pub fn set_compound(
        &mut self,
        handle: Handle,
        compound: &crate::bodies::Compound,
    ) -> Result<(), BodyError> {
        let (pieces, place) = (compound.pieces(), self.resolve(handle)?);
        let def = self.reshaped(handle, pieces.iter().map(|piece| piece.shape.area()).sum())?;
        compound.mass(&def)?;
        let spread = compound.spread(&def);
        let form = Form::new(
            &def,
            flag::COMPOUND,
            spread.weighted_area,
            spread.inertia_per_mass,
        )?;
        let center = center_of(&def, spread.center)?;
        let solids = pieces.iter().filter_map(|piece| {
            let part = &compound.parts()[piece.part];
            (!part.sensor).then_some((&piece.shape, piece.pose, part.filter))
        });
        let lifted = self.clear_of_chains(place, solids);
        let freed = match self.bodies.tag(place).is_compound() {
            true => self.bodies.pieces.summary(handle.slot).count as usize,
            false => 0,
        };
        self.make_room_for_pieces(pieces.len().saturating_sub(freed), place.is_static())?;
        self.acquire_hulls(compound)?;
        let place = self.replace_form(handle.slot, &def, form, center);
        self.store_compound(compound, spread, handle.slot);
        self.settle(place, center);
        lifted.map_or(Ok(()), |pose| self.set_pose(handle, pose))
    }

    /// The body as it is, with the mass that it would have with that area.
    fn reshaped(&self, handle: Handle, area: f32) -> Result<BodyDef, BodyError> {
        let (bodies, place, mut old) = (&self.bodies, self.resolve(handle)?, 0.0);
        bodies.each_shape(place, &mut |shape| {
            old += bodies.hull_of(shape).shape.area();
            true
        });
        let growth = if old > 0.0 && area > 0.0 {
            area / old
        } else {
            1.0
        };
        Ok(BodyDef {
            mass: Mass::Total(bodies.material(place).mass * growth),
            ..self.definition(handle, place)?
        })
    }

    /// Takes a body's shapes away, and writes all that follows from the new ones into its row.
    fn replace_form(&mut self, slot: u32, def: &BodyDef, form: Form, center: Pose) -> Place {
        self.wake_around(slot, true);
        let place = self.leave(slot);
        let bodies = &self.bodies;
        let old = bodies.pose(place);
        let previous = Pose::from_quad(bodies.group(Group::Previous, place));
        self.release_shapes(place);
        let tag = self.bodies.tag_mut(place);
        (tag.hull, tag.sensor) = (form.hull, def.sensor);
        tag.flags = tag.flags & !(flag::ROUND | flag::COMPOUND) | form.flags;
        if def.kind == BodyKind::Static {
            let body = &mut self.bodies.statics.rows[place.row()];
            (body.friction, body.restitution) = (def.friction, def.restitution);
            return place;
        }
        let shift = center.position - old.position;
        let [x, y, ..] = self.bodies.group(Group::Velocity, place);
        let Vec2 { x, y } = Vec2::new(x, y) + shift.left() * def.spin;
        let response = Response {
            inverse_mass: form.inverse_mass,
            inverse_inertia: form.inverse_inertia,
            ..self.bodies.response(place)
        };
        let material = Material {
            friction: def.friction,
            restitution: def.restitution,
            mass: form.mass,
            ..self.bodies.material(place)
        };
        let previous = if previous == old {
            center
        } else {
            previous.moved_to(old.rotation.undo(shift))
        };
        for (group, numbers) in [
            (Group::Velocity, [x, y, def.spin, 0.0]),
            (Group::Pose, center.quad()),
            (Group::Previous, previous.quad()),
            (Group::Mass, response.quad()),
            (Group::Material, material.quad()),
        ] {
            self.bodies.moving.table.set(group, place.row(), numbers);
        }
        place
    }

    fn settle(&mut self, place: Place, center: Pose) {
        self.bodies.refit(place, center);
        (self.joints).update_mass(&self.bodies, self.bodies.tag(place).slot);
        self.enter(place);
    }
}
