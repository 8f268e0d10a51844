//! The flags that choose the cases of a sweep.

use clap::Args;
use physlab_engine::{BroadPhase, Layout, Simd, Solver};

use super::point::{Cache, Target};
use super::values::{self, Assignment, Expanded, between};

const MAX_THREADS: u64 = 256;
const MAX_PAYLOAD: u64 = 65_536;

// The axes of a sweep. An empty list is that axis's default.
#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Axes")]
pub struct AxisArgs {
    /// Memory layouts, or .ron files that declare one [default: aos,soa,hybrid]
    #[arg(long, value_delimiter = ',', value_parser = values::LayoutOrFile(values::layouts()))]
    pub layout: Vec<Expanded<Layout>>,
    /// SIMD widths; `all` is all that this CPU has [default: auto]
    #[arg(long, value_delimiter = ',', value_parser = values::widths())]
    pub simd: Vec<Expanded<Option<Simd>>>,
    /// Thread counts [default: 1]
    #[arg(long, value_delimiter = ',', value_parser = between::<usize>(1, MAX_THREADS))]
    pub threads: Vec<usize>,
    /// physlab, box2d, rapier, or the path of a shared library, a C file or a folder of them; on the host the peers need a build with the `peers` feature [default: physlab]
    #[arg(long, value_delimiter = ',', value_parser = values::engine)]
    pub engine: Vec<String>,
    /// host, valgrind, qemu:MACHINE, qemu:CHIP or probe:CHIP; @MHZ after one gives its clock [default: host]
    #[arg(long, value_delimiter = ',', value_parser = values::target)]
    pub target: Vec<Target>,
    /// soft:SUBSTEPS or impulse:VELOCITY:POSITION; failed checks then leave the exit status alone [default: the file's]
    #[arg(long, value_delimiter = ',', value_parser = values::solver)]
    pub solver: Vec<Solver>,
    /// Broad phases [default: the file's]
    #[arg(long, value_delimiter = ',', value_parser = values::broadphases())]
    pub broadphase: Vec<BroadPhase>,
    /// Bytes of a game's own cold data on each body [default: 0]
    #[arg(long, value_delimiter = ',', value_name = "BYTES", value_parser = between::<usize>(0, MAX_PAYLOAD))]
    pub payload: Vec<usize>,
    /// `cold` flushes the CPU's caches before each step, untimed [default: warm]
    #[arg(long, value_delimiter = ',', value_parser = values::caches())]
    pub cache: Vec<Cache>,
    /// Seeds for the scenarios' random numbers, or a range such as 1..10 [default: the file's]
    #[arg(long, value_delimiter = ',', value_parser = values::seeds)]
    pub seed: Vec<Expanded<u64>>,
    /// Values for one of a scenario's params, or ranges such as 10..50+10 and 10..1000*10; may be repeated
    #[arg(long, value_name = "NAME=V1,V2", value_parser = values::assignment)]
    pub set: Vec<Assignment>,
    /// Run this many steps, skipping the `End` checks and whatever lies past the new end
    #[arg(long, value_name = "N", help_heading = "Measuring", value_parser = between::<u32>(1, u32::MAX.into()))]
    pub steps: Option<u32>,
}
