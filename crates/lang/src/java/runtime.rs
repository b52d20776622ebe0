//! The one library of all Java builds: the classes of `runtime/`, and an archive of the JDK's own.

use std::path::Path;

use super::toolchain::{ARCHIVE, BRIEF, JAVAC, OPTIONS, machine, words};
use crate::Library;

macro_rules! files {
    ($folder:literal: $($name:literal),*) => {
        vec![$((concat!($name, ".java"), include_str!(concat!("runtime/", $folder, $name, ".java")))),*]
    };
}

pub fn library() -> Library {
    let mut files =
        files!["faultlens/": "Assembly", "Build", "Choice", "Classes", "Framework", "Json", "Probes"];
    files.extend(
        files!["faultlens/": "Resident", "Run", "Server", "Skeletons", "Source", "TestRun", "Threads"],
    );
    files.extend(files!["faultlens/": "Verdicts", "Words"]);
    let names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
    let dump = format!("-XX:ArchiveClassesAtExit={ARCHIVE}");
    let commands =
        [words([&[BRIEF, &dump, "Rehearsal.java"][..]]), words([&[BRIEF][..], &JAVAC, &OPTIONS, &names])];
    // These two are compiled with each project, against its own JUnit.
    files.extend([files!["junit/": "Junit4", "Jupiter"], files!["": "Rehearsal"]].concat());
    Library { files, commands: commands.map(|command| [machine(None), command].concat()).into() }
}

/// The arguments that start the resident compiler.
pub fn resident(library: &Path) -> Vec<String> {
    words([&[BRIEF, "-Xss64m", "-cp", &library.to_string_lossy(), "faultlens.Resident"][..]])
}
