//! Reading bodies, contacts and events.

use super::World;
use super::edit::user_value;
use crate::base::lanes::Lanes;
use crate::bodies::layout::Group;
use crate::collision::Kind;
use crate::collision::{self, ABSENT};
use crate::contacts::{Edge, field};
use crate::{BodyState, Event, Handle, Pose, Shape, Vec2};

/// Where two bodies touch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// Halfway between the two surfaces.
    pub position: Vec2,
    /// The gap along the normal; negative for an overlap.
    pub separation: f32,
    /// What pushed `b` along the normal here over the last step in which it was awake, in N·s.
    pub impulse: f32,
}

/// Two solid bodies that touched when the last step began, as they lie now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// One body: the one that is not dynamic, if there is such.
    pub a: Handle,
    /// The other.
    pub b: Handle,
    /// A unit vector from `a` to `b`.
    pub normal: Vec2,
    /// What pushed `b` along the normal turned a quarter counter-clockwise, in N·s.
    pub friction_impulse: f32,
    points: [ContactPoint; 2],
    count: usize,
}

impl Contact {
    /// One point, or the two ends of the stretch along which two edges face each other.
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..self.count]
    }
}

impl World {
    /// The number of bodies, of every kind.
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    /// Whether there is no body.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of dynamic and kinematic bodies that are awake.
    pub fn awake_count(&self) -> usize {
        self.bodies.moving.awake
    }

    /// The number of touching pairs, asleep or awake. Sensor overlaps do not count.
    pub fn contact_count(&self) -> usize {
        self.contacts.graph.len - self.contacts.sensors
    }

    /// The number of steps taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Whether a handle's body is still there.
    #[inline]
    pub fn contains(&self, handle: Handle) -> bool {
        self.bodies.slots.resolve(handle).is_some()
    }

    /// Every body, in handle order.
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        let slots = &self.bodies.slots;
        (0..slots.all.len() as u32)
            .map(|slot| slots.handle(slot))
            .filter(|&handle| self.contains(handle))
    }

    /// A body's state, unless it has been removed.
    pub fn body(&self, handle: Handle) -> Option<BodyState> {
        let (bodies, place) = (&self.bodies, self.bodies.slots.resolve(handle)?);
        let (tag, center) = (bodies.tag(place), bodies.pose(place));
        let [x, y, spin, _] = bodies.group(Group::Velocity, place);
        let mass = bodies.material(place).mass;
        Some(BodyState {
            kind: tag.kind,
            pose: bodies.origin(place, center),
            previous_pose: bodies
                .origin(place, Pose::from_quad(bodies.group(Group::Previous, place))),
            center: center.position,
            velocity: Vec2::new(x, y),
            spin,
            mass,
            inertia: mass * bodies.hull(place).shape.inertia_per_mass(),
            awake: bodies.is_awake(place),
            sensor: tag.sensor,
            filter: bodies.filter(place),
            user: if place.is_static() {
                bodies.statics.rows[place.row()].user
            } else {
                user_value(bodies.group(Group::User, place))
            },
        })
    }

    /// A body's shape.
    pub fn shape(&self, handle: Handle) -> Option<Shape> {
        self.bodies
            .slots
            .resolve(handle)
            .map(|place| self.bodies.hull(place).shape)
    }

    /// The pose to draw: that before the last step at an `alpha` of 0, and the current one at 1.
    pub fn interpolated_pose(&self, handle: Handle, alpha: f32) -> Option<Pose> {
        self.bodies
            .slots
            .resolve(handle)
            .map(|place| self.bodies.interpolate(place, alpha))
    }

    /// The events of the last step, in an order that is the same on every platform: the ends that
    /// removals and filters caused before it, then its begins, then its ends.
    pub fn events(&self) -> &[Event] {
        &self.contacts.events[..self.delivered]
    }

    /// Every contact, in no set order.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        self.contacts
            .graph
            .in_use()
            .filter(|edge| edge.kind != Kind::Sensor)
            .map(|edge| self.describe(edge))
    }

    /// The deepest overlap among the contacts, or 0.
    pub fn penetration(&self) -> f32 {
        let depth = |contact: Contact| {
            contact
                .points()
                .iter()
                .fold(0.0, |most, point| (-point.separation).greater(most))
        };
        self.contacts()
            .map(depth)
            .fold(0.0, |most, depth| depth.greater(most))
    }

    /// Collides the bodies anew, so that what is read does not carry the cache's small error.
    fn describe(&self, edge: &Edge) -> Contact {
        let places = edge.slots.map(|slot| self.bodies.slots.place(slot));
        let [a, b] = edge.slots.map(|slot| self.bodies.slots.handle(slot));
        let (normal, found) = collision::nearest(&self.bodies, places);
        let count = if found[1].1 < ABSENT { 2 } else { 1 };
        let totals = field::POINTS.map(|point| self.contacts.rows.get(edge.row, point.total));
        let impulses = if count == 2 {
            totals
        } else {
            [totals[0] + totals[1], 0.0]
        };
        let points = [0, 1].map(|index| {
            let (position, separation) = found[index];
            ContactPoint {
                position,
                separation,
                impulse: impulses[index],
            }
        });
        Contact {
            a,
            b,
            normal,
            friction_impulse: self.contacts.rows.get(edge.row, field::TANGENT_TOTAL),
            points,
            count,
        }
    }
}
