//! Turns a C or C++ program into a server, with probes or with switched edits.

mod bundle;
mod globals;
mod projects;
pub mod statements;
pub mod switches;
mod ticks;
pub mod traces;
pub mod units;

use std::path::Path;

use bstr::ByteSlice;
use faultlens_core::{Edit, Outline, Program};

use super::precompiled;
use super::syntax::Syntax;
use super::toolchain::{is_clang, other_units, tuning};
use crate::{Costs, EXECUTABLE, Launch, Legend, Library, Luck, Probed, Probing, Setup, Switched, Variant};

impl Probing for super::Dialect {
    fn runtime(&self, _compiler: &Path) -> Library {
        Library {
            files: vec![
                ("probes.h", include_str!("probes.h")),
                ("record.h", include_str!("record.h")),
                ("running.h", include_str!("running.h")),
                ("sanitizers.h", include_str!("sanitizers.h")),
                ("server.c", include_str!("server.c")),
                ("serving.h", include_str!("serving.h")),
                ("system.h", include_str!("system.h")),
            ],
            commands: vec![["-O1", "-w", "-fPIE", "-c", "server.c"].map(String::from).to_vec()],
        }
    }

    fn with_probes(&self, program: &Program, outline: &Outline, lost: &[usize]) -> (Probed, Legend) {
        traces::with_probes(&Syntax::parse(program), outline, lost)
    }

    fn with_switches(&self, program: &Program, edits: &[&Edit]) -> Switched {
        switches::with_switches(&Syntax::parse(program), edits)
    }

    fn bundled(&self, program: &Program, edits: &[&Edit]) -> Option<Switched> {
        bundle::bundled(&Syntax::parse(program), edits)
    }

    fn server_arguments(&self, setup: &Setup, runtime: &Path, variant: Variant) -> Vec<Vec<String>> {
        let [header, server] = ["probes.h", "server.o"].map(|name| runtime.join(name).display().to_string());
        let (blame, filling) = (blaming(setup.compiler), filling(variant.luck));
        let arithmetic = [filling, "-fsanitize=signed-integer-overflow"];
        let addresses = [&arithmetic[..], &["-fsanitize=address", "-fsanitize-recover=address"]].concat();
        // The sanitizer would make the precompiled header useless.
        let has_pointers =
            setup.library.is_none() && setup.program.files.iter().any(|file| may_index_a_pointer(&file.text));
        let extras = [
            (variant.is_traced && has_pointers).then_some(&addresses[..]),
            variant.is_traced.then_some(&arithmetic[..]),
            Some(&[filling][..]),
            Some(&[][..]),
        ];
        let with = |extra: &[&str]| {
            // Symbols bound at the start are not bound again in each run.
            let own = ["-O0", "-w", "-pipe", "-Wl,--wrap=main,-z,now", "-include", &header, "-o", EXECUTABLE];
            let head = precompiled::arguments(setup, false);
            let head: Vec<&str> = head.iter().map(String::as_str).collect();
            let has_gold = !extra.is_empty() && setup.compiler.with_file_name("ld.gold").exists();
            let linker: &[&str] = if has_gold { &["-fuse-ld=gold"] } else { &[] };
            let words = [&head, linker, tuning(setup.compiler), blame, extra, &own, &[&server, setup.source]]
                .concat();
            words
                .into_iter()
                .map(String::from)
                .chain(other_units(self, setup))
                .chain(setup.flags.iter().cloned())
                .chain(["-lm".into()])
                .collect()
        };
        extras.into_iter().flatten().map(with).collect()
    }

    fn server(&self, _setup: &Setup, _runtime: &Path, built: &Path) -> Launch {
        Launch { forks_once: true, ..Launch::executable(built) }
    }

    fn has_undefined_behaviour(&self) -> bool {
        true
    }

    fn costs(&self, program: &Program) -> Costs {
        let bytes = program.size();
        // C++ is slow to build through its own headers, whose names have no `.h`.
        let is_heavy = |line: &[u8]| {
            let header = line.contains_str("include").then(|| line.split_once_str("<")).flatten();
            header.is_some_and(|(_, name)| {
                name.starts_with(b"bits/") || !name.starts_with(b"c") && !name.contains(&b'.')
            })
        };
        if program.files.iter().flat_map(|file| file.text.lines()).any(is_heavy) {
            Costs { build: 200_000 + 60 * bytes as u64, edit: 800, run: 500, million_steps: 20_000 }
        } else {
            Costs { build: 45_000 + 5 * bytes as u64, edit: 400, run: 300, million_steps: 8000 }
        }
    }
}

/// Flags that make every error point at the probe or edit that causes it.
fn blaming(compiler: &Path) -> &'static [&'static str] {
    if is_clang(compiler) { &["-ferror-limit=0"] } else { &["-ftrack-macro-expansion=0"] }
}

fn filling(luck: Luck) -> &'static str {
    match luck {
        Luck::Good => "-ftrivial-auto-var-init=zero",
        Luck::Bad => "-ftrivial-auto-var-init=pattern",
    }
}

/// Whether the address sanitizer is worth its time: probes check only arrays whose length is in sight.
fn may_index_a_pointer(text: &[u8]) -> bool {
    ["alloc", "[]", "strcpy", "strcat"].iter().any(|sign| text.contains_str(sign))
}
