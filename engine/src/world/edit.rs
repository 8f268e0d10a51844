//! Changing bodies between steps.

use super::World;
use crate::base::error::{BodyError, SetupError};
use crate::base::handle::Handle;
use crate::base::math::{Pose, Vec2};
use crate::bodies::layout::Group;
use crate::bodies::{
    BodyKind, Filter, GravityScale, Material, Place, Response, Tread, check_amounts, check_built,
    check_finite, check_pose, flag, inverse_mass, user_numbers,
};
use crate::solver::Tuning;

impl World {
    /// Puts a body's shape origin somewhere else at once, with nothing to interpolate.
    pub fn set_pose(&mut self, handle: Handle, pose: Pose) -> Result<(), BodyError> {
        let center = pose
            .normalized()
            .moved_to(self.bodies.center(self.resolve(handle)?));
        check_pose(pose).and(check_pose(center))?;
        self.wake_around(handle.slot, true);
        let place = self.resolve(handle)?;
        self.finder.remove(&mut self.bodies, place);
        if place.is_static() {
            self.bodies.statics.rows[place.row()].pose = center;
        } else {
            self.bodies
                .moving
                .table
                .set(Group::Pose, place.row(), center.quad());
            self.bodies
                .moving
                .table
                .set(Group::Previous, place.row(), center.quad());
        }
        self.bodies.refit(place, center);
        self.enter(place);
        Ok(())
    }

    /// Sets the velocity of a dynamic or kinematic body's centre. A static body ignores it.
    pub fn set_velocity(&mut self, handle: Handle, velocity: Vec2) -> Result<(), BodyError> {
        let [_, _, spin, _] = self.bodies.group(Group::Velocity, self.resolve(handle)?);
        check_finite(&[velocity.x, velocity.y]).map(|()| {
            self.drive(
                handle.slot,
                Group::Velocity,
                [velocity.x, velocity.y, spin, 0.0],
            )
        })
    }

    /// Sets the spin of a dynamic or kinematic body. A static body ignores it, and so does one of
    /// fixed rotation.
    pub fn set_spin(&mut self, handle: Handle, spin: f32) -> Result<(), BodyError> {
        let place = self.resolve(handle)?;
        check_finite(&[spin])?;
        if !self.bodies.tag(place).has(flag::FIXED_ROTATION) {
            let [x, y, ..] = self.bodies.group(Group::Velocity, place);
            self.drive(handle.slot, Group::Velocity, [x, y, spin, 0.0]);
        }
        Ok(())
    }

    /// Sets a dynamic body's mass, and scales its inertia alike. Other kinds ignore it.
    pub fn set_mass(&mut self, handle: Handle, mass: f32) -> Result<(), BodyError> {
        let Some(place) = self.dynamic(handle, &[mass])? else {
            return Ok(());
        };
        let [inverse_mass, inverse_inertia] = inverse_mass(
            mass,
            self.bodies.inertia_per_mass(place),
            self.bodies.tag(place).has(flag::FIXED_ROTATION),
        )?;
        let response = Response {
            inverse_mass,
            inverse_inertia,
            ..self.bodies.response(place)
        };
        let material = Material {
            mass,
            ..self.bodies.material(place)
        };
        self.drive(handle.slot, Group::Mass, response.quad());
        self.drive(handle.slot, Group::Material, material.quad());
        self.contacts.update_mass(&self.bodies, handle.slot);
        self.joints.update_mass(&self.bodies, handle.slot);
        Ok(())
    }

    /// Changes which bodies it meets, for every part of a compound alike. The contacts that the new
    /// filter forbids end.
    pub fn set_filter(&mut self, handle: Handle, filter: Filter) -> Result<(), BodyError> {
        let place = self.resolve(handle)?;
        let compound = self.bodies.tag(place).is_compound();
        if compound || self.bodies.filter(place) != filter {
            self.wake_around(handle.slot, true);
            let place = self.resolve(handle)?;
            self.finder.remove(&mut self.bodies, place);
            self.bodies.set_filter(place, filter);
            if compound {
                self.bodies
                    .each_piece(handle.slot, &mut |bodies, collider| {
                        bodies.pieces.all[collider.piece as usize].filter = filter;
                        bodies.pieces.seams[collider.piece as usize].forget();
                    });
            }
            self.contacts.drop_of(&mut self.bodies, handle.slot, false);
            self.enter(place);
        }
        Ok(())
    }

    /// Sets friction and restitution, for every part of a compound alike. They count at once in
    /// the contacts that the body has, and what it touches wakes. `None` leaves one as it is.
    pub fn set_material(
        &mut self,
        handle: Handle,
        friction: impl Into<Option<f32>>,
        restitution: impl Into<Option<f32>>,
    ) -> Result<(), BodyError> {
        self.resolve(handle)?;
        let given = [friction.into(), restitution.into()];
        let over = |a, b| (given[0].unwrap_or(a), given[1].unwrap_or(b));
        check_amounts(&given.map(Option::unwrap_or_default))?;
        check_built(given[1].unwrap_or_default(), false, true)?;
        self.wake_around(handle.slot, true);
        let (place, bodies) = (self.resolve(handle)?, &mut self.bodies);
        if bodies.tag(place).is_compound() {
            bodies.each_piece(handle.slot, &mut |bodies, collider| {
                let piece = &mut bodies.pieces.all[collider.piece as usize];
                (piece.friction, piece.restitution) = over(piece.friction, piece.restitution);
            });
        } else if place.is_static() {
            let body = &mut bodies.statics.rows[place.row()];
            (body.friction, body.restitution) = over(body.friction, body.restitution);
        } else {
            let mut material = bodies.material(place);
            (material.friction, material.restitution) =
                over(material.friction, material.restitution);
            bodies
                .moving
                .table
                .set(Group::Material, place.row(), material.quad());
        }
        self.contacts.update_material(&self.bodies, handle.slot);
        Ok(())
    }

    /// Sets [`surface_speed`](crate::BodyDef::surface_speed) and
    /// [`rolling_resistance`](crate::BodyDef::rolling_resistance) in the same way.
    pub fn set_surface(
        &mut self,
        handle: Handle,
        speed: impl Into<Option<f32>>,
        rolling_resistance: impl Into<Option<f32>>,
    ) -> Result<(), BodyError> {
        let place = self.resolve(handle)?;
        let given = [speed.into(), rolling_resistance.into()];
        Tread::new(given[0].unwrap_or(0.0), given[1].unwrap_or(0.0))?;
        let over = |old: Tread| {
            let [speed, resistance] = old.numbers();
            Tread::new(given[0].unwrap_or(speed), given[1].unwrap_or(resistance)).unwrap_or(old)
        };
        let bodies = &self.bodies;
        if bodies.each_shape(place, &mut |shape| {
            bodies.tread_of(shape) == over(bodies.tread_of(shape))
        }) {
            return Ok(());
        }
        if bodies.tag(place).is_compound() {
            self.bodies
                .each_piece(handle.slot, &mut |bodies, collider| {
                    bodies.pieces.all[collider.piece as usize].tread =
                        over(bodies.tread_of(collider));
                });
        } else {
            let tread = over(self.bodies.tread_of(crate::bodies::Collider::whole(place)));
            self.make_room_for_tread(tread)?;
            self.bodies.treads[handle.slot as usize] = tread;
        }
        self.wake_around(handle.slot, true);
        self.contacts.update_material(&self.bodies, handle.slot);
        Ok(())
    }

    /// Sets the share of gravity that a body feels, and wakes it if that is another. A static body ignores it.
    pub fn set_gravity_scale(&mut self, handle: Handle, scale: f32) -> Result<(), BodyError> {
        let place = self.resolve(handle)?;
        check_finite(&[scale])?;
        if !place.is_static() && scale != self.bodies.gravity_scale(place) {
            self.make_room_for_scales()?;
            self.bodies.moving.gravity_scales[place.row()] = GravityScale(scale);
            self.wake(handle.slot);
        }
        Ok(())
    }

    /// Sets a dynamic body's linear and angular damping. Other kinds ignore them.
    pub fn set_damping(
        &mut self,
        handle: Handle,
        linear: f32,
        angular: f32,
    ) -> Result<(), BodyError> {
        let place = self.dynamic(handle, &[])?;
        check_amounts(&[linear, angular])?;
        if let Some(place) = place {
            let response = Response {
                linear_decay: self.tuning.decay(linear),
                angular_decay: self.tuning.decay(angular),
                ..self.bodies.response(place)
            };
            self.drive(handle.slot, Group::Mass, response.quad());
        }
        Ok(())
    }

    /// Changes gravity, and wakes every body if it is another than before.
    pub fn set_gravity(&mut self, gravity: Vec2) -> Result<(), SetupError> {
        if !gravity.is_finite() {
            return Err(SetupError::Invalid("gravity"));
        }
        if gravity != self.settings.gravity {
            self.settings.gravity = gravity;
            self.tuning = Tuning::new(&self.settings);
            (0..self.bodies.slots.all.len() as u32).for_each(|slot| self.wake(slot));
        }
        Ok(())
    }

    /// Sets the caller's own value.
    pub fn set_user(&mut self, handle: Handle, user: u64) -> Result<(), BodyError> {
        let place = self.resolve(handle)?;
        if place.is_static() {
            self.bodies.statics.rows[place.row()].user = user;
        } else {
            self.bodies
                .moving
                .table
                .set(Group::User, place.row(), user_numbers(user));
        }
        Ok(())
    }

    /// The [`Platform::payload`](crate::Platform) bytes of a moving body. They start as zeros, and
    /// snapshots leave them out.
    pub fn payload_mut(&mut self, handle: Handle) -> Option<&mut [u8]> {
        let place = self
            .resolve(handle)
            .ok()
            .filter(|place| !place.is_static())?;
        Some(self.bodies.moving.table.payload(place.row()))
    }

    /// Adds a force at a dynamic body's centre, and a torque, for the next step only. Other kinds
    /// ignore them, and so does a disabled body.
    pub fn apply_force(
        &mut self,
        handle: Handle,
        force: Vec2,
        torque: f32,
    ) -> Result<(), BodyError> {
        if let Some(place) = self.dynamic(handle, &[force.x, force.y, torque])?
            && self.bodies.tag(place).is_enabled()
        {
            self.accumulate(handle.slot, place, Group::Force, [force.x, force.y, torque])?;
            self.forces = true;
        }
        Ok(())
    }

    /// Applies an impulse at a dynamic body's centre, and an angular one. Other kinds ignore them.
    pub fn apply_impulse(
        &mut self,
        handle: Handle,
        impulse: Vec2,
        angular: f32,
    ) -> Result<(), BodyError> {
        let Some(place) = self.dynamic(handle, &[impulse.x, impulse.y, angular])? else {
            return Ok(());
        };
        let Response {
            inverse_mass,
            inverse_inertia,
            ..
        } = self.bodies.response(place);
        self.accumulate(
            handle.slot,
            place,
            Group::Velocity,
            [
                inverse_mass * impulse.x,
                inverse_mass * impulse.y,
                inverse_inertia * angular,
            ],
        )
    }

    /// Adds a force at a point of the world, for the next step only. Only a dynamic body feels it.
    pub fn apply_force_at(
        &mut self,
        handle: Handle,
        force: Vec2,
        point: Vec2,
    ) -> Result<(), BodyError> {
        self.apply_force(handle, force, self.lever(handle, point)?.cross(force))
    }

    /// Applies an impulse at a point of the world. Only a dynamic body feels it.
    pub fn apply_impulse_at(
        &mut self,
        handle: Handle,
        impulse: Vec2,
        point: Vec2,
    ) -> Result<(), BodyError> {
        self.apply_impulse(handle, impulse, self.lever(handle, point)?.cross(impulse))
    }

    fn lever(&self, handle: Handle, point: Vec2) -> Result<Vec2, BodyError> {
        Ok(point - self.bodies.pose(self.resolve(handle)?).position)
    }

    pub(super) fn resolve(&self, handle: Handle) -> Result<Place, BodyError> {
        self.bodies.slots.resolve(handle).ok_or(BodyError::Stale)
    }

    /// Checks a handle and its arguments, and gives the place if the body is dynamic.
    fn dynamic(&self, handle: Handle, arguments: &[f32]) -> Result<Option<Place>, BodyError> {
        let place = self.resolve(handle)?;
        check_finite(arguments)?;
        Ok((self.bodies.tag(place).kind == BodyKind::Dynamic).then_some(place))
    }

    fn accumulate(
        &mut self,
        slot: u32,
        place: Place,
        group: Group,
        change: [f32; 3],
    ) -> Result<(), BodyError> {
        let old = self.bodies.group(group, place);
        let new = [
            old[0] + change[0],
            old[1] + change[1],
            old[2] + change[2],
            0.0,
        ];
        check_finite(&new).map(|()| self.drive(slot, group, new))
    }

    /// Sets a group of a moving body, and wakes all that this may set in motion.
    fn drive(&mut self, slot: u32, group: Group, values: [f32; 4]) {
        match self.bodies.tag(self.bodies.slots.place(slot)).kind {
            BodyKind::Static => return,
            BodyKind::Kinematic => self.wake_around(slot, true),
            BodyKind::Dynamic => self.wake(slot),
        }
        let place = self.bodies.slots.place(slot);
        // A walker that has stopped and is given a velocity keeps it.
        if self.has_walkers && self.bodies.group(group, place)[..3] == [0.0; 3] {
            self.bodies.tag_mut(place).flags &= !flag::WALKER;
        }
        self.bodies.moving.table.set(group, place.row(), values);
    }
}
