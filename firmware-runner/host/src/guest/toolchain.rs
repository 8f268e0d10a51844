//! The distribution's cross compilers, with picolibc.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use physlab_abi::compile::{Build, CompileError, Compiler, Sources};
use physlab_abi::guest::FUNCTIONS;

use crate::arch::Architecture;

const RUNTIME: &str = include_str!("../../template/runtime.c");
const SPECS: &str = "picolibc.specs";
/// The C library that is built for speed, and sections that the linker can drop one by one.
const COMMON_FLAGS: &str =
    "--specs=picolibc.specs --picolibc-buildtype=release -ffunction-sections -fdata-sections";
/// The core that each instruction set is best known by. Every core of that set runs its code.
const MACHINES: [(&str, &str); 10] = [
    ("thumbv6m-none-eabi", "-mcpu=cortex-m0plus"),
    ("thumbv7m-none-eabi", "-mcpu=cortex-m3"),
    ("thumbv7em-none-eabi", "-mcpu=cortex-m4"),
    (
        "thumbv7em-none-eabihf",
        "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16",
    ),
    ("thumbv8m.base-none-eabi", "-mcpu=cortex-m23"),
    ("thumbv8m.main-none-eabi", "-mcpu=cortex-m33+nodsp"),
    (
        "thumbv8m.main-none-eabihf",
        "-mcpu=cortex-m33+nodsp -mfloat-abi=hard -mfpu=fpv5-sp-d16",
    ),
    ("riscv32imc-unknown-none-elf", "-march=rv32imc -mabi=ilp32"),
    (
        "riscv32imac-unknown-none-elf",
        "-march=rv32imac -mabi=ilp32",
    ),
    (
        "riscv32imafc-unknown-none-elf",
        "-march=rv32imafc -mabi=ilp32f",
    ),
];

pub(super) struct Toolchain {
    prefix: &'static str,
    compiler: Compiler,
}

impl Toolchain {
    pub fn find(rust_target: &str, is_cancelled: fn() -> bool) -> Result<Self, CompileError> {
        let (prefix, packages, family) = match Architecture::of_rust_target(rust_target) {
            // Rust takes an enum of C to be an `int`.
            Architecture::CortexM => (
                "arm-none-eabi",
                "gcc-arm-none-eabi picolibc-arm-none-eabi",
                "-mthumb -fno-short-enums",
            ),
            Architecture::RiscV => (
                "riscv64-unknown-elf",
                "gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf",
                "",
            ),
        };
        let machine = MACHINES.iter().find(|(known, _)| *known == rust_target);
        let (_, machine) = machine.expect("every Rust target has its flags");
        let flags = [machine, family, COMMON_FLAGS].map(str::split_whitespace);
        let flags = Vec::from_iter(flags.into_iter().flatten());
        let compiler = Compiler {
            is_cancelled,
            ..Compiler::new(format!("{prefix}-gcc"), packages, &flags)
        };
        // It gives the bare name back if it has no such file.
        let specs = compiler
            .run(Command::new(&compiler.program).arg(format!("-print-file-name={SPECS}")))?;
        if specs.trim_ascii() == SPECS.as_bytes() {
            let what = format!("picolibc for {prefix}");
            return Err(CompileError::NotInstalled { what, packages });
        }
        Ok(Self { prefix, compiler })
    }

    /// The compiler's own routines, for those that Rust's lack.
    pub fn libgcc(&self) -> Result<PathBuf, CompileError> {
        let path = (self.compiler).run(self.plain().arg("-print-libgcc-file-name"))?;
        Ok(String::from_utf8_lossy(&path).trim().into())
    }

    /// Without the flags of any sources.
    fn plain(&self) -> Command {
        let mut command = Command::new(&self.compiler.program);
        command.args(&self.compiler.flags);
        command
    }

    /// Links `sources` with the runtime and the C library. Only the runtime's own symbols and those
    /// that match `exports` stay visible, so that its `memcpy` and the lab's do not meet.
    pub fn build(
        &self,
        sources: &Sources,
        exports: &str,
        cache: &Path,
        building: impl FnOnce(),
    ) -> Result<Build, CompileError> {
        let compiler = &self.compiler;
        let listed = String::from_iter(FUNCTIONS.iter().map(|name| format!(" X({name})")));
        let memory = FUNCTIONS.iter().position(|name| *name == "physlab_memory");
        let memory = memory.expect("the header has it");
        let runtime =
            format!("#define FUNCTIONS(X){listed}\n#define MEMORY_FUNCTION {memory}\n{RUNTIME}");
        let link = |objects: &[PathBuf], out: &Path| {
            let [source, object, script] =
                ["c", "runtime.o", "ld"].map(|it| out.with_extension(it));
            // Without a script of ours, picolibc's would lay the sections out.
            fs::write(&source, &runtime)
                .and_then(|()| fs::write(&script, "SECTIONS {}"))
                .map_err(CompileError::file(&source))?;
            compiler.run(
                self.plain()
                    .args(["-fno-builtin", "-c", "-o"])
                    .args([&object, &source]),
            )?;

            let mut command = compiler.command(sources);
            command
                .args(["-r", "-nostdlib", "-flinker-output=nolto-rel", "-T"])
                .arg(&script);
            command
                .args(objects)
                .arg(&object)
                .args(["-lc", "-o"])
                .arg(out);
            command.arg("-Wl,--unique,--strip-debug");
            // Only the image's link knows which exports are called.
            command.arg(match exports {
                "" => "-Wl,--gc-sections,-u,physlab_start,-u,physlab_function",
                _ => "-Wl,--no-gc-sections",
            });
            if compiler.flags.iter().any(|flag| flag == "-mabi=ilp32f") {
                // Rust has some of these, such as `__popcountdi2`, only for the ABI without an FPU.
                command.arg("-lgcc");
            }
            if self.prefix.starts_with("arm") {
                // No function of the C library takes an enum.
                command.arg("-Wl,--no-enum-size-warning");
            }
            compiler.run(&mut command)?;

            let mut command = Command::new(format!("{}-objcopy", self.prefix));
            command.args(["--wildcard", "-G", "physlab_*", "-G", exports]);
            // `--unique` leaves many of these, and Rust's linker would warn of each.
            command.args(["-R", ".ARM.attributes", "-R", ".riscv.attributes"]);
            compiler.run(command.arg(out)).map(drop)
        };
        // This file says how it is linked.
        let linking = [&runtime, include_str!("toolchain.rs")].concat();
        compiler.build(sources, cache, "o", &linking, building, link)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_rust_target_has_its_flags() {
        assert!(crate::rust_targets().eq(super::MACHINES.map(|(target, _)| target)));
    }
}
