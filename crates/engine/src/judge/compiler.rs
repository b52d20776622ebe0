//! Builds a program from its text in memory, in a scratch folder.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use bstr::ByteSlice;
use faultlens_core::{CompilerMessage, Input, Program};
use faultlens_lang::{EXECUTABLE, Goal, Language, ResolvedFlags};
use faultlens_sandbox::{Command, End, Finished, Limits, Scratch};

use super::installed::Installed;
use super::{excerpt, run_confined};
use crate::files::normalised;
use crate::{Options, Progress, Silent};

pub(super) const BUILD_LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: 1 << 30,
    output: 32 << 20,
    files: 512 << 20,
    processes: 32,
    stack: 64 << 20,
};

pub struct Compiler {
    language: &'static dyn Language,
    installed: Installed,
    flags: ResolvedFlags,
}

#[derive(Debug)]
pub struct Build {
    /// In the compiler's order. At least one is an error if there is no executable.
    pub messages: Vec<CompilerMessage>,
    pub executable: Option<Executable>,
}

/// A built program. Its file goes with the last copy of this.
#[derive(Clone, Debug)]
pub struct Executable {
    path: PathBuf,
    libraries: Vec<PathBuf>,
    _folder: Arc<Scratch>,
}

impl Compiler {
    pub fn new(language: &'static dyn Language, options: &Options) -> Result<Self> {
        let advice = language.installation_advice();
        let installed = match &options.compiler {
            Some(name) => Installed::find(name)
                .with_context(|| format!("cannot find the compiler `{name}`; {advice}"))?,
            None => (language.compilers().iter().find_map(|name| Installed::find(name)))
                .with_context(|| format!("no {} compiler was found; {advice}", language.name()))?,
        };
        Ok(Self { language, installed, flags: language.resolve_flags(&options.compiler_flags) })
    }

    /// None if no compiler was named and none is installed.
    pub fn if_installed(language: &'static dyn Language, options: &Options) -> Result<Option<Self>> {
        let compiler = Self::new(language, options);
        if options.compiler.is_some() { compiler.map(Some) } else { Ok(compiler.ok()) }
    }

    pub fn language(&self) -> &'static dyn Language {
        self.language
    }

    pub fn path(&self) -> &Path {
        &self.installed.path
    }

    /// The plain build. A program that does not compile is a `Build` with errors, never an `Err`.
    pub fn build(&self, program: &Program) -> Result<Build> {
        self.compile(program, Goal::Executable, &Silent)
    }

    /// The errors and warnings that can be had without making code.
    pub fn check_syntax(&self, program: &Program) -> Result<Vec<CompilerMessage>> {
        Ok(self.compile(program, Goal::Messages, &Silent)?.messages)
    }

    pub(crate) fn compile(&self, program: &Program, goal: Goal, progress: &dyn Progress) -> Result<Build> {
        let mut complaint = String::new();
        let paths = scratch_paths(program);
        let source = format!("./{}", paths.first().context("the program has no files")?.display());
        let file_of =
            |path: &str| paths.iter().position(|own| *own == normalised(Path::new(path))).map(|at| at as u32);
        for arguments in self.language.arguments(self.path(), goal, &source, self.flags()) {
            let folder = write_out(program)?;
            let finished = self.run(&folder, &arguments, progress)?;
            let mut messages = self.language.messages(program, &finished.output, &file_of);
            if finished.end == End::Exit(0) {
                messages.retain(|message| !message.is_error);
                let executable = (goal == Goal::Executable).then(|| self.executable(folder)).transpose()?;
                return Ok(Build { messages, executable });
            }
            if let Some(resource) = exhausted(&finished) {
                let text = format!("compiling this program takes too much {resource}");
                messages.push(CompilerMessage { span: None, is_error: true, code: String::new(), text });
            }
            if messages.iter().any(|message| message.is_error) {
                return Ok(Build { messages, executable: None });
            }
            complaint = excerpt(&finished.output);
        }
        Err(anyhow!(
            "{} failed, through no error in the program; check --cflags, or run `faultlens doctor`\n{complaint}",
            self.path().display()
        ))
    }

    pub(crate) fn flags(&self) -> &[String] {
        &self.flags.flags
    }

    pub(crate) fn run(
        &self,
        folder: &Scratch,
        arguments: &[String],
        progress: &dyn Progress,
    ) -> Result<Finished> {
        let mut command = self.installed.command(folder);
        command.words.extend(arguments.iter().map(Into::into));
        command.readable.extend(self.flags.files.iter().map(PathBuf::as_path));
        command.merge_errors = true;
        command.limits = BUILD_LIMITS;
        run_confined(&command, progress)
    }

    /// What a build has left in `folder`.
    pub(crate) fn executable(&self, folder: Scratch) -> Result<Executable> {
        let path =
            folder.make_executable(EXECUTABLE).context("the compiler made no executable; check --cflags")?;
        let shared = self.flags.files.iter().filter(|file| file.to_string_lossy().contains(".so"));
        let libraries = self.installed.libraries().chain(shared).cloned().collect();
        Ok(Executable { path, libraries, _folder: Arc::new(folder) })
    }
}

impl Executable {
    /// How to run it on `input` in `folder`, into which this writes the input's files.
    pub(crate) fn command<'a>(&'a self, input: &'a Input, folder: &'a Scratch) -> Result<Command<'a>> {
        let mut command = Command::new(&self.path, folder);
        // A name that is the same on every run, since programs print it.
        command.words = vec![format!("./{EXECUTABLE}").into()];
        command.readable.extend(self.libraries.iter().map(PathBuf::as_path));
        super::give_input(&mut command, input)?;
        Ok(command)
    }
}

fn exhausted(finished: &Finished) -> Option<&'static str> {
    match finished.end {
        End::TimeLimit => Some("time"),
        End::MemoryLimit => Some("memory"),
        End::OutputLimit => Some("space"),
        _ if finished.output.contains_str("File size limit exceeded") => Some("space"),
        _ if finished.output.contains_str("out of memory allocating") => Some("memory"),
        _ => None,
    }
}

/// A new folder that holds the program's files at their [`scratch_paths`].
pub(crate) fn write_out(program: &Program) -> Result<Scratch> {
    let folder = Scratch::new()?;
    for (file, path) in program.files.iter().zip(scratch_paths(program)) {
        folder.write(path, &file.text).with_context(|| format!("cannot make a copy of {}", file.path))?;
    }
    Ok(folder)
}

/// Relative paths that stay inside a folder, and lead from one file to another as the user's paths do.
pub(crate) fn scratch_paths(program: &Program) -> Vec<PathBuf> {
    let paths: Vec<PathBuf> = program.files.iter().map(|file| normalised(Path::new(&file.path))).collect();
    if let [only] = &paths[..] {
        return vec![only.file_name().unwrap_or_default().into()];
    }
    let climbs = |path: &PathBuf| path.components().filter(|part| *part == Component::ParentDir).count();
    let base: PathBuf = std::iter::repeat_n("_", 1 + paths.iter().map(climbs).max().unwrap_or(0)).collect();
    paths.iter().map(|path| normalised(&base.join(path.strip_prefix("/").unwrap_or(path)))).collect()
}
