//! The character mover.
//!
//! It works out where a kinematic body should be after the coming step, and gives it the velocity that
//! takes it there. So the step moves it like any other body, for contacts, sensors and drawing.

mod escape;
mod ground;
mod solids;
mod stride;
mod types;

use super::World;
use crate::base::error::BodyError;
use crate::base::handle::Handle;
use crate::base::lanes::Lanes;
use crate::base::math::{Pose, Vec2};
use crate::bodies::layout::Group;
use crate::bodies::{BodyKind, Place, check_amounts, check_finite, flag};
use core::f32::consts::FRAC_PI_2;
use solids::Solids;
use stride::Stride;
pub use types::{Footing, Surface, Walker};

impl World {
    /// Has the coming step move a kinematic body by one step's worth of `velocity`, as a character.
    /// Call it before each step, after setting the velocities of platforms. Its state then has the velocity that it
    /// got, but it goes no farther without another call.
    ///
    /// - It slides along the solids that its filter meets, 5 mm from them, and does not turn.
    /// - Gravity is the caller's: the downward part of `velocity` is its fall, and an upward part a jump.
    /// - On ground it keeps its sideways speed up and down slopes and kerbs, and never slips.
    /// - Platforms and conveyors carry it, and platforms push it. Inside a solid it goes to a free place nearby.
    /// - It stands on dynamic bodies and pushes them. They stop it, but do not push it.
    /// - A one-sided chain holds it only from the front.
    ///
    /// A body that is not kinematic is [`BodyError::OutOfRange`], and a disabled one stays where it is.
    /// It allocates nothing.
    ///
    /// ```
    /// use physlab_engine::{BodyDef, BodyKind, Settings, Shape, Vec2, Walker, World};
    ///
    /// let mut world = World::new(Settings::default())?;
    /// let mut def = BodyDef::new(Shape::rectangle(20.0, 1.0)?);
    /// def.kind = BodyKind::Static;
    /// let floor = world.insert(&def)?;
    /// (def.kind, def.shape, def.position.y) = (BodyKind::Kinematic, Shape::circle(0.5)?, 3.0);
    /// let hero = world.insert(&def)?;
    ///
    /// let (mut velocity, mut ground) = (Vec2::new(2.0, 0.0), None);
    /// for _ in 0..60 {
    ///     velocity.y -= 10.0 / 60.0;
    ///     let footing = world.walk(hero, velocity, &Walker::default())?;
    ///     if footing.ground.is_some() || footing.ceiling.is_some() {
    ///         velocity.y = 0.0;
    ///     }
    ///     ground = footing.ground;
    ///     world.step()?;
    /// }
    /// assert_eq!(ground.unwrap().body, floor);
    /// assert!((world.body(hero).unwrap().center - Vec2::new(2.0, 1.0)).length() < 0.01);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn walk(
        &mut self,
        body: Handle,
        velocity: Vec2,
        walker: &Walker,
    ) -> Result<Footing, BodyError> {
        let (tag, step) = (*self.bodies.tag(self.resolve(body)?), self.tuning.step);
        check_finite(&[velocity.length(), walker.up.unwrap_or_default().length()])?;
        check_amounts(&[walker.max_slope, walker.step_height, walker.push_force])?;
        if tag.kind != BodyKind::Kinematic || walker.max_slope >= FRAC_PI_2 {
            return Err(BodyError::OutOfRange);
        } else if !tag.is_enabled() {
            return Ok(Footing::default());
        }
        let stride = Stride::new(Solids::new(self, body, walker), velocity * step);
        let Stride {
            solids,
            at,
            leap,
            crushed,
            ..
        } = stride;
        let [ground, wall, ceiling, pushed] =
            [stride.ground, stride.wall, stride.ceiling, stride.pushed]
                .map(|touch| touch.map(|touch| solids.describe(touch)));
        let (
            Solids {
                origin, up, skin, ..
            },
            got,
        ) = (solids, (at - leap) * (1.0 / step));
        check_finite(&[got.x, got.y])?;
        if leap != Vec2::ZERO {
            self.set_pose(
                body,
                Pose {
                    position: origin.position + leap,
                    ..origin
                },
            )?;
        }
        // One that stands still lets what it touches sleep.
        if got != Vec2::ZERO
            || self.bodies.group(Group::Velocity, self.resolve(body)?)[..3] != [0.0; 3]
        {
            self.set_velocity(body, got)?;
            self.set_spin(body, 0.0)?;
        }
        self.bodies.tag_mut(self.resolve(body)?).flags |= flag::WALKER;
        self.has_walkers = true;
        if let Some(load) = pushed {
            // The ground bears its fall, and carries it.
            let own = ground.map_or(velocity, |ground| {
                velocity - up * velocity.dot(up) + ground.velocity
            });
            let closing = (load.velocity - own).dot(load.normal);
            if closing > 0.0 {
                self.note_approach(body, load.normal * -closing)?;
                // The push waits until it has arrived, or the load would be gone before they touch.
                if (load.velocity - got).dot(load.normal) * step <= skin {
                    let needed = self.bodies.material(self.resolve(load.body)?).mass * closing;
                    let impulse = load.normal * -needed.lesser(walker.push_force * step);
                    // An impulse too great for a number is left out.
                    let _ = self.apply_impulse(load.body, impulse, 0.0);
                }
            }
        }
        Ok(Footing {
            ground,
            wall,
            ceiling,
            velocity: got,
            crushed,
        })
    }

    /// Keeps for the coming step how fast a walker runs into a load, which its own velocity does not tell
    /// since it stops short. No force moves a kinematic body, so that group is free.
    fn note_approach(&mut self, body: Handle, Vec2 { x, y }: Vec2) -> Result<(), BodyError> {
        self.wake(body.slot);
        let row = self.resolve(body)?.row();
        self.bodies
            .moving
            .table
            .set(Group::Force, row, [x, y, 0.0, 0.0]);
        self.forces = true;
        Ok(())
    }

    /// Ends a step for the bodies that have walked in it.
    pub(super) fn stop_walkers(&mut self) {
        for row in 0..self.bodies.moving.awake {
            if self.bodies.tag(Place::moving(row)).has(flag::WALKER) {
                self.bodies.moving.table.set(Group::Velocity, row, [0.0; 4]);
            }
        }
    }
}
