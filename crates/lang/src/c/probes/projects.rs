//! Probes a project through its own build: each compiler on the `PATH` gets a stand-in that adds them.

use std::fs;
use std::path::{Path, PathBuf};

use faultlens_core::{Program, SourceFile};

use super::super::Dialect;
use super::super::toolchain::tuning;
use super::{blaming, filling};
use crate::{Costs, Language, Launch, Library, Probing, Projects, Toolchain, Tools, Variant, Workplace};

const LAUNCHER: &str = "faultlens-launcher";
const COMPILERS: [&str; 8] = ["cc", "gcc", "clang", "c89", "c99", "c++", "g++", "clang++"];
/// As in `gcc-12`.
const VERSIONS: std::ops::Range<u32> = 7..30;

impl Projects for Dialect {
    fn is_source(&self, path: &Path) -> bool {
        let is_own = path.extension().is_some_and(|end| self.extensions().iter().any(|own| end == *own));
        // The others are fragments, which need not parse alone.
        is_own
            || self.is_includable(path, b"")
                && path.extension().is_some_and(|end| end != "inc" && end != "def")
    }

    fn runtime(&self) -> Library {
        let mut files = Probing::runtime(self, Path::new("")).files;
        files.extend([
            ("attached.c", include_str!("attached.c")),
            ("launcher.c", include_str!("launcher.c")),
            ("project.h", include_str!("project.h")),
        ]);
        let mut commands = vec![
            vec!["-x", "c", "launcher.c", "-o", LAUNCHER, "-Wl,--as-needed"],
            vec!["-x", "c", "-fPIC", "-c", "attached.c", "-o", "c.o"],
        ];
        if *self == Self::Cpp {
            commands.push(vec!["-x", "c++", "-fPIC", "-c", "attached.c", "-o", "c++.o"]);
        }
        // A shared library must use its own copy, since its constructors run before the program's copy is ready.
        let whole = |words: Vec<&str>| {
            ["-O1", "-w", "-fvisibility=hidden"].into_iter().chain(words).map(String::from).collect()
        };
        Library { files, commands: commands.into_iter().map(whole).collect() }
    }

    fn tools(&self, runtime: &Path, variant: Variant, find: &dyn Fn(&str) -> Option<PathBuf>) -> Vec<Tools> {
        let Ok(launcher) = fs::read(runtime.join(LAUNCHER)) else { return Vec::new() };
        let versions =
            |name| VERSIONS.map(move |version| format!("{name}-{version}")).chain([String::from(name)]);
        let compilers: Vec<_> =
            COMPILERS.into_iter().flat_map(versions).filter_map(|it| Some((find(&it)?, it))).collect();
        let with = |extra: &[&str], sanitizer: &str| {
            let stand_in = |(compiler, name): &(PathBuf, String)| {
                let object =
                    Some(runtime.join("c++.o")).filter(|object| name.contains("++") && object.exists());
                let flags = [&["-w"], extra, tuning(compiler), blaming(compiler)].concat();
                // Link-time optimisation needs the plugin.
                let flags: Vec<&str> =
                    flags.into_iter().filter(|flag| *flag != "-fno-use-linker-plugin").collect();
                let settings = [
                    ("compiler", compiler.display().to_string()),
                    ("header", runtime.join("project.h").display().to_string()),
                    ("runtime", object.unwrap_or(runtime.join("c.o")).display().to_string()),
                    ("flags", flags.join(" ")),
                    ("sanitizer", sanitizer.to_owned()),
                ];
                let settings =
                    settings.map(|(name, value)| format!("{name}='{}'\n", value.replace('\'', r"'\''")));
                (
                    name.clone(),
                    format!("#!/bin/sh\n{}{}", settings.concat(), include_str!("compiler.sh")).into(),
                )
            };
            compilers.iter().map(stand_in).chain([(LAUNCHER.to_owned(), launcher.clone().into())]).collect()
        };
        let sanitizer = if variant.is_traced { "-fsanitize=signed-integer-overflow" } else { "" };
        vec![with(&["-O0", filling(variant.luck)], sanitizer), with(&[], "")]
    }

    fn server(&self, workplace: &Workplace, plain: Launch) -> Launch {
        let first = [LAUNCHER.to_owned(), plain.starter.display().to_string()];
        let words = first.into_iter().chain(plain.words).collect();
        Launch { starter: workplace.tools.join(LAUNCHER), words, ..plain }
    }

    fn costs(&self, program: &Program) -> Costs {
        let alone = |file: &SourceFile| Probing::costs(self, &Program { files: vec![file.clone()] }).build;
        // Most builds make only some of the files again.
        let build = 100_000 + program.files.iter().map(alone).sum::<u64>() / 2;
        Costs { build, run: 1500, ..Probing::costs(self, program) }
    }
}
