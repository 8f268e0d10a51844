//! Why two runs cannot be compared.

/// Two runs of which the gate can say nothing.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what the fields are")]
pub enum CompareError {
    /// No case ran in the baseline and is in the new run.
    #[error(
        "the two runs have no case in common ({hint}): run the same scenarios with the same axes"
    )]
    NothingInCommon { hint: String },
    /// Time is to be gated, but was taken on different machines.
    #[error(
        "time cannot be gated across machines: the baseline ran on {base}, and the new run on {new}; \
         use `physlab ab`, or leave `time` out of --gate"
    )]
    OtherMachine { base: String, new: String },
    /// An accepted name matches nothing, which is likely a slip.
    #[error("--accept `{name}` names no case or scenario of either run")]
    UnknownCase { name: String },
    /// Only costs are to be gated, in units that no case has.
    #[error(
        "no case has a cost that --gate {gates} watches, so the gate could not fail: name `{remedy}`"
    )]
    NothingGated { gates: String, remedy: &'static str },
}
