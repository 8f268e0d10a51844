//! Tells which of a peer's best build flags are missing.

/// The flags of one build.
pub(crate) struct BuildFlags<'a> {
    c: &'a str,
    rust: &'a str,
    optimised: bool,
    lacks_avx2: bool,
}

impl BuildFlags<'_> {
    pub const THIS_BUILD: BuildFlags<'static> = BuildFlags {
        c: env!("PEERS_C_FLAGS"),
        rust: env!("PEERS_RUST_FLAGS"),
        optimised: matches!(env!("PEERS_OPT_LEVEL").as_bytes(), b"3") && !cfg!(debug_assertions),
        lacks_avx2: cfg!(all(target_arch = "x86_64", not(feature = "avx2"))),
    };

    pub fn box2d_warning(&self) -> Option<String> {
        let flags = || self.c.split_whitespace();
        let top_level = flags().rfind(|flag| flag.starts_with("-O")) == Some("-O3");
        let no_asserts = flags().any(|flag| matches!(flag, "-DNDEBUG" | "-DNDEBUG=1"));
        let native = flags().rfind(|flag| flag.starts_with("-march=")) == Some("-march=native");
        // As upstream builds it. Otherwise no exported function is inlined into its callers.
        let inlines = ["-fvisibility=hidden", "-fno-semantic-interposition"]
            .into_iter()
            .all(|wanted| flags().any(|flag| flag == wanted));
        let wants = [
            (self.optimised, "--release"),
            (
                top_level && native && no_asserts && inlines,
                "CFLAGS=\"-O3 -march=native -DNDEBUG -fvisibility=hidden -fno-semantic-interposition\"",
            ),
            (!self.lacks_avx2, "--features peers-avx2"),
        ];
        warning("Box2D", &wants)
    }

    pub fn rapier_warning(&self) -> Option<String> {
        let cpu = self
            .rust
            .split_whitespace()
            .rfind(|flag| flag.contains("target-cpu="));
        let native = cpu.is_some_and(|flag| flag.ends_with("=native"));
        let wants = [
            (self.optimised, "--release"),
            (native, "RUSTFLAGS=\"-C target-cpu=native\""),
        ];
        warning("Rapier", &wants)
    }
}

fn warning(peer: &str, wants: &[(bool, &str)]) -> Option<String> {
    let missing: Vec<&str> = wants
        .iter()
        .filter(|(met, _)| !met)
        .map(|&(_, flag)| flag)
        .collect();
    (!missing.is_empty()).then(|| {
        let missing = missing.join(" and ");
        format!("{peer} was built without {missing}, so it is slower than it can be; `ci/bench build` sets its best flags")
    })
}

#[cfg(test)]
mod tests {
    use super::BuildFlags;

    const BEST: BuildFlags = BuildFlags {
        c: "-O3 -march=native -DNDEBUG -fvisibility=hidden -fno-semantic-interposition",
        rust: "-C target-cpu=native",
        optimised: true,
        lacks_avx2: false,
    };

    #[test]
    fn the_best_flags_raise_no_warning() {
        let respelt = BuildFlags {
            c: "-O1 -fno-semantic-interposition -DNDEBUG -g -march=native -fvisibility=hidden -O3",
            rust: "-Ctarget-cpu=native",
            ..BEST
        };
        for flags in [BEST, respelt] {
            assert_eq!(
                (flags.box2d_warning(), flags.rapier_warning()),
                (None, None)
            );
        }
    }

    #[test]
    fn each_missing_flag_is_named_for_the_peer_that_needs_it() {
        let cases = [
            (
                BuildFlags {
                    c: "-O3 -DNDEBUG",
                    ..BEST
                },
                Some("CFLAGS"),
                None,
            ),
            (
                BuildFlags {
                    c: "-O3 -march=native -DNDEBUG -fvisibility=hidden -fno-semantic-interposition -O1",
                    ..BEST
                },
                Some("CFLAGS"),
                None,
            ),
            (
                BuildFlags {
                    c: "-O3 -DNDEBUG -fvisibility=hidden -fno-semantic-interposition",
                    ..BEST
                },
                Some("-march=native"),
                None,
            ),
            (
                BuildFlags {
                    lacks_avx2: true,
                    ..BEST
                },
                Some("peers-avx2"),
                None,
            ),
            (
                BuildFlags {
                    rust: "-C target-cpu=x86-64",
                    ..BEST
                },
                None,
                Some("RUSTFLAGS"),
            ),
            (
                BuildFlags {
                    optimised: false,
                    ..BEST
                },
                Some("--release"),
                Some("--release"),
            ),
        ];
        for (flags, box2d, rapier) in cases {
            for (warning, named) in [
                (flags.box2d_warning(), box2d),
                (flags.rapier_warning(), rapier),
            ] {
                assert_eq!(warning.is_some(), named.is_some());
                assert!(
                    warning
                        .unwrap_or_default()
                        .contains(named.unwrap_or_default())
                );
            }
        }
    }
}
