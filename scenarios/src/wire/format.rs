//! The format of numbers, lists, structs and enums.

use alloc::vec::Vec;
use core::fmt;

use crate::optional::Optional;

/// Why bytes are not a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    /// It goes on in bytes that have not come.
    CutShort,
    /// No further bytes could make it one.
    Damaged,
    /// It does not fit in memory.
    OutOfMemory,
    /// It needs a cargo feature that this build lacks.
    Lacking,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CutShort => "the bytes are cut short",
            Self::Damaged => "the bytes are damaged",
            Self::OutOfMemory => "the value does not fit in memory",
            Self::Lacking => "the value needs a feature that this build lacks",
        })
    }
}

impl core::error::Error for DecodeError {}

/// Takes the bytes that are written.
pub type Sink<'a> = dyn FnMut(u8) + 'a;

/// A value that can cross the link.
pub trait Wire: Sized {
    /// Writes the value.
    fn put(&self, sink: &mut Sink);

    /// Reads one value, which means nothing if the reader has failed.
    fn take(reader: &mut Reader) -> Self;

    /// The value as bytes.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.put(&mut |byte| bytes.push(byte));
        bytes
    }

    /// The value that `bytes` start with, and the bytes after it. Whatever they hold, it does not
    /// panic, and takes memory only in step with their number.
    fn from_bytes(bytes: &[u8]) -> Result<(Self, &[u8]), DecodeError> {
        let mut reader = Reader {
            rest: bytes,
            error: None,
        };
        let value = Self::take(&mut reader);
        reader.error.map_or(Ok((value, reader.rest)), Err)
    }
}

/// The first error sticks, and reading goes on with zeros, so that no field needs a branch.
pub struct Reader<'a> {
    rest: &'a [u8],
    error: Option<DecodeError>,
}

impl Reader<'_> {
    /// Records an error, and gives the value to go on with.
    pub fn fail<T>(&mut self, error: DecodeError, stand_in: T) -> T {
        self.error.get_or_insert(error);
        stand_in
    }

    /// Reads a number below `bound`.
    #[inline(never)]
    pub fn below(&mut self, bound: usize) -> usize {
        match u32::take(self) as usize {
            number if number < bound => number,
            _ => self.fail(DecodeError::Damaged, 0),
        }
    }

    /// An item takes a byte at least, so a false length cannot ask for much.
    #[inline(never)]
    fn length(&mut self) -> usize {
        match u32::take(self) as usize {
            length if length <= self.rest.len() => length,
            _ => self.fail(DecodeError::CutShort, 0),
        }
    }
}

/// Implements [`Wire`] for structs. A field that is left out does not compile, unless the struct is
/// `#[non_exhaustive]` and so names a value to start from, after `..`.
/// A build has no code to write a struct that is `in` a feature that it lacks, since it makes none.
#[doc(hidden)]
#[macro_export]
macro_rules! wire_structs {
    ($($name:ident $(in $part:literal)? { $($field:ident),* $(..$start:expr)? })*) => {$(
        impl $crate::wire::Wire for $name {
            fn put(&self, sink: &mut $crate::wire::Sink) {
                if true $(&& cfg!(feature = $part))? {
                    $($crate::wire::Wire::put(&self.$field, sink);)*
                }
            }

            fn take(reader: &mut $crate::wire::Reader) -> Self {
                $crate::wire_structs!(@take reader $($field)* $(..$start)?)
            }
        }
    )*};
    (@take $reader:ident $($field:ident)*) => {
        Self { $($field: $crate::wire::Wire::take($reader)),* }
    };
    (@take $reader:ident $($field:ident)* ..$start:expr) => {{
        let mut value = $start;
        $(value.$field = $crate::wire::Wire::take($reader);)*
        value
    }};
}

/// Implements [`Wire`] for enums. A variant that is left out does not compile.
#[doc(hidden)]
#[macro_export]
macro_rules! wire_enums {
    ($($name:ident {
        $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)?
    })*) => {$(const _: () = {
        use $crate::wire::{Reader, Sink, Wire};

        #[derive(Clone, Copy)]
        enum Tag { $($variant),* }

        impl Wire for $name {
            fn put(&self, sink: &mut Sink) {
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        sink(Tag::$variant as u8);
                        $($($item.put(sink);)*)?
                        $($($field.put(sink);)*)?
                    })*
                }
            }

            fn take(reader: &mut Reader) -> Self {
                const TAGS: &[Tag] = &[$(Tag::$variant),*];
                match TAGS[reader.below(TAGS.len())] {
                    $(Tag::$variant => {
                        $($(let $item = Wire::take(reader);)*)?
                        $($(let $field = Wire::take(reader);)*)?
                        Self::$variant $(($($item),*))? $({ $($field),* })?
                    })*
                }
            }
        }
    };)*};
}

pub use {wire_enums, wire_structs};

/// Implements [`Wire`] for types that cross as another: how to make that, and how to come back.
macro_rules! wire_as {
    ($($name:ty as $other:ty: $to:expr, $from:expr;)*) => {$(
        impl $crate::wire::Wire for $name {
            fn put(&self, sink: &mut $crate::wire::Sink) {
                let to: fn(Self) -> $other = $to;
                $crate::wire::Wire::put(&to(*self), sink);
            }

            fn take(reader: &mut $crate::wire::Reader) -> Self {
                let from: fn($other) -> Self = $from;
                from($crate::wire::Wire::take(reader))
            }
        }
    )*};
}

pub(super) use wire_as;

wire_as! {
    i32 as u32: i32::cast_unsigned, u32::cast_signed;
    // With its bytes reversed, a round value is short too.
    f32 as u32: |float| float.to_bits().swap_bytes(), |word| f32::from_bits(word.swap_bytes());
    u64 as (u32, u32):
        |long| (long as u32, (long >> 32) as u32),
        |(low, high)| u64::from(high) << 32 | u64::from(low);
}

impl Wire for u8 {
    fn put(&self, sink: &mut Sink) {
        sink(*self);
    }

    #[inline(never)]
    fn take(reader: &mut Reader) -> Self {
        match reader.rest.split_off_first() {
            Some(&byte) => byte,
            None => reader.fail(DecodeError::CutShort, 0),
        }
    }
}

impl Wire for u32 {
    #[inline(never)]
    fn put(&self, sink: &mut Sink) {
        let mut rest = *self;
        while rest >= 0x80 {
            sink(rest as u8 | 0x80);
            rest >>= 7;
        }
        sink(rest as u8);
    }

    #[inline(never)]
    fn take(reader: &mut Reader) -> Self {
        let (mut word, mut shift) = (0, 0);
        loop {
            let byte = u8::take(reader);
            if shift == 28 && byte > 0xF {
                return reader.fail(DecodeError::Damaged, 0);
            }
            word |= u32::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return word;
            }
            shift += 7;
        }
    }
}

impl Wire for bool {
    fn put(&self, sink: &mut Sink) {
        sink((*self).into());
    }

    fn take(reader: &mut Reader) -> Self {
        reader.below(2) == 1
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, sink: &mut Sink) {
        self.is_some().put(sink);
        self.iter().for_each(|value| value.put(sink));
    }

    fn take(reader: &mut Reader) -> Self {
        bool::take(reader).then(|| T::take(reader))
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, sink: &mut Sink) {
        self.0.put(sink);
        self.1.put(sink);
    }

    fn take(reader: &mut Reader) -> Self {
        (A::take(reader), B::take(reader))
    }
}

impl<T: Wire, const N: usize> Wire for [T; N] {
    fn put(&self, sink: &mut Sink) {
        self.iter().for_each(|value| value.put(sink));
    }

    fn take(reader: &mut Reader) -> Self {
        core::array::from_fn(|_| T::take(reader))
    }
}

pub(super) fn put_list<T: Wire>(items: &[T], sink: &mut Sink) {
    (items.len() as u32).put(sink);
    items.iter().for_each(|item| item.put(sink));
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, sink: &mut Sink) {
        put_list(self, sink);
    }

    fn take(reader: &mut Reader) -> Self {
        let (length, mut items) = (reader.length(), Vec::new());
        if items.try_reserve_exact(length).is_err() {
            reader.fail(DecodeError::OutOfMemory, ());
        }
        while items.len() < length && reader.error.is_none() {
            items.push(T::take(reader));
        }
        items
    }
}

impl<T: Wire, const N: usize> Wire for Optional<Vec<T>, N> {
    fn put(&self, sink: &mut Sink) {
        put_list(self, sink);
    }

    fn take(reader: &mut Reader) -> Self {
        if N == 0 && reader.length() > 0 {
            reader.fail(DecodeError::Lacking, ());
        }
        Self::new(|| Vec::take(reader))
    }
}

/// The words of an error stay behind, so that a chip needs no flash for them.
impl Wire for &'static str {
    fn put(&self, _: &mut Sink) {}

    fn take(_: &mut Reader) -> Self {
        "the engine refused a value"
    }
}
