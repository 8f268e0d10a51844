//! Names for the numbers of the groups that are neither a pose nor a motion.

/// [`Group::Mass`](super::layout::Group). All zeros for a static body.
#[derive(Clone, Copy)]
pub(crate) struct Response {
    pub inverse_mass: f32,
    pub inverse_inertia: f32,
    /// The shares of velocity and of spin that damping leaves after a substep.
    pub linear_decay: f32,
    pub angular_decay: f32,
}

impl Response {
    pub fn from_quad(
        [inverse_mass, inverse_inertia, linear_decay, angular_decay]: [f32; 4],
    ) -> Self {
        Self {
            inverse_mass,
            inverse_inertia,
            linear_decay,
            angular_decay,
        }
    }

    pub fn quad(self) -> [f32; 4] {
        [
            self.inverse_mass,
            self.inverse_inertia,
            self.linear_decay,
            self.angular_decay,
        ]
    }
}

/// [`Group::Material`](super::layout::Group).
#[derive(Clone, Copy)]
pub(crate) struct Material {
    pub friction: f32,
    pub restitution: f32,
    /// In kilograms; 0 unless the body is dynamic.
    pub mass: f32,
    pub extra_iterations: f32,
}

impl Material {
    pub fn from_quad([friction, restitution, mass, extra_iterations]: [f32; 4]) -> Self {
        Self {
            friction,
            restitution,
            mass,
            extra_iterations,
        }
    }

    pub fn quad(self) -> [f32; 4] {
        [
            self.friction,
            self.restitution,
            self.mass,
            self.extra_iterations,
        ]
    }
}

/// [`Group::User`](super::layout::Group).
pub(crate) fn user_numbers(user: u64) -> [f32; 4] {
    [0, 16, 32, 48].map(|shift| f32::from((user >> shift) as u16))
}

pub(crate) fn user_value(numbers: [f32; 4]) -> u64 {
    numbers
        .into_iter()
        .rfold(0, |user, number| user << 16 | u64::from(number as u16))
}
