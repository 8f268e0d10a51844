//! What every engine has, and only the barest firmware goes without.

use physlab_engine::{Figure, Shape, Solver};

use super::Program;

/// The cargo features of this crate that `basics` stands for.
pub const BASICS: [&str; 5] = ["circles", "restitution", "sensors", "sleep", "impulse"];
/// Which of them this build has.
pub const BASICS_BUILT: [bool; BASICS.len()] = [
    cfg!(feature = "circles"),
    cfg!(feature = "restitution"),
    cfg!(feature = "sensors"),
    cfg!(feature = "sleep"),
    cfg!(feature = "impulse"),
];

impl Program {
    /// Those of the [`BASICS`] that its settings and bodies use. A build that plays actions has them all.
    pub fn basics(&self) -> impl Iterator<Item = &'static str> {
        let is_circle = |shape: &Shape| shape.radius().is_some_and(|radius| radius > 0.0);
        let bodies = || self.definitions();
        let parts = || self.compounds.iter().flat_map(|compound| compound.parts());
        let used: [bool; BASICS.len()] = [
            bodies().any(|body| is_circle(&body.shape))
                || parts().any(|part| matches!(&part.figure, Figure::Convex(it) if is_circle(it))),
            bodies().any(|body| body.restitution != 0.0)
                || parts().any(|part| part.restitution != 0.0),
            bodies().any(|body| body.sensor) || parts().any(|part| part.sensor),
            self.settings.sleep,
            matches!(self.settings.solver, Solver::Impulse { .. }),
        ];
        (BASICS.into_iter().zip(used)).filter_map(|(name, is_used)| is_used.then_some(name))
    }
}
