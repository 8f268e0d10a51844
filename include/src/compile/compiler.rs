//! Runs a C compiler, and keeps what it has linked.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, fs, io, thread};

use tempfile::TempDir;

use super::{CompileError, Sources};

/// The start of a compiler's output that an error quotes. Later errors often follow from the first.
const QUOTED_LINES: usize = 40;

/// A C compiler with the options of GCC.
#[derive(Debug, Clone)]
pub struct Compiler {
    /// Its command.
    pub program: String,
    /// The lab's flags, with which it compiles and links.
    pub flags: Vec<String>,
    /// The Debian packages that bring it.
    pub packages: &'static str,
    /// Is asked before each run of it.
    pub is_cancelled: fn() -> bool,
}

/// What a compiler has made of some sources.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Build {
    /// Its name holds a hash of all that it was made from.
    pub path: PathBuf,
    /// The compiler and its version.
    pub compiler: String,
    /// The lab's flags, then the sources' own.
    pub flags: Vec<String>,
}

impl Compiler {
    /// For code that is fast, and keeps its bits: a fused multiply-add would change them.
    pub fn new(program: String, packages: &'static str, machine: &[&str]) -> Self {
        let flags = ["-O2", "-ffp-contract=off", "-fno-math-errno"];
        Self {
            program,
            flags: flags
                .iter()
                .chain(machine)
                .map(|it| it.to_string())
                .collect(),
            packages,
            is_cancelled: || false,
        }
    }

    /// Builds a shared library with the host's compiler, which `CC` may name.
    pub fn shared_library(sources: &Sources, cache: &Path) -> Result<Build, CompileError> {
        let program = env::var("CC").ok().filter(|name| !name.is_empty());
        let compiler = Self::new(program.unwrap_or("cc".into()), "gcc libc6-dev", &["-fPIC"]);
        let link = |objects: &[PathBuf], out: &Path| {
            let mut command = compiler.command(sources);
            command.arg("-shared").args(objects).args(["-lm", "-o"]);
            compiler.run(command.arg(out)).map(drop)
        };
        let ending = env::consts::DLL_EXTENSION;
        compiler.build(sources, cache, ending, "", || {}, link)
    }

    /// Compiles `sources`, has `link` make one file of the objects, and keeps that in `cache`. `linking`
    /// is all else that decides it. `building` is called first, unless the file is there already.
    pub fn build(
        &self,
        sources: &Sources,
        cache: &Path,
        ending: &str,
        linking: &str,
        building: impl FnOnce(),
        link: impl FnOnce(&[PathBuf], &Path) -> Result<(), CompileError>,
    ) -> Result<Build, CompileError> {
        let version = self.run(Command::new(&self.program).arg("--version"))?;
        let version = String::from_utf8_lossy(&version);
        let compiler = version.lines().next().unwrap_or_default().to_owned();
        let flags = [&self.flags[..], &sources.flags].concat();

        let work = fs::create_dir_all(cache)
            .and_then(|()| TempDir::with_prefix_in("work-", cache))
            .map_err(CompileError::file(cache))?;
        let header = work.path().join("physlab.h");
        fs::write(&header, crate::HEADER).map_err(CompileError::file(&header))?;
        let compile = |file: &Path, options: &[OsString]| {
            // After the user's own folders, so that an engine keeps the header that it was written for.
            let mut command = self.command(sources);
            self.run(command.arg("-I").arg(work.path()).args(options).arg(file))
        };
        // The preprocessor's output holds every header, and with `-dD` the C library's version.
        let texts = in_parallel(sources, |_, file| {
            compile(file, &["-E", "-P", "-dD"].map(OsString::from)).map(hash)
        })?;
        let name = format!(
            "{:016x}.{ending}",
            hash((texts, &compiler, &flags, linking))
        );
        let (path, sum) = (cache.join(&name), cache.join(format!("{name}.sum")));
        let build = Build {
            path: path.clone(),
            compiler,
            flags,
        };
        let checksum = |path: &Path| fs::read(path).map(|bytes| hash(bytes).to_string());
        if checksum(&path).is_ok_and(|it| fs::read(&sum).is_ok_and(|sum| sum == it.as_bytes())) {
            return Ok(build);
        }

        building();
        let objects = in_parallel(sources, |index, file| {
            let object = work.path().join(format!("{index}.o"));
            compile(file, &["-c".into(), "-o".into(), object.clone().into()]).map(|_| object)
        })?;
        let linked = work.path().join(name);
        link(&objects, &linked)?;
        checksum(&linked)
            .and_then(|checksum| fs::write(sum, checksum))
            .and_then(|()| fs::rename(&linked, &path))
            .map_err(CompileError::file(&path))?;
        Ok(build)
    }

    /// The compiler with all the flags of these sources.
    pub fn command(&self, sources: &Sources) -> Command {
        let mut command = Command::new(&self.program);
        (command.current_dir(&sources.folder))
            .args(&self.flags)
            .args(&sources.flags);
        command
    }

    /// The standard output of the compiler, or of a tool that comes with it.
    pub fn run(&self, command: &mut Command) -> Result<Vec<u8>, CompileError> {
        let program = command.get_program().display().to_string();
        let output = (!(self.is_cancelled)()).then(|| command.stdin(Stdio::null()).output());
        match output {
            Some(Ok(output)) if output.status.success() => Ok(output.stdout),
            Some(Ok(output)) if !(self.is_cancelled)() => {
                let log = String::from_utf8_lossy(&output.stderr);
                let log = Vec::from_iter(log.lines().take(QUOTED_LINES)).join("\n");
                Err(CompileError::Failed { program, log })
            }
            Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => {
                Err(CompileError::NotInstalled {
                    what: program,
                    packages: self.packages,
                })
            }
            Some(Err(error)) => Err(CompileError::file(program.as_ref())(error)),
            Some(Ok(_)) | None => Err(CompileError::Cancelled),
        }
    }
}

/// Another Rust may hash otherwise, which only costs a build.
fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The result of `work` on each file and its number, in order, or the first error.
fn in_parallel<T: Send>(
    sources: &Sources,
    work: impl Fn(usize, &Path) -> Result<T, CompileError> + Sync,
) -> Result<Vec<T>, CompileError> {
    let (files, next) = (Vec::from_iter(&sources.files), AtomicUsize::new(0));
    let take_turns = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        Vec::from_iter(turns.map_while(|index| Some((index, work(index, files.get(index)?)))))
    };
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    let mut results = thread::scope(|scope| {
        let threads = Vec::from_iter((0..threads).map(|_| scope.spawn(take_turns)));
        let joined = threads.into_iter().map(|thread| thread.join());
        Vec::from_iter(joined.flat_map(|results| results.expect("the work does not panic")))
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
