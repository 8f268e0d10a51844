//! Values as bytes: integers in seven-bit groups, floats by their bits, fields in order.

use alloc::vec::Vec;
use core::fmt;

/// Why bytes are not a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WireError {
    /// The value goes on in bytes that have not come.
    Incomplete,
    /// No further bytes could make it one.
    Malformed,
}

impl fmt::Display for WireError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Incomplete => "a message was cut short",
            Self::Malformed => "a message was malformed",
        })
    }
}

impl core::error::Error for WireError {}

pub(super) type Sink<'a> = dyn FnMut(u8) + 'a;
pub(super) type Source<'a> = dyn Iterator<Item = u8> + 'a;

/// A value that can cross the mailbox.
pub trait Wire: Sized {
    /// Writes the value.
    fn put(&self, sink: &mut Sink<'_>);
    /// Reads one value and no more. Whatever the bytes, it does not panic, and takes memory only
    /// in step with the bytes that it has read.
    fn take(source: &mut Source<'_>) -> Result<Self, WireError>;
}

impl Wire for u8 {
    fn put(&self, sink: &mut Sink<'_>) {
        sink(*self);
    }

    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        source.next().ok_or(WireError::Incomplete)
    }
}

impl Wire for u64 {
    #[inline(never)]
    fn put(&self, sink: &mut Sink<'_>) {
        let mut rest = *self;
        while rest >= 0x80 {
            sink(rest as u8 | 0x80);
            rest >>= 7;
        }
        sink(rest as u8);
    }

    #[inline(never)]
    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        let (mut value, mut shift) = (0, 0);
        loop {
            let byte = u8::take(source)?;
            if shift == 63 && byte > 1 {
                return Err(WireError::Malformed);
            }
            value |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
            shift += 7;
        }
    }
}

impl Wire for u32 {
    #[inline(never)]
    fn put(&self, sink: &mut Sink<'_>) {
        u64::from(*self).put(sink);
    }

    #[inline(never)]
    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        u64::take(source)?
            .try_into()
            .map_err(|_| WireError::Malformed)
    }
}

impl Wire for f32 {
    fn put(&self, sink: &mut Sink<'_>) {
        self.to_bits().put(sink);
    }

    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        u32::take(source).map(f32::from_bits)
    }
}

impl Wire for bool {
    fn put(&self, sink: &mut Sink<'_>) {
        sink(u8::from(*self));
    }

    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        match u8::take(source)? {
            byte @ (0 | 1) => Ok(byte == 1),
            _ => Err(WireError::Malformed),
        }
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, sink: &mut Sink<'_>) {
        self.is_some().put(sink);
        self.iter().for_each(|value| value.put(sink));
    }

    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        bool::take(source)?.then(|| T::take(source)).transpose()
    }
}

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    fn put(&self, sink: &mut Sink<'_>) {
        self.iter().for_each(|value| value.put(sink));
    }

    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        let mut values = [T::default(); N];
        for value in &mut values {
            *value = T::take(source)?;
        }
        Ok(values)
    }
}

impl Wire for Vec<u8> {
    fn put(&self, sink: &mut Sink<'_>) {
        (self.len() as u32).put(sink);
        self.iter().copied().for_each(sink);
    }

    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        let mut bytes = Vec::new();
        for _ in 0..u32::take(source)? {
            bytes.push(u8::take(source)?);
        }
        Ok(bytes)
    }
}

/// Implements [`Wire`] for structs, as their fields in the order given.
macro_rules! wire_structs {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Wire for $name {
            fn put(&self, sink: &mut Sink<'_>) {
                $(self.$field.put(sink);)*
            }

            fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
                Ok(Self { $($field: Wire::take(source)?),* })
            }
        }
    )*};
}

/// Implements [`Wire`] for enums, as a tag and then the variant's fields.
macro_rules! wire_enums {
    ($($name:ident { $($tag:literal => $variant:ident $(($only:ident))? $({ $($field:ident),* })?,)* })*) => {$(
        impl Wire for $name {
            fn put(&self, sink: &mut Sink<'_>) {
                match self {
                    $(Self::$variant $(($only))? $({ $($field),* })? => {
                        sink($tag);
                        $($only.put(sink);)?
                        $($($field.put(sink);)*)?
                    })*
                    // A variant that another crate has added reads as malformed, not as something else.
                    #[allow(unreachable_patterns)]
                    _ => sink(u8::MAX),
                }
            }

            fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
                match u8::take(source)? {
                    $($tag => {
                        $(let $only = Wire::take(source)?;)?
                        $($(let $field = Wire::take(source)?;)*)?
                        Ok(Self::$variant $(($only))? $({ $($field),* })?)
                    })*
                    _ => Err(WireError::Malformed),
                }
            }
        }
    )*};
}

pub(super) use {wire_enums, wire_structs};
