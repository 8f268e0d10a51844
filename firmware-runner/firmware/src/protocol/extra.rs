//! The messages that came after the first release, whose [`Reply`](super::Reply) cannot grow.

use physlab_scenarios::{CheckDetail, Features, JointRecord, Label, Member};

use super::wire::{Sink, Source, Wire, WireError, wire_enums};

/// A message among the replies. Its first byte is [`Extra::FIRST_TAG`] or more, and a reply's less.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Extra {
    /// The image lacks these features of the program, and plays nothing.
    Lacks(Features),
    /// The largest gap of a joint in the step that was just reported.
    JointGap(f32),
    /// A joint that lives at the end.
    Joint(JointRecord),
    /// How many joints the world refused.
    RefusedJoints(u32),
    /// More about the check that was just reported.
    Check(CheckDetail),
}

impl Extra {
    /// The lowest first byte.
    pub const FIRST_TAG: u8 = 16;
}

wire_enums! {
    Extra {
        16 => Lacks(features),
        17 => JointGap(gap),
        18 => Joint(joint),
        19 => RefusedJoints(count),
        20 => Check(detail),
    }
}

impl Wire for Features {
    fn put(&self, sink: &mut Sink<'_>) {
        self.bits().put(sink);
    }

    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        u32::take(source).map(Self::from_bits)
    }
}

impl Wire for JointRecord {
    fn put(&self, sink: &mut Sink<'_>) {
        // Only an image with joints sends one, and no other should hold this code.
        if cfg!(any(feature = "joints", not(target_os = "none"))) {
            let kind = Self::KINDS.iter().position(|&kind| kind == self.kind);
            sink(kind.map_or(u8::MAX, |index| index as u8));
            [self.label, self.b].put(sink);
            self.a.put(sink);
            self.anchors.put(sink);
            [self.gap, self.angle, self.travel, self.force].put(sink);
        }
    }

    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        let mut joint = Self::default();
        let kind = Self::KINDS.get(usize::from(u8::take(source)?));
        joint.kind = kind.ok_or(WireError::Malformed)?;
        [joint.label, joint.b] = Wire::take(source)?;
        joint.a = Wire::take(source)?;
        joint.anchors = Wire::take(source)?;
        [joint.gap, joint.angle, joint.travel, joint.force] = Wire::take(source)?;
        Ok(joint)
    }
}

impl Wire for CheckDetail {
    fn put(&self, sink: &mut Sink<'_>) {
        self.member.put(sink);
        self.first_failed.put(sink);
    }

    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        let mut detail = Self::default();
        detail.member = Wire::take(source)?;
        detail.first_failed = Wire::take(source)?;
        Ok(detail)
    }
}

impl Wire for Member {
    fn put(&self, sink: &mut Sink<'_>) {
        let (tag, labels) = match *self {
            Self::Body(body) => (0, [body; 2]),
            Self::Joint(joint) => (1, [joint; 2]),
            Self::Pair(a, b) => (2, [a, b]),
            _ => return sink(u8::MAX),
        };
        sink(tag);
        labels.put(sink);
    }

    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        match (u8::take(source)?, <[Label; 2]>::take(source)?) {
            (0, [body, _]) => Ok(Self::Body(body)),
            (1, [joint, _]) => Ok(Self::Joint(joint)),
            (2, [a, b]) => Ok(Self::Pair(a, b)),
            _ => Err(WireError::Malformed),
        }
    }
}
