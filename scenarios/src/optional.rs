//! State that belongs to a cargo feature.
//!
//! Without the feature it takes no room and is known to be empty, so the optimiser drops the code
//! that would work on it, and no use of it needs a `cfg`.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

/// A `T` if `N` is 1, and nothing if it is 0.
#[derive(Clone, Debug)]
pub struct Optional<T, const N: usize>([T; N]);

pub type IfActions<T> = Optional<T, { cfg!(feature = "actions") as usize }>;
pub type IfCompounds<T> = Optional<T, { cfg!(feature = "compounds") as usize }>;
pub type IfEdits<T> = Optional<T, { cfg!(feature = "edits") as usize }>;
pub type IfJoints<T> = Optional<T, { cfg!(feature = "joints") as usize }>;
pub type IfQueries<T> = Optional<T, { cfg!(feature = "queries") as usize }>;
pub type IfRollback<T> = Optional<T, { cfg!(feature = "rollback") as usize }>;
pub type IfWalking<T> = Optional<T, { cfg!(feature = "walking") as usize }>;

impl<T, const N: usize> Optional<T, N> {
    /// Calls `make` only in a build that has the feature.
    pub fn new(mut make: impl FnMut() -> T) -> Self {
        Self(core::array::from_fn(|_| make()))
    }
}

impl<T: Default, const N: usize> Default for Optional<T, N> {
    fn default() -> Self {
        Self::new(T::default)
    }
}

impl<T, const N: usize> Optional<Option<T>, N> {
    #[inline(always)]
    pub fn get(&self) -> Option<&T> {
        self.0.first()?.as_ref()
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.first_mut()?.as_mut()
    }

    /// Makes the value, unless it is there already or the build lacks the feature.
    pub fn make<E>(&mut self, make: impl FnOnce() -> Result<T, E>) -> Result<(), E> {
        if let Some(vacant @ None) = self.0.first_mut() {
            *vacant = Some(make()?);
        }
        Ok(())
    }
}

/// The reader fills the lists, and it has every feature.
#[cfg(feature = "ron")]
impl<T> Optional<Vec<T>, 1> {
    pub fn push(&mut self, item: T) {
        self.0[0].push(item);
    }
}

impl<T, const N: usize> Deref for Optional<Vec<T>, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.0.first().map_or(&[], Vec::as_slice)
    }
}

impl<T> DerefMut for Optional<Vec<T>, 1> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0[0]
    }
}
