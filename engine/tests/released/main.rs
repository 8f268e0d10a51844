//! The examples of the first release, byte for byte: programs written then must keep working.
//! Never edit them. If one breaks, mend the engine. `ci/check-semver` checks that they are unchanged.

#[expect(unused_attributes, reason = "`no_std` counts only in a crate's root")]
mod fixed_pool;

mod bouncing_ball;
mod save_and_restore;
