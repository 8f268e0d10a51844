//! Reading bodies, contacts and events.

use super::World;
use crate::base::event::Event;
use crate::base::handle::Handle;
use crate::base::hash::mix;
use crate::base::lanes::Lanes;
use crate::base::math::{Pose, Vec2};
use crate::bodies::layout::Group;
use crate::bodies::{BodyDef, BodyKind, BodyState, Mass, Part, flag, user_value};
use crate::collision::{self, Kind};
use crate::contacts::{Links, field};
use crate::geometry::manifold::ABSENT;
use crate::geometry::{Figure, Shape};
use alloc::vec::Vec;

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

/// Two solid shapes that touched when the last step began, as they lie now.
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
    /// The index of each shape among its compound's pieces; 0 for a body of one shape.
    pub pieces: [usize; 2],
    points: [ContactPoint; 2],
    count: usize,
}

impl Contact {
    /// One point, or the two ends of the stretch along which two edges face each other.
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..self.count]
    }
}

/// The guess, or the float next to it if only that fits: undoing a rounded sum may miss by one.
fn nearby(guess: f32, fits: impl Fn(f32) -> bool) -> f32 {
    let near = [guess, guess.next_up(), guess.next_down()];
    near.into_iter().find(|&it| fits(it)).unwrap_or(guess)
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

    /// The number of pairs of bodies that touch, asleep or awake. Sensor overlaps do not count.
    pub fn contact_count(&self) -> usize {
        self.contacts.touching_pairs()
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
        let previous = Pose::from_quad(bodies.group(Group::Previous, place));
        let mut velocity = Vec2::new(x, y);
        // A walker is stopped at the end of each step.
        if tag.has(flag::WALKER) && velocity == Vec2::ZERO {
            velocity = (center.position - previous.position) * (1.0 / self.tuning.step);
        }
        let mass = bodies.material(place).mass;
        let fixed_rotation = tag.has(flag::FIXED_ROTATION);
        Some(BodyState {
            kind: tag.kind,
            pose: bodies.origin(place, center),
            previous_pose: bodies.origin(place, previous),
            center: center.position,
            velocity,
            spin,
            mass,
            inertia: if fixed_rotation {
                0.0
            } else {
                mass * bodies.inertia_per_mass(place)
            },
            fixed_rotation,
            gravity_scale: bodies.gravity_scale(place),
            collision_group: bodies.collision_group(place),
            bullet: tag.is_bullet(),
            enabled: tag.is_enabled(),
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

    /// A body's shape, unless it is a compound.
    pub fn shape(&self, handle: Handle) -> Option<Shape> {
        self.bodies
            .slots
            .resolve(handle)
            .filter(|&place| !self.bodies.tag(place).is_compound())
            .map(|place| self.bodies.hull(place).shape)
    }

    /// The definition of a body like this one as it is now. A compound's goes with its
    /// [`parts`](Self::parts). The world keeps only what a damping does in a substep, so the
    /// damping is one that does the same.
    pub fn body_def(&self, handle: Handle) -> Option<BodyDef> {
        let (bodies, state) = (&self.bodies, self.body(handle)?);
        let place = bodies.slots.resolve(handle)?;
        let response = bodies.response(place);
        let (shape, is_dynamic) = (self.shape(handle), state.kind == BodyKind::Dynamic);
        let damping = |decay| if is_dynamic { self.damping(decay) } else { 0.0 };
        let is_spread = is_dynamic && shape.is_none();
        let (rotation, center) = (state.pose.rotation, bodies.center(place));
        let offset = rotation.apply(center);
        let per_mass = bodies.inertia_per_mass(place);
        let (mass, inertia) = (state.mass, state.mass * per_mass);
        Some(BodyDef {
            shape: shape.unwrap_or(Shape::POINT),
            position: Vec2::new(
                nearby(state.pose.position.x, |x| x + offset.x == state.center.x),
                nearby(state.pose.position.y, |y| y + offset.y == state.center.y),
            ),
            mass: if is_dynamic {
                Mass::Total(mass)
            } else {
                Mass::Density(1.0)
            },
            linear_damping: damping(response.linear_decay),
            angular_damping: damping(response.angular_decay),
            asleep: !state.awake && state.enabled && state.kind != BodyKind::Static,
            center: is_spread.then_some(center),
            inertia: is_spread.then(|| nearby(inertia, |it| mass * (it / mass) == inertia)),
            ..self.definition(handle, place).ok()?
        })
    }

    /// One part for each convex piece of a compound, in their order. The world keeps no densities:
    /// the mass is in the [`body_def`](Self::body_def).
    pub fn parts(&self, handle: Handle) -> Option<Vec<Part>> {
        let (bodies, place) = (&self.bodies, self.bodies.slots.resolve(handle)?);
        let root =
            (bodies.tag(place).is_compound()).then(|| bodies.pieces.summary(handle.slot).root)?;
        let (mut pieces, mut nodes) = (Vec::new(), Vec::from([root]));
        while let Some(node) = nodes.pop() {
            if let Some(piece) = bodies.pieces.all.get(node as usize) {
                pieces.push(piece);
                nodes.extend(piece.children);
            }
        }
        pieces.sort_unstable_by_key(|piece| piece.index);
        let parts = pieces.into_iter().map(|piece| {
            let shape = bodies.hulls.get(piece.hull).shape;
            let [surface_speed, rolling_resistance] = piece.tread.numbers();
            Part {
                figure: match piece.one_sided {
                    true => Figure::Chain {
                        points: shape.vertices().into(),
                        closed: false,
                        two_sided: false,
                    },
                    false => Figure::Convex(shape),
                },
                pose: piece.pose,
                density: 1.0,
                friction: piece.friction,
                restitution: piece.restitution,
                surface_speed,
                rolling_resistance,
                filter: piece.filter,
                sensor: piece.sensor,
            }
        });
        Some(parts.collect())
    }

    /// The [`Platform::payload`](crate::Platform) bytes of a moving body.
    pub fn payload(&self, handle: Handle) -> Option<&[u8]> {
        let place = self.bodies.slots.resolve(handle)?;
        (!place.is_static()).then(|| self.bodies.moving.table.read_payload(place.row()))
    }

    /// The force and the torque that have been applied to a body since the last step.
    pub fn applied_force(&self, handle: Handle) -> Option<(Vec2, f32)> {
        let place = self.bodies.slots.resolve(handle)?;
        let [x, y, torque, _] = match self.bodies.tag(place).has(flag::WALKER) {
            true => [0.0; 4],
            false => self.bodies.group(Group::Force, place),
        };
        Some((Vec2::new(x, y), torque))
    }

    /// Of the dampings with this decay, one with few decimals, which is likely the one given.
    fn damping(&self, decay: f32) -> f32 {
        // Positive floats ascend as their bits do, and the decay falls as they ascend.
        let (mut low, mut high) = (0, f32::MAX.to_bits());
        while low < high {
            let middle = low + (high - low) / 2;
            match self.tuning.decay(f32::from_bits(middle)) > decay {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        let least = f32::from_bits(low);
        let rounded =
            [1.0, 1e1, 1e2, 1e3, 1e4].map(|scale| (least * scale + 0.9) as u32 as f32 / scale);
        (rounded
            .into_iter()
            .find(|&it| self.tuning.decay(it) == decay))
        .unwrap_or(least)
    }

    /// The pose to draw: that before the last step at an `alpha` of 0, and the current one at 1.
    pub fn interpolated_pose(&self, handle: Handle, alpha: f32) -> Option<Pose> {
        self.bodies
            .slots
            .resolve(handle)
            .map(|place| self.bodies.interpolate(place, alpha))
    }

    /// The events of the last step, in an order that is the same on every platform: the ends that
    /// edits caused before it, then its begins, then its ends.
    pub fn events(&self) -> &[Event] {
        &self.contacts.events[..self.delivered]
    }

    /// Every contact, in no set order. Two compounds may have several.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        self.contacts
            .graph
            .ids_in_use()
            .filter_map(|id| self.describe(id))
    }

    /// The contacts of one body, which may be their `a` or their `b`, in no set order. It costs
    /// nothing for the contacts of other bodies.
    pub fn contacts_of(&self, handle: Handle) -> impl Iterator<Item = Contact> {
        let mut links = self
            .contains(handle)
            .then(|| Links::of(&self.bodies, handle.slot));
        core::iter::from_fn(move || links.as_mut()?.next(&self.contacts.graph))
            .filter_map(|(id, _)| self.describe(id))
    }

    /// A hash of every body's handle, pose and velocity. Two machines that have made the same calls
    /// on the same release get the same one, so a game can compare them to find a desync.
    pub fn hash(&self) -> u64 {
        self.handles().fold(0, |hash, handle| {
            let place = self.bodies.slots.place(handle.slot);
            let [x, y, spin, _] = self.bodies.group(Group::Velocity, place);
            let numbers = self
                .bodies
                .pose(place)
                .quad()
                .into_iter()
                .chain([x, y, spin]);
            numbers.fold(mix(hash ^ !handle.to_bits()), |hash, number| {
                mix(hash ^ u64::from(number.to_bits()))
            })
        })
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
    fn describe(&self, id: u32) -> Option<Contact> {
        let graph = &self.contacts.graph;
        let edge = Some(graph.edge(id)).filter(|edge| edge.kind != Kind::Sensor)?;
        let pair = graph.colliders(&self.bodies, id);
        let [a, b] = edge.slots.map(|slot| self.bodies.slots.handle(slot));
        let (normal, found) = collision::nearest(&self.bodies, pair);
        let count = if found[1].1 < 0.5 * ABSENT { 2 } else { 1 };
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
        Some(Contact {
            pieces: pair.map(|collider| self.bodies.piece_index(collider) as usize),
            a,
            b,
            normal,
            friction_impulse: self.contacts.rows.get(edge.row, field::TANGENT_TOTAL),
            points,
            count,
        })
    }
}
