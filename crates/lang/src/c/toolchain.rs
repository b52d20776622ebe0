//! Command lines for gcc and clang.

use std::fs;
use std::path::{self, Path, PathBuf};

use bstr::ByteSlice;
use faultlens_core::{CompilerMessage, Program, without_bom};

use super::{Dialect, messages, precompiled};
use crate::{EXECUTABLE, Goal, Language, Library, ResolvedFlags, Setup, Toolchain};

/// Bounds the search of a folder that a flag names.
const MAX_ENTRIES: usize = 5000;

impl Toolchain for Dialect {
    fn compilers(&self) -> &'static [&'static str] {
        match self {
            Self::C => &["gcc", "cc", "clang"],
            Self::Cpp => &["g++", "c++", "clang++"],
        }
    }

    fn installation_advice(&self) -> &'static str {
        match self {
            Self::C => {
                "install gcc or clang (on Debian or Ubuntu, `sudo apt install build-essential`), or name one with --compiler"
            }
            Self::Cpp => {
                "install g++ or clang++ (on Debian or Ubuntu, `sudo apt install g++`), or name one with --compiler"
            }
        }
    }

    fn sample(&self) -> Program {
        Program::single(
            &format!("sample.{}", self.extensions()[0]),
            "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", 6 * 7); return 0; }\n",
        )
    }

    fn local_includes(&self, text: &[u8]) -> Vec<String> {
        let included = |line: &[u8]| {
            let directive = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start();
            let quoted = directive.strip_prefix(b"include")?.trim_ascii_start().strip_prefix(b"\"")?;
            Some(quoted.split_once_str("\"")?.0.to_str().ok()?.to_owned())
        };
        let lines = without_bom(text).lines();
        lines.filter_map(included).filter(|name| Path::new(name).is_relative()).collect()
    }

    fn is_includable(&self, path: &Path, text: &[u8]) -> bool {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("h" | "inc" | "def") => true,
            Some("hpp" | "hh" | "hxx" | "tpp" | "ipp") => *self == Self::Cpp,
            Some(own) if own == "c" || self.extensions().contains(&own) => {
                let part = Program::single(&path.to_string_lossy(), text);
                self.outline(&part).functions.iter().all(|function| function.name != "main")
            }
            _ => false,
        }
    }

    fn resolve_flags(&self, flags: &[String]) -> ResolvedFlags {
        let mut resolved = ResolvedFlags::default();
        let mut words = flags.iter();
        while let Some(word) = words.next() {
            let search = ["-I", "-L", "-isystem", "-iquote"].into_iter().find(|flag| word.starts_with(flag));
            let named = match search {
                Some(flag) if word == flag => words.next().map_or("", String::as_str),
                Some(flag) => &word[flag.len()..],
                None => word,
            };
            let whole = path::absolute(named).unwrap_or_default();
            if let Some(flag) = search {
                resolved.flags.extend([flag.to_owned(), whole.display().to_string()]);
                resolved.files.extend(headers_and_libraries(whole));
            } else if !word.starts_with('-') && whole.is_file() {
                resolved.flags.push(whole.display().to_string());
                let beside = fs::read(&whole).map(|text| self.local_includes(&text)).unwrap_or_default();
                let beside = beside.iter().map(|name| whole.with_file_name(name));
                resolved.files.extend(beside.filter(|file| file.is_file()).chain([whole.clone()]));
            } else {
                resolved.flags.push(word.clone());
            }
        }
        resolved
    }

    fn library(&self, setup: &Setup) -> Option<Library> {
        (*self == Self::Cpp).then(|| precompiled::library(setup)).flatten()
    }

    fn arguments(&self, setup: &Setup, goal: Goal) -> Vec<Vec<String>> {
        let Setup { compiler, source, flags, .. } = *setup;
        let (before, after): (&[&str], &[&str]) = match goal {
            Goal::Executable => (&["-O0", "-Wall", "-Wextra", "-pipe", "-o", EXECUTABLE, source], &["-lm"]),
            Goal::Messages => (&["-Wall", "-Wextra", "-fsyntax-only", source], &[]),
        };
        let units = other_units(self, setup);
        let with = |tuning: &[&str]| {
            let flags = units.iter().chain(flags).map(String::as_str);
            tuning
                .iter()
                .chain(before)
                .copied()
                .chain(flags)
                .chain(after.iter().copied())
                .map(String::from)
                .collect()
        };
        vec![[precompiled::arguments(setup, true), with(tuning(compiler))].concat(), with(&[])]
    }

    fn messages(
        &self,
        program: &Program,
        output: &[u8],
        file_of: &dyn Fn(&str) -> Option<u32>,
    ) -> Vec<CompilerMessage> {
        messages::parse(program, output, file_of)
    }
}

/// The program's source files that no file includes, which are compiled apart and linked with the first.
pub fn other_units(language: &dyn Language, setup: &Setup) -> Vec<String> {
    let files = &setup.program.files;
    let Some(root) = setup.source.strip_suffix(&files[0].path) else { return Vec::new() };
    let included: Vec<String> = files.iter().flat_map(|file| language.local_includes(&file.text)).collect();
    let is_unit = |path: &Path| {
        path.extension().is_some_and(|end| language.extensions().iter().any(|known| end == *known))
            && included.iter().all(|name| Path::new(name).file_name() != path.file_name())
    };
    let units = files[1..].iter().filter(|file| is_unit(Path::new(&file.path)));
    units.map(|file| format!("{root}{}", file.path)).collect()
}

pub fn is_clang(compiler: &Path) -> bool {
    let real = compiler.canonicalize().unwrap_or_default();
    [compiler, &real]
        .iter()
        .any(|path| path.file_name().is_some_and(|name| name.to_string_lossy().contains("clang")))
}

/// Flags that make messages short and exact and the build quick, and leave the code as it is.
/// Another linker would be quicker still, but it moves the variables that a stray index hits.
pub fn tuning(compiler: &Path) -> &'static [&'static str] {
    if is_clang(compiler) {
        &["-fno-caret-diagnostics", "-fno-diagnostics-fixit-info", "-Qunused-arguments"]
    } else {
        &["-fno-diagnostics-show-caret", "-fdiagnostics-column-unit=byte", "-fno-use-linker-plugin"]
    }
}

fn headers_and_libraries(root: PathBuf) -> Vec<PathBuf> {
    let (mut folders, mut found, mut seen) = (std::collections::VecDeque::from([root]), Vec::new(), 0);
    while let Some(folder) = folders.pop_front() {
        for entry in
            fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES.saturating_sub(seen))
        {
            seen += 1;
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push_back(path);
            } else if ([".h", ".hpp", ".a", ".so"].iter().any(|end| name.ends_with(end))
                || name.contains(".so."))
                && path.is_file()
            {
                found.push(path);
            }
        }
    }
    found
}
