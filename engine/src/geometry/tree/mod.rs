//! A tree of boxes with eight in each node, and all its leaves at one depth. It is edited as a B-tree is,
//! and built anew once it has had as many edits as it has leaves. Its shape never affects a result.

mod build;
mod node;
mod search;
mod store;

pub(crate) use store::Tree;
