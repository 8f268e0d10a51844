//! Shares independent work among the cores.

use std::panic;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use itertools::Itertools;

use crate::base::error::{Error, panic_message};

const NAME: &str = "fuzz";
/// As a main thread's, which is what an engine is used to.
const STACK_BYTES: usize = 8 << 20;

/// Does `work` on each item, and gives the results in the items' order. Each thread has a `state`
/// of its own. The first error ends them all.
pub fn map<'a, T: Sync, S, R: Send>(
    items: &'a [T],
    jobs: Option<usize>,
    state: impl Fn() -> Result<S, Error> + Sync,
    work: impl Fn(&mut S, &'a T) -> Result<R, Error> + Sync,
) -> Result<Vec<R>, Error> {
    hush_panics();
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut state = state()?;
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let taken = places.map_while(|place| Some((place, items.get(place)?)));
        let done = taken.map(|(place, item)| Ok((place, work(&mut state, item)?)));
        let done: Result<Vec<_>, Error> = done.collect();
        done.inspect_err(|_| next.store(items.len(), Ordering::Relaxed))
    };
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let done: Vec<_> = thread::scope(|scope| {
        let start = |_| {
            let builder = thread::Builder::new().name(NAME.to_owned());
            (builder.stack_size(STACK_BYTES).spawn_scoped(scope, worker))
                .map_err(|cause| Error::Machine(format!("cannot start a thread: {cause}")))
        };
        let count = jobs.unwrap_or_else(cores).min(items.len());
        let threads: Vec<_> = (0..count).map(start).try_collect()?;
        let joined = threads.into_iter().map(|thread| thread.join());
        let results =
            joined.map(|it| it.unwrap_or_else(|payload| panic!("{}", panic_message(&*payload))));
        results.flatten_ok().try_collect::<_, _, Error>()
    })?;
    let in_order = done.into_iter().sorted_by_key(|&(place, _)| place);
    Ok(in_order.map(|(_, result)| result).collect())
}

/// An engine's panic is reported once, as its scene's failure, and not for each scene that shrinking tries.
fn hush_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if thread::current().name() != Some(NAME) {
                usual(info);
            }
        }));
    });
}
