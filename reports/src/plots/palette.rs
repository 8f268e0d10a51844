//! Colours that readers with any common colour blindness can tell apart.
//!
//! Layouts take Okabe and Ito's palette and nothing else does, so those colours always mean a
//! layout. Everything else takes Paul Tol's "muted" palette.

pub(crate) use plotters::style::RGBColor as Colour;

pub(crate) const INK: Colour = rgb(0x1B1F24);
pub(crate) const FAINT_INK: Colour = rgb(0x57606A);
pub(crate) const GRID: Colour = rgb(0xE4E7EB);
pub(crate) const PAPER: Colour = rgb(0xFFFFFF);
pub(crate) const NEUTRAL: Colour = rgb(0xBBBBBB);

const MUTED: [u32; 8] = [
    0x332288, 0xCC6677, 0x999933, 0x882255, 0xDDCC77, 0xAA4499, 0x117733, 0x777777,
];

/// A shape that repeats what the colour says, for print in black and white.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marker {
    Disc,
    Square,
    Diamond,
    Up,
    Down,
    Right,
}

const MARKERS: [Marker; 6] = [
    Marker::Disc,
    Marker::Square,
    Marker::Diamond,
    Marker::Up,
    Marker::Down,
    Marker::Right,
];

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pen {
    pub colour: Colour,
    pub marker: Marker,
    /// 0 is a solid line; each other number has a pattern of its own, up to 3.
    pub dash: usize,
}

impl Pen {
    /// The same colour for a further series, with another dash and marker.
    pub fn varied(self, repeats: usize) -> Self {
        let own = MARKERS.iter().position(|marker| *marker == self.marker);
        Self {
            marker: MARKERS[(own.unwrap_or(0) + repeats) % MARKERS.len()],
            dash: repeats,
            ..self
        }
    }
}

const fn rgb(hex: u32) -> Colour {
    Colour((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub(crate) fn hex(Colour(red, green, blue): Colour) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

/// The pen of a layout, or of an engine that has none. It depends on the name alone.
pub(crate) fn of_design(name: &str) -> Pen {
    let (colour, marker) = match name {
        "soa" => (0x0072B2, 0),
        "aos" => (0xE69F00, 1),
        "hybrid" => (0x009E73, 2),
        "aosoa" => (0x56B4E9, 3),
        "heap" => (0xD55E00, 4),
        "heap-shuffled" => (0xCC79A7, 5),
        "box2d" => (0x333333, 4),
        "rapier" => (0x909090, 5),
        _ => {
            let sum = name.bytes().map(usize::from).sum::<usize>();
            (MUTED[sum % MUTED.len()], sum % MARKERS.len())
        }
    };
    Pen {
        colour: rgb(colour),
        marker: MARKERS[marker],
        dash: 0,
    }
}

/// The pen of the `index`th of several series that are not layouts.
pub(crate) fn of_series(index: usize) -> Pen {
    Pen {
        colour: rgb(MUTED[index % MUTED.len()]),
        marker: MARKERS[index % MARKERS.len()],
        dash: index / 4 % 4,
    }
}

/// Neighbours in a step alternate between light and dark.
pub(crate) fn of_phase(name: &str, index: usize) -> Colour {
    rgb(match name {
        "bounds" => 0xDDCC77,
        "pairs" => 0x882255,
        "collide" => 0xCC6677,
        "solve" => 0x332288,
        "integrate" => 0x999933,
        "sleep" => 0xAA4499,
        _ => MUTED[index % MUTED.len()],
    })
}

/// From pale at 0 to a mid purple at 1, on all of which dark text can be read.
pub(crate) fn shade(depth: f64) -> Colour {
    let depth = if depth.is_finite() {
        depth.clamp(0.0, 1.0)
    } else {
        0.0
    };
    let mix = |pale: f64, deep: f64| (pale + (deep - pale) * depth) as u8;
    Colour(mix(247.0, 158.0), mix(245.0, 140.0), mix(252.0, 208.0))
}

/// Dark or white, whichever reads better on `ground`.
pub(crate) fn ink_on(Colour(red, green, blue): Colour) -> Colour {
    let brightness = 0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue);
    if brightness > 125.0 { INK } else { PAPER }
}
