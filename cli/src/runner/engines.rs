//! The engines that `--engine` can name.

use super::library::sources;
use super::{Adapter, Runner, host, library};
use crate::base::error::{Error, suggestion};
use crate::plan::{OWN_ENGINE, values};

/// The peers that the `peers` feature brings.
const PEERS: [&str; 2] = ["box2d", "rapier"];

pub struct Engines(Vec<Offer>);

struct Offer {
    name: String,
    is_peer: bool,
    is_built_in: bool,
    runner: fn() -> Box<dyn Runner>,
}

impl Engines {
    /// Those of the `physlab` binary.
    pub fn built_in() -> Self {
        let offer = |name: &str, runner| Offer {
            name: name.to_owned(),
            is_peer: name != OWN_ENGINE,
            is_built_in: true,
            runner,
        };
        Self(vec![
            offer(OWN_ENGINE, host::own_runner),
            #[cfg(feature = "peers-base")]
            offer("box2d", super::peers::box2d),
            #[cfg(feature = "peers-base")]
            offer("rapier", super::peers::rapier),
        ])
    }

    /// Adds an engine, in place of any other of its name.
    pub fn with<E: Adapter>(mut self, is_peer: bool) -> Self {
        let name = E::NAME.to_lowercase();
        assert!(name != OWN_ENGINE, "an adapter needs a name of its own");
        self.0.retain(|offer| offer.name != name);
        self.0.push(Offer {
            name,
            is_peer,
            is_built_in: false,
            runner: host::adapter_runner::<E>,
        });
        self
    }

    /// The default of `--engine`: the last that was added and is no peer.
    pub fn under_study(&self) -> &str {
        let studied = self.0.iter().rfind(|offer| !offer.is_peer);
        studied.map_or(OWN_ENGINE, |offer| &offer.name)
    }

    pub fn is_peer(&self, name: &str) -> bool {
        self.find(name)
            .map_or(PEERS.contains(&name), |offer| offer.is_peer)
    }

    /// The name of a value of `--engine`, if firmware can be built for it. That needs no build for the host.
    pub fn name_on_chip(&self, engine: &str) -> Option<String> {
        if sources::are_named_by(engine) {
            return Some(sources::name_of_file(engine));
        }
        let is_built_in = self.find(engine).is_none_or(|offer| offer.is_built_in);
        (is_built_in && [OWN_ENGINE, "box2d"].contains(&engine)).then(|| engine.to_owned())
    }

    /// For a value of `--engine`: its name, and a runner that plays it in this process, be it a library.
    pub fn host_runner(&self, engine: &str) -> Result<(String, Box<dyn Runner>), Error> {
        if values::is_library(engine) {
            let library = library::load(engine)?;
            return Ok((library.name.to_owned(), library::runner(library)));
        }
        let offer = self.find(engine).ok_or_else(|| self.unknown(engine))?;
        Ok((offer.name.clone(), (offer.runner)()))
    }

    fn find(&self, name: &str) -> Option<&Offer> {
        self.0.iter().find(|offer| offer.name == name)
    }

    fn unknown(&self, name: &str) -> Error {
        let known: Vec<_> = self.0.iter().map(|offer| offer.name.as_str()).collect();
        Error::Usage(if PEERS.contains(&name) {
            format!("this physlab was built without `{name}`; build it with `--features peers`")
        } else {
            let hint = suggestion(name, known.iter().copied().chain(PEERS));
            format!(
                "unknown engine `{name}` (this build has {}; give a library or C sources by their path){hint}",
                known.join(", ")
            )
        })
    }
}
