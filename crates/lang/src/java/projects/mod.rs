//! Projects that are tested with JUnit. The user's build says what belongs to one, and javac compiles it.

mod commands;
mod gradle;
mod junit;
mod layout;
mod maven;
mod repositories;

use std::path::Path;

use bstr::ByteSlice;
use faultlens_core::Program;

use super::probes::SERVING;
use super::toolchain::{self, BRIEF, words};
use super::{Java, runtime};
use crate::{Assembler, Costs, Inventory, Launch, Library, Projects, Runner, Variant, Workplace};

const RUNNER: &str = "faultlens.Verdicts";
/// A JVM cannot change its working folder.
const IN_PROJECT: [&str; 4] = ["sh", "-c", "cd \"$FAULTLENS_PROJECT\" && exec \"$@\"", "sh"];
const JAVAC_OPTIONS: [&str; 7] =
    ["-g", "-parameters", "-nowarn", "-implicit:none", "-XDstringConcat=inline", "-Xmaxerrs", "100000"];

struct Junit;

impl Projects for Java {
    fn is_source(&self, path: &Path) -> bool {
        layout::is_compiled(path) && !layout::is_output(path)
    }

    fn holds_tests(&self, text: &[u8]) -> bool {
        junit::is_used_by(text)
    }

    fn runtime(&self) -> Library {
        runtime::library()
    }

    fn server(&self, workplace: &Workplace, mut plain: Launch) -> Launch {
        plain.words.truncate(plain.words.iter().position(|word| word == RUNNER).unwrap_or(0));
        // Probes make frames larger, and tests slower than their own limits allow.
        let own = ["-Xss4m", "-Djunit.jupiter.execution.timeout.mode=disabled", "faultlens.Server"];
        plain.words.extend(words([&SERVING[..], &own, &[&workplace.built.to_string_lossy()]]));
        plain
    }

    fn costs(&self, program: &Program) -> Costs {
        let bytes = program.size() as u64;
        let is_jupiter = program.files.iter().any(|file| file.text.contains_str(junit::JUPITER));
        let (start, run) = if is_jupiter { (1_000_000, 5000) } else { (500_000, 1500) };
        // Most builds compile only the files that hold edits.
        Costs { build: start + 2 * bytes, edit: 500, run, million_steps: 20_000 }
    }

    fn runner(&self) -> Option<&dyn Runner> {
        Some(&Junit)
    }
}

impl Runner for Junit {
    fn name(&self) -> &'static str {
        "JUnit"
    }

    fn arguments(&self, command: &[String]) -> Option<Vec<String>> {
        commands::arguments(command)
    }

    fn launch(&self, workplace: &Workplace, arguments: &[String]) -> Launch {
        let built = workplace.built.display().to_string();
        // The rest is for the JVM itself.
        let heap = format!("-Xmx{}m", (workplace.memory >> 20).saturating_sub(200).max(32));
        let head = [BRIEF, "-ea", &heap, &format!("@{built}/arguments.txt")].map(String::from);
        let properties = arguments.iter().filter(|word| word.starts_with("-D")).cloned();
        let patterns = arguments.iter().filter(|word| !word.starts_with('-')).cloned();
        let java = toolchain::command(workplace.compiler, Some(workplace.runtime), &[]);
        let own = head.into_iter().chain(properties).chain([RUNNER.into(), built]).chain(patterns);
        let words = IN_PROJECT.map(String::from).into_iter().chain(java.words).chain(own).collect();
        Launch { starter: "/bin/sh".into(), words, ..java }
    }

    fn assembler(&self) -> Option<&dyn Assembler> {
        Some(self)
    }
}

impl Assembler for Junit {
    fn layout(&self, inventory: &Inventory) -> Result<Vec<String>, String> {
        let layout = layout::Layout::of(inventory)?;
        let missing = Some(layout.missing.join(", ")).filter(|names| !names.is_empty()).map(|names| {
            format!(
                "missing=no jar was found for {names}; run the project's tests once with its own build, \
                 which fetches them, or put the jars in a folder named lib"
            )
        });
        let paths = [("source", &layout.sources), ("test", &layout.tests), ("path", &layout.class_path)];
        let paths = paths.into_iter().flat_map(|(name, all)| all.iter().map(move |path| setting(name, path)));
        let options = JAVAC_OPTIONS.iter().chain(&["-XDshould-stop.ifError=FLOW"]);
        Ok((paths.chain(missing))
            .chain(layout.adapters.iter().map(|name| format!("adapter={name}")))
            .chain(options.map(|option| format!("option={option}")))
            .collect())
    }

    fn resident(&self, compiler: &Path, runtime: &Path) -> Launch {
        toolchain::command(compiler, Some(runtime), &runtime::resident(runtime))
    }

    fn request(&self, workplace: &Workplace, plain: &Path, variant: Option<Variant>) -> Vec<String> {
        let kind = variant.map_or("plain", |variant| if variant.is_traced { "traced" } else { "switched" });
        let Workplace { copy, runtime, built, .. } = workplace;
        let folders = [("copy", *copy), ("plain", plain), ("runtime", runtime), ("built", built)];
        let head = ["faultlens.Assembly".to_owned(), format!("kind={kind}")];
        head.into_iter().chain(folders.map(|(name, path)| setting(name, path))).collect()
    }
}

fn setting(name: &str, path: &Path) -> String {
    format!("{name}={}", path.display())
}
