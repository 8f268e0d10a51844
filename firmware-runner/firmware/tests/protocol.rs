//! The wire format, on messages of every kind and on seeded noise.

use std::fmt::Debug;

use physlab_engine::{EventKind, Handle, Pose, Rotation, Vec2};
use physlab_firmware::protocol::{Body, Counter, Failure, Hello, Reply, Request, Task, Totals};
use physlab_scenarios::wire::Wire;
use physlab_scenarios::{
    BreakRecord, DecodeError, EngineError, EventRecord, Features, Label, Makeup, Measures, Member,
    Motion, Outcome, PlayError, StepRecord, Touch, TouchPoint,
};

fn bytes_of(message: &impl Wire) -> Vec<u8> {
    message.to_bytes()
}

fn read<T: Wire>(bytes: &[u8]) -> Result<T, DecodeError> {
    T::from_bytes(bytes).map(|(message, _)| message)
}

fn replies() -> Vec<Reply> {
    let (a, b) = (
        Label {
            group: 1,
            index: 300,
        },
        Label {
            group: u32::MAX,
            index: 0,
        },
    );
    let handle = Handle::from_bits(7 << 32 | 3);
    let pose = Pose {
        position: Vec2::new(1.0, -2.0),
        rotation: Rotation { cos: 0.6, sin: 0.8 },
    };
    let (center, velocity) = (Vec2::new(3.0, 4.0), Vec2::new(5.0, 6.0));
    let motion = Motion {
        pose,
        center,
        velocity,
        spin: 7.0,
        mass: 8.0,
        inertia: 9.0,
        awake: true,
    };
    let point = TouchPoint {
        position: center,
        separation: -0.01,
        impulse: 2.5,
    };
    let touch = Touch {
        a: handle,
        b: Handle::from_bits(1),
        normal: velocity,
        friction_impulse: 0.5,
        points: [Some(point), None],
    };
    let measures = Some(Measures {
        hash: u64::MAX,
        awake: 2,
        energy: -1e30,
        ..Measures::default()
    });
    vec![
        Reply::Cost(1 << 40),
        Reply::Step {
            record: StepRecord {
                step: 128,
                contacts: 127,
                measures,
            },
            bodies: 9,
            phases: [1, 2, 3, 4, 5, 6],
            joint_gap: Some(0.125),
        },
        Reply::Event(EventRecord {
            step: 4,
            kind: EventKind::SensorEnd,
            a,
            b,
        }),
        Reply::Broken(BreakRecord {
            step: 4,
            joint: a,
            b,
        }),
        Reply::Frame(0),
        Reply::Body(Body {
            label: a,
            handle,
            makeup: Makeup {
                shapes: 2,
                kind: physlab_engine::BodyKind::Kinematic,
                enabled: false,
                sensor: true,
                surface_speed: Some(2.0),
            },
            motion,
        }),
        Reply::Contact { a, b, touch },
        Reply::Check(Outcome {
            value: 0.25,
            passed: false,
            evaluated: true,
            step: 60,
            member: Some(Member::Pair(a, b)),
            first_failed: Some(59),
        }),
        Reply::Stopped(PlayError {
            step: 5,
            body: Some(a),
            cause: EngineError::NotFinite(handle),
        }),
        Reply::Done(Totals {
            world_bytes: 1,
            heap_bytes: 2,
            stack_bytes: 3,
            ..Totals::default()
        }),
    ]
}

fn requests() -> Vec<Request> {
    let play = |task| Request::Play {
        layout: b"soa".into(),
        payload: 64,
        task,
        program: (0..=255).collect(),
    };
    let tasks = [
        Task::Time { steps: 600 },
        Task::Observe {
            frame_every: 10,
            contacts: true,
        },
        Task::Bodies { step: 1 },
    ];
    tasks
        .map(play)
        .into_iter()
        .chain([Request::Spin { rounds: u32::MAX }])
        .collect()
}

fn failures() -> Vec<Failure> {
    vec![
        Failure::OutOfMemory { needed: 70_000 },
        Failure::Fault {
            exception: 3,
            pc: 0x0800_0400,
        },
        Failure::Panic,
    ]
}

const HELLO: Hello = Hello {
    sources: 0x81,
    heap_bytes: 5,
    counter: Some(Counter::SysTick),
    features: Features::JOINTS,
    actions: true,
    snapshots: false,
    basics: [true, false, true, true, false],
};

fn assert_reads_back<T: Wire + PartialEq + Debug>(messages: &[T]) {
    for message in messages {
        let bytes = bytes_of(message);
        assert_eq!(read(&bytes).as_ref(), Ok(message));
        for cut in 0..bytes.len() {
            assert_eq!(
                read::<T>(&bytes[..cut]),
                Err(DecodeError::CutShort),
                "{message:?} cut at {cut}"
            );
        }
    }
}

#[test]
fn every_message_reads_back_and_a_cut_one_asks_for_more() {
    assert_reads_back(&replies());
    assert_reads_back(&requests());
    assert_reads_back(&failures());
    assert_reads_back(&[HELLO]);
}

#[test]
fn hello_starts_with_the_hash_of_the_sources() {
    assert_eq!(bytes_of(&HELLO)[..3], [0x81, 0x01, 0x00]);
}

#[test]
fn floats_keep_their_bits() {
    for bits in [0x8000_0000, 1, 0x7FC0_1234, 0xFF80_0000] {
        assert_eq!(
            read::<f32>(&bytes_of(&f32::from_bits(bits))).map(f32::to_bits),
            Ok(bits)
        );
    }
}

#[test]
fn an_integer_too_large_for_its_type_is_malformed() {
    assert_eq!(
        read::<u32>(&[0x80, 0x80, 0x80, 0x80, 0x10]),
        Err(DecodeError::Damaged)
    );
    assert_eq!(read::<u64>(&[0xFF; 11]), Err(DecodeError::Damaged));
}

/// Damages good messages. Whatever still reads must read the same once written again.
fn fuzz<T: Wire>(seeds: &[T]) {
    let mut random = fastrand::Rng::with_seed(7);
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..20_000 {
        let mut bytes = bytes_of(&seeds[random.usize(..seeds.len())]);
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..=bytes.len());
            let removed = at..bytes.len().min(at + random.usize(..3));
            let byte = [0, 1, 0x7F, 0x80, 0xFF, random.u8(..)][random.usize(..6)];
            bytes.splice(removed, vec![byte; [0, 1, 1, 5, 12][random.usize(..5)]]);
        }
        match read::<T>(&bytes) {
            Ok(message) => {
                let again = bytes_of(&message);
                assert_eq!(
                    read::<T>(&again).map(|message| bytes_of(&message)),
                    Ok(again),
                    "{bytes:?}"
                );
                accepted += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(
        accepted > 100 && refused > 100,
        "{accepted} accepted, {refused} refused"
    );
}

#[test]
fn damaged_messages_are_read_or_refused_without_a_panic() {
    fuzz(&replies());
    fuzz(&requests());
    fuzz(&failures());
    fuzz(&[HELLO]);
}
