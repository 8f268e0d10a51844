//! One transaction with the firmware, from the mailbox's contents to messages. It trusts nothing
//! that it reads, since a faulty chip can leave anything in its RAM.

use physlab_firmware::protocol::{Failure, Hello, PIECE_BYTES, Reply, Request, State, Totals};
use physlab_scenarios::wire::Wire;
use physlab_scenarios::{BASICS, DecodeError, Feature, Program};

use crate::arch::Architecture;
use crate::error::DeviceError;

/// The chip's side of a transaction.
pub(crate) trait Port {
    /// Lets the core run until it halts, and gives the mailbox's state and piece.
    fn next_halt(&mut self) -> Result<(u32, Vec<u8>), DeviceError>;
    /// Puts a piece in the mailbox.
    fn deliver(&mut self, piece: &[u8]) -> Result<(), DeviceError>;
    /// The size of the stack.
    fn stack_bytes(&self) -> u32;
    /// What gives the numbers of exceptions their meaning.
    fn architecture(&self) -> Architecture;
}

/// Refuses a program that uses what the image was built without.
fn check_parts(hello: &Hello, program: &Program) -> Result<(), DeviceError> {
    let features = program.features().iter();
    let features = features.filter(|&feature| !hello.features.contains(feature));
    let is_absent = |name: &&str| (BASICS.iter().zip(hello.basics)).any(|it| it == (name, false));
    let lacking: Vec<_> = (features.map(Feature::name))
        .chain(program.basics().filter(is_absent))
        .chain((program.is_scripted() && !hello.actions).then_some("actions"))
        .chain((program.reloads() && !hello.snapshots).then_some("snapshots"))
        .collect();
    match lacking.is_empty() {
        true => Ok(()),
        false => Err(DeviceError::NoFeatures { lacking }),
    }
}

/// Takes a chip that was just reset through one request. `program` is the one in the request, if
/// any. `sink` gets every reply but the last.
pub(crate) fn transact(
    port: &mut dyn Port,
    sources: u64,
    request: &Request,
    program: Option<&Program>,
    sink: &mut dyn FnMut(Reply),
) -> Result<Totals, DeviceError> {
    let hello = handshake(port, sources)?;
    program.map_or(Ok(()), |program| check_parts(&hello, program))?;
    let outgoing = request.to_bytes();
    // The firmware reads on until a piece is not full.
    let mut outgoing = outgoing.chunks(PIECE_BYTES).chain([&[][..]]);
    let mut incoming = Vec::new();
    loop {
        match next_halt(port, hello.heap_bytes)? {
            (State::Receiving, _) => {
                port.deliver(
                    outgoing
                        .next()
                        .ok_or(DeviceError::Protocol("it read past the request"))?,
                )?;
            }
            (State::Sending, piece) => incoming.extend(piece),
            _ => return Err(DeviceError::Restarted),
        }
        while let Some(reply) = take_reply(&mut incoming)? {
            match reply {
                Reply::Done(totals) => return Ok(totals),
                reply => sink(reply),
            }
        }
    }
}

fn handshake(port: &mut dyn Port, sources: u64) -> Result<Hello, DeviceError> {
    let (State::Greeting, piece) = next_halt(port, 0)? else {
        return Err(DeviceError::Protocol("it did not greet"));
    };
    // Only the hash is sure to be readable in an image made from other sources.
    if !piece.starts_with(&sources.to_bytes()) {
        return Err(DeviceError::OtherSources);
    }
    let (hello, _) = Hello::from_bytes(&piece).map_err(|_| MALFORMED)?;
    hello.counter.map(|_| hello).ok_or(DeviceError::NoCounter)
}

const NO_MESSAGE: &str = "a stock image has no room for the message and place; to see them, run the case on an \
    image from `physlab firmware --project`";
const MALFORMED: DeviceError = DeviceError::Protocol("a message was malformed");

/// Turns a failure into its error.
fn next_halt(port: &mut dyn Port, heap_bytes: u32) -> Result<(State, Vec<u8>), DeviceError> {
    let (word, piece) = port.next_halt()?;
    let state = State::from_word(word).ok_or(DeviceError::Protocol(
        "it halted without a word, as at a stray breakpoint",
    ))?;
    if state != State::Failed {
        return Ok((state, piece));
    }
    let (failure, rest) = Failure::from_bytes(&piece).map_err(|_| MALFORMED)?;
    Err(match failure {
        Failure::OutOfMemory { needed } => DeviceError::OutOfMemory {
            needed,
            available: heap_bytes,
        },
        Failure::Panic => DeviceError::Panic {
            message: match rest {
                [] => NO_MESSAGE.to_owned(),
                text => String::from_utf8_lossy(text).into_owned(),
            },
        },
        Failure::Fault { exception, pc } => port.architecture().fault(exception, pc),
        Failure::StackOverflow => DeviceError::StackOverflow {
            bytes: port.stack_bytes(),
        },
        Failure::Guest => DeviceError::Guest {
            words: String::from_utf8_lossy(rest).into_owned(),
        },
        Failure::NoSuchLayout => DeviceError::NoSuchLayout,
        Failure::BadRequest => DeviceError::Protocol("it refused the request"),
    })
}

/// Removes the first reply, if all of it has come.
fn take_reply(incoming: &mut Vec<u8>) -> Result<Option<Reply>, DeviceError> {
    match Reply::from_bytes(incoming) {
        Ok((reply, rest)) => {
            incoming.drain(..incoming.len() - rest.len());
            Ok(Some(reply))
        }
        Err(DecodeError::CutShort) => Ok(None),
        Err(_) => Err(MALFORMED),
    }
}

#[cfg(test)]
mod tests {
    use physlab_firmware::protocol::{Counter, Task};
    use physlab_scenarios::{Features, ScenarioFile};

    use super::*;

    const SOURCES: u64 = 0xFEED;
    type Halt = (u32, Vec<u8>);

    struct Script {
        halts: std::vec::IntoIter<Halt>,
        delivered: Vec<u8>,
    }

    impl Port for Script {
        fn next_halt(&mut self) -> Result<Halt, DeviceError> {
            self.halts.next().ok_or(DeviceError::Cancelled)
        }

        fn deliver(&mut self, piece: &[u8]) -> Result<(), DeviceError> {
            assert!(piece.len() <= PIECE_BYTES);
            self.delivered.extend(piece);
            Ok(())
        }

        fn stack_bytes(&self) -> u32 {
            4096
        }

        fn architecture(&self) -> Architecture {
            Architecture::CortexM
        }
    }

    fn bytes_of(messages: &[impl Wire]) -> Vec<u8> {
        messages.iter().flat_map(Wire::to_bytes).collect()
    }

    fn request() -> Request {
        let program = vec![7; PIECE_BYTES + 1];
        Request::Play {
            layout: b"aos".into(),
            payload: 0,
            task: Task::Time { steps: 3 },
            program,
        }
    }

    fn costs() -> Vec<Reply> {
        [1, 1 << 20, u64::MAX].map(Reply::Cost).into()
    }

    fn good_halts(piece_bytes: usize) -> Vec<Halt> {
        let hello = Hello {
            sources: SOURCES,
            heap_bytes: 1000,
            counter: Some(Counter::Dwt),
            features: Features::NONE,
            actions: false,
            snapshots: false,
            basics: [true; BASICS.len()],
        };
        let mut halts = vec![(State::Greeting as u32, bytes_of(&[hello]))];
        halts.resize(3, (State::Receiving as u32, Vec::new()));
        let answer = [
            bytes_of(&costs()),
            bytes_of(&[Reply::Done(Totals::default())]),
        ]
        .concat();
        halts.extend(
            answer
                .chunks(piece_bytes)
                .map(|piece| (State::Sending as u32, piece.into())),
        );
        halts
    }

    fn play(halts: Vec<Halt>) -> Result<(Vec<Reply>, Vec<u8>), DeviceError> {
        let mut script = Script {
            halts: halts.into_iter(),
            delivered: Vec::new(),
        };
        let mut replies = Vec::new();
        transact(&mut script, SOURCES, &request(), None, &mut |reply| {
            replies.push(reply)
        })?;
        Ok((replies, script.delivered))
    }

    #[test]
    fn messages_arrive_whole_wherever_the_pieces_are_cut() {
        for piece_bytes in 1..30 {
            assert_eq!(
                play(good_halts(piece_bytes)).unwrap(),
                (costs(), bytes_of(&[request()]))
            );
        }
    }

    #[test]
    fn a_program_is_refused_with_all_that_the_image_lacks_for_it() {
        let text = b"Scenario(steps: 2, world: (continuous: true), actions: [At(step: 1, action: Reload)])";
        let file = ScenarioFile::parse("needy.ron", text).unwrap();
        let program = file.resolve(&Default::default()).unwrap().program;
        let (mut hello, _) = Hello::from_bytes(&good_halts(1)[0].1).unwrap();
        let error = check_parts(&hello, &program).unwrap_err().to_string();
        assert!(
            error.contains("without continuous collision, actions, snapshots;"),
            "{error}"
        );
        (hello.features, hello.actions, hello.snapshots) = (program.features(), true, true);
        check_parts(&hello, &program).unwrap();
    }

    #[test]
    fn a_second_greeting_means_that_the_chip_restarted() {
        let mut halts = good_halts(4);
        halts[4] = halts[0].clone();
        assert!(matches!(play(halts), Err(DeviceError::Restarted)));
    }

    #[test]
    fn an_image_of_other_sources_is_refused_whatever_follows_its_hash() {
        let halts = vec![(State::Greeting as u32, bytes_of(&[SOURCES + 1]))];
        assert!(matches!(play(halts), Err(DeviceError::OtherSources)));
    }

    #[test]
    fn a_panic_without_a_message_says_how_to_get_one() {
        let error = play(vec![(State::Failed as u32, bytes_of(&[Failure::Panic]))])
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("panicked") && error.contains("--project"),
            "{error}"
        );
    }

    #[test]
    fn a_damaged_mailbox_ends_in_an_answer_or_an_error() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut endings = std::collections::HashSet::new();
        for _ in 0..20_000 {
            let mut halts = good_halts(random.usize(1..30));
            for _ in 0..random.usize(1..3) {
                let at = random.usize(..halts.len());
                let (state, piece) = &mut halts[at];
                match random.u8(..3) {
                    0 => *state = State::Greeting as u32 + random.u32(..5),
                    1 => piece.insert(random.usize(..=piece.len()), random.u8(..)),
                    _ => *piece = (0..random.usize(..40)).map(|_| random.u8(..9)).collect(),
                }
            }
            endings.insert(play(halts).err().as_ref().map(std::mem::discriminant));
        }
        assert!(
            endings.len() >= 9,
            "the damage reached only {} endings",
            endings.len()
        );
    }
}
