//! Changing how a body moves.

use super::World;
use super::insert::{Form, center_of};
use crate::base::error::BodyError;
use crate::base::handle::Handle;
use crate::base::math::Pose;
use crate::bodies::layout::Group;
use crate::bodies::{BodyDef, BodyKind, Collider, Mass, Material, Place, Response, flag};
use crate::geometry::Shape;

impl World {
    /// Makes a body static, kinematic or dynamic where it is. `mass` counts only for a dynamic one,
    /// as in a [`BodyDef`]. Its contacts end, and begin again in the next step if they may.
    /// It keeps its joints.
    ///
    /// Damping starts from 0. A static body keeps no velocity, gravity scale or payload.
    pub fn set_kind(
        &mut self,
        handle: Handle,
        kind: BodyKind,
        mass: Mass,
    ) -> Result<(), BodyError> {
        let place = self.resolve(handle)?;
        let tag = *self.bodies.tag(place);
        let def = BodyDef {
            kind,
            mass,
            ..self.definition(handle, place)?
        };
        def.check_numbers()?;
        if kind == tag.kind {
            return Ok(());
        }
        let (area, centroid) = if tag.is_compound() {
            let mut one_sided = false;
            self.bodies.each_piece(tag.slot, &mut |bodies, piece| {
                one_sided |= bodies.is_one_sided(piece)
            });
            if one_sided && kind == BodyKind::Dynamic {
                return Err(BodyError::OutOfRange);
            }
            let spread = self.bodies.pieces.summary(tag.slot).spread;
            (spread.weighted_area, spread.center)
        } else {
            let shape = &self.bodies.hull(place).shape;
            (shape.area(), shape.centroid())
        };
        let form = Form {
            hull: tag.hull,
            ..Form::new(&def, tag.flags, area, self.bodies.inertia_per_mass(place))?
        };
        let center = center_of(&def, centroid)?;
        let shift = center.position - self.bodies.pose(place).position;
        let def = BodyDef {
            velocity: def.velocity + shift.left() * def.spin,
            ..def
        };
        let changes_table = place.is_static() || kind == BodyKind::Static;
        if changes_table {
            self.make_room(&def, false)?;
            #[cfg(feature = "compounds")]
            if tag.is_compound() {
                self.make_room_for_pieces(0, kind == BodyKind::Static)?;
            }
        }
        self.wake_around(tag.slot, true);
        let mut place = self.leave(tag.slot);
        if changes_table {
            self.vacate_row(place);
            place = self.add_row(&def, form, center, Some(tag.slot));
        } else {
            self.rewrite_row(place, &def, form, center);
        }
        self.bodies.tag_mut(place).flags &= !flag::WALKER;
        if tag.is_compound() {
            self.bodies.each_piece(tag.slot, &mut |bodies, collider| {
                bodies.pieces.seams[collider.piece as usize].forget()
            });
        }
        self.bodies.refit(place, center);
        self.joints.update_kind(&mut self.bodies, tag.slot);
        self.introduce(place, false);
        Ok(())
    }

    /// What would make the body as it is now, apart from its shapes, mass and damping.
    pub(super) fn definition(&self, handle: Handle, place: Place) -> Result<BodyDef, BodyError> {
        let state = self.body(handle).ok_or(BodyError::Stale)?;
        let material = self.bodies.material(place);
        let [surface_speed, rolling_resistance] =
            self.bodies.tread_of(Collider::whole(place)).numbers();
        Ok(BodyDef {
            surface_speed,
            rolling_resistance,
            enabled: state.enabled,
            position: state.pose.position,
            rotation: state.pose.rotation,
            velocity: state.velocity,
            spin: state.spin,
            friction: material.friction,
            restitution: material.restitution,
            filter: state.filter,
            sensor: state.sensor,
            extra_iterations: material.extra_iterations as u8,
            user: state.user,
            fixed_rotation: self.bodies.tag(place).has(flag::FIXED_ROTATION),
            gravity_scale: state.gravity_scale,
            collision_group: state.collision_group,
            bullet: state.bullet,
            kind: state.kind,
            shape: Shape::POINT,
            mass: Mass::Total(state.mass),
            linear_damping: 0.0,
            angular_damping: 0.0,
            asleep: false,
            center: None,
            inertia: None,
        })
    }

    /// Turns a dynamic body into a kinematic one, or back, in its row.
    fn rewrite_row(&mut self, place: Place, def: &BodyDef, form: Form, center: Pose) {
        let response = Response {
            inverse_mass: form.inverse_mass,
            inverse_inertia: form.inverse_inertia,
            linear_decay: 1.0,
            angular_decay: 1.0,
        };
        let material = Material {
            mass: form.mass,
            ..self.bodies.material(place)
        };
        for (group, numbers) in [
            (
                Group::Velocity,
                [def.velocity.x, def.velocity.y, def.spin, 0.0],
            ),
            (Group::Pose, center.quad()),
            (Group::Previous, center.quad()),
            (Group::Mass, response.quad()),
            (Group::Material, material.quad()),
            (Group::Force, [0.0; 4]),
        ] {
            self.bodies.moving.table.set(group, place.row(), numbers);
        }
        self.bodies.tag_mut(place).kind = def.kind;
    }
}
