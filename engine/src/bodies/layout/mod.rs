//! How moving bodies lie in memory.
//!
//! A layout only says where each number is, and does no arithmetic. The kernels are written once,
//! over [`View`], and solve in place. On a host the built-in array layouts are declarations. Their own
//! files serve microcontrollers, where they take less flash.
#![allow(unsafe_code)]

mod addresses;
mod aos;
mod aosoa;
mod declared;
mod group;
mod heap;
mod hybrid;
mod soa;
mod storage;
mod table;
mod view;

pub(crate) use addresses::{Addresses, way};
pub(crate) use aos::Aos;
pub(crate) use aosoa::Aosoa;
pub use declared::{Block, Declaration, DeclarationError, FieldGroup};
pub(crate) use declared::{
    Choice, Declared, Eights, Exact, Gathered, Job, Structs, Views, Walked, way_of,
};
pub(crate) use group::{Group, Record};
pub(crate) use heap::Heap;
pub(crate) use hybrid::Hybrid;
pub(crate) use soa::Soa;
pub(crate) use storage::Storage;
use storage::{LINE, column_stride, words};
pub(crate) use table::{Table, table};
pub(crate) use view::{Cursor, View};
