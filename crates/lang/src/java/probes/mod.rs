//! Probed builds of Java programs, each run many times by one virtual machine.

mod loosen;
mod switches;
mod traces;

use std::path::Path;

use faultlens_core::{Edit, Outline, Program};

use super::Java;
use super::toolchain::{self, BRIEF, OPTIONS, words};
use crate::c::syntax::Syntax;
use crate::{Costs, Launch, Legend, Library, Probed, Probing, Setup, Switched, Variant};

const PROBES: &str = "faultlens.Probes";

/// For a server's JVM. Each run loads the program anew, and a method that holds many edits is huge.
pub const SERVING: [&str; 5] = [
    BRIEF,
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:-DontCompileHugeMethods",
    "-XX:-OmitStackTraceInFastThrow",
];

impl Probing for Java {
    fn runtime(&self, _compiler: &Path) -> Library {
        super::runtime::library()
    }

    fn with_probes(&self, program: &Program, outline: &Outline, lost: &[usize]) -> (Probed, Legend) {
        traces::with_probes(&Syntax::parse(program), outline, lost)
    }

    fn with_switches(&self, program: &Program, edits: &[&Edit]) -> Switched {
        switches::with_switches(&Syntax::parse(program), edits)
    }

    fn bundled(&self, program: &Program, edits: &[&Edit]) -> Option<Switched> {
        switches::bundled(program, edits)
    }

    fn server_arguments(&self, setup: &Setup, runtime: &Path, _variant: Variant) -> Vec<Vec<String>> {
        let runtime = runtime.display().to_string();
        let build = words([&[BRIEF, "-Xss64m", "-cp", &runtime, "faultlens.Build"][..]]);
        let options = words([
            &["--", "-nowarn", "-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW", "-cp", &runtime][..],
            &OPTIONS,
        ]);
        vec![
            [
                toolchain::machine(setup.library),
                build,
                toolchain::sources(setup),
                options,
                setup.flags.to_vec(),
            ]
            .concat(),
        ]
    }

    fn server(&self, setup: &Setup, runtime: &Path, built: &Path) -> Launch {
        let [runtime, built] = [runtime, built].map(|folder| folder.display().to_string());
        let start = ["-cp", &runtime, "faultlens.Server", &built, &toolchain::main_class(setup)];
        toolchain::starting(setup, &[&SERVING[..], &start].concat())
    }

    fn costs(&self, program: &Program) -> Costs {
        let bytes = program.size() as u64;
        Costs { build: 600_000 + 30 * bytes, edit: 900, run: 700, million_steps: 20_000 }
    }
}
