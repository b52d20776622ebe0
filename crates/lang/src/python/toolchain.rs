//! Command lines for CPython. To build a program is to check its syntax.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use faultlens_core::{CompilerMessage, Line, LineIndex, Program, SourceFile};

use super::{Python, syntax};
use crate::lexing::{Column, word_at};
use crate::{Goal, Launch, Needs, ResolvedFlags, Setup, Toolchain};

/// A fixed seed keeps the order of sets, and so the verdicts, the same on every run.
pub const ENVIRONMENT: [&str; 4] =
    ["PYTHONHASHSEED=0", "PYTHONUTF8=1", "PYTHONDONTWRITEBYTECODE=1", "OMP_NUM_THREADS=1"];

impl Toolchain for Python {
    fn compilers(&self) -> &'static [&'static str] {
        &["python3", "python"]
    }

    fn installation_advice(&self) -> &'static str {
        "install Python 3.8 or later (on Debian or Ubuntu, `sudo apt install python3`), or name it with --compiler"
    }

    fn sample(&self) -> Program {
        Program::single("sample.py", "print(answer := 6 * 7)\n")
    }

    fn local_includes(&self, text: &[u8]) -> Vec<String> {
        let program = Program::single("", text);
        let syntax = syntax::parse(&program);
        let beside = syntax::imports(&syntax).into_iter().filter(|module| !module.contains(&b'.'));
        beside.map(|module| format!("{module}.py")).collect()
    }

    fn is_includable(&self, path: &Path, _text: &[u8]) -> bool {
        path.extension().is_some_and(|extension| extension == "py")
    }

    fn resolve_flags(&self, flags: &[String]) -> ResolvedFlags {
        ResolvedFlags { flags: flags.to_vec(), files: Vec::new() }
    }

    /// A virtual environment's own parts.
    fn needs(&self, compiler: &Path) -> Needs {
        let root = compiler.ancestors().nth(2).filter(|root| root.join("pyvenv.cfg").is_file());
        let parts =
            root.into_iter().flat_map(|root| ["pyvenv.cfg", "lib", "lib64"].map(|part| root.join(part)));
        Needs { readable: parts.collect(), ..Needs::default() }
    }

    fn arguments(&self, setup: &Setup, _goal: Goal) -> Vec<Vec<String>> {
        let check = ["-I", "-S", "-X", "utf8", "-c", include_str!("runtime/check.py")].map(String::from);
        // All of a program's files lie in one folder.
        let path =
            |file: &SourceFile| Path::new(setup.source).with_file_name(file.name()).display().to_string();
        vec![check.into_iter().chain(setup.program.files.iter().map(path)).collect()]
    }

    fn launch(&self, setup: &Setup, built: &Path) -> Launch {
        interpreting(setup, &script(setup, built))
    }

    fn messages(
        &self,
        program: &Program,
        output: &[u8],
        file_of: &dyn Fn(&str) -> Option<u32>,
    ) -> Vec<CompilerMessage> {
        let lines = LineIndex::new(program);
        let message = |row: &str| {
            let [level, path, number, column, text] = row.split('\t').collect::<Vec<_>>()[..] else {
                return None;
            };
            let line = lines.span(Line { file: file_of(path)?, number: number.parse().ok()? });
            let span = word_at(program, line, Column::Character(column.parse().unwrap_or(0)));
            Some(CompilerMessage {
                span: Some(span),
                is_error: level == "error",
                code: String::new(),
                text: text.into(),
            })
        };
        output.to_str_lossy().lines().filter_map(message).collect()
    }
}

pub fn script(setup: &Setup, built: &Path) -> PathBuf {
    built.join(setup.source).components().collect()
}

pub fn interpreting(setup: &Setup, script: &Path) -> Launch {
    let [compiler, script] = [setup.compiler, script].map(|path| path.display().to_string());
    Launch {
        starter: setup.compiler.to_owned(),
        words: [compiler].into_iter().chain(setup.flags.iter().cloned()).chain([script]).collect(),
        environment: ENVIRONMENT.map(String::from).into(),
        forks_once: true,
    }
}
