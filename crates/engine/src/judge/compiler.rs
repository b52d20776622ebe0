//! Builds a program from its text in memory, in a scratch folder.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use bstr::ByteSlice;
use faultlens_core::{CompilerMessage, Program, Span};
use faultlens_lang::{Goal, Language, Launch, Needs, ResolvedFlags, Setup};
use faultlens_sandbox::{Command, End, Finished, Limits, Scratch};

use super::installed::Installed;
use super::resident::{Resident, move_all};
use super::{excerpt, library, run_confined};
use crate::files::normalised;
use crate::project::Tree;
use crate::{Options, Progress, Silent};

pub(super) const BUILD_LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: 1 << 30,
    output: 32 << 20,
    files: 512 << 20,
    processes: 32,
    stack: 64 << 20,
};

#[derive(Clone)]
pub struct Compiler {
    language: &'static dyn Language,
    installed: Installed,
    flags: ResolvedFlags,
    needs: Needs,
    /// The bytes that one run may use.
    pub(super) memory: u64,
    /// Those that are idle, each with its working folder.
    residents: Arc<Mutex<Vec<(Resident, Scratch)>>>,
}

#[derive(Debug)]
pub struct Build {
    /// In the compiler's order. At least one is an error if there is no executable.
    pub messages: Vec<CompilerMessage>,
    pub executable: Option<Executable>,
}

/// A built program. Its files go with the last copy of this.
#[derive(Clone, Debug)]
pub struct Executable {
    pub(crate) launch: Launch,
    /// With all that it may read.
    needs: Needs,
    home: Home,
}

#[derive(Clone, Debug)]
enum Home {
    Program { _folder: Arc<Scratch> },
    Project(Arc<Tree>),
}

/// What a build with probes or switched edits came to.
pub(crate) enum Built {
    Server(Executable),
    /// With the places of the errors.
    Refused(Vec<Span>),
}

/// What one run of the compiler on one program came to.
pub(crate) struct Attempt {
    pub folder: Scratch,
    pub finished: Finished,
    pub messages: Vec<CompilerMessage>,
}

impl Compiler {
    pub fn new(language: &'static dyn Language, options: &Options) -> Result<Self> {
        let advice = language.installation_advice();
        let installed = match &options.compiler {
            Some(name) => Installed::find(&language.compiler_for(name))
                .with_context(|| format!("cannot find the compiler `{name}`; {advice}"))?,
            None => (language.compilers().iter().find_map(|name| Installed::find(name)))
                .with_context(|| format!("no {} compiler was found; {advice}", language.name()))?,
        };
        let mut needs = language.needs(&installed.path);
        needs.readable.retain(|path| path.exists());
        let (flags, memory) = (language.resolve_flags(&options.compiler_flags), Limits::default().memory);
        Ok(Self { language, installed, flags, needs, memory, residents: Arc::default() })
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
        self.with_setup(program, progress, |setup| {
            let mut complaint = String::new();
            for arguments in self.language.arguments(setup, goal) {
                let Attempt { folder, finished, mut messages } = self.attempt(setup, &arguments, None, progress)?;
                if finished.end == End::Exit(0) {
                    messages.retain(|message| !message.is_error);
                    if let Some(why) = self.language.why_unrunnable(program).filter(|_| goal == Goal::Executable) {
                        messages.push(CompilerMessage { span: None, is_error: true, code: String::new(), text: why.into() });
                        return Ok(Build { messages, executable: None });
                    }
                    let launch = self.language.launch(setup, folder.path());
                    let executable =
                        (goal == Goal::Executable).then(|| self.executable(folder, launch, setup.library));
                    return Ok(Build { messages, executable: executable.transpose()? });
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
        })
    }

    pub(crate) fn with_setup<T>(
        &self,
        program: &Program,
        progress: &dyn Progress,
        work: impl FnOnce(&Setup) -> Result<T>,
    ) -> Result<T> {
        let paths = scratch_paths(&self.language.staged(program));
        let source = &format!("./{}", paths.first().context("the program has no files")?.display());
        let (compiler, flags, memory) = (self.path(), &self.flags.flags, self.memory);
        let setup = Setup { compiler, program, source, flags, library: None, memory };
        let library = self.language.library(&setup).map(|library| library::folder(self, &library, progress));
        work(&Setup { library: library.transpose()?.flatten().as_deref(), ..setup })
    }

    /// Runs the compiler on a new copy of the program. It may also read the folder `runtime`.
    pub(crate) fn attempt(
        &self,
        setup: &Setup,
        arguments: &[String],
        runtime: Option<&Path>,
        progress: &dyn Progress,
    ) -> Result<Attempt> {
        let staged = self.language.staged(setup.program);
        let (folder, paths) = (write_out(&staged)?, scratch_paths(&staged));
        let readable: Vec<&Path> = setup.library.into_iter().chain(runtime).collect();
        let finished = match self.run_resident(setup, &folder, arguments, &readable, progress)? {
            Some(finished) => finished,
            None => self.run(&folder, arguments, &readable, progress)?,
        };
        let file_of = |path: &str| {
            let path = Path::new(path).strip_prefix(folder.path()).unwrap_or(Path::new(path));
            paths.iter().position(|own| *own == normalised(path)).map(|at| at as u32)
        };
        let messages = self.language.messages(setup.program, &finished.output, &file_of);
        Ok(Attempt { folder, finished, messages })
    }

    pub(super) fn run(
        &self,
        folder: &Scratch,
        arguments: &[String],
        readable: &[&Path],
        progress: &dyn Progress,
    ) -> Result<Finished> {
        run_confined(&self.command(folder, arguments, readable), progress)
    }

    /// The same in a compiler that is already warm. `None` if there is none, or it broke down.
    fn run_resident(
        &self,
        setup: &Setup,
        folder: &Scratch,
        arguments: &[String],
        readable: &[&Path],
        progress: &dyn Progress,
    ) -> Result<Option<Finished>> {
        let Some(start) = self.language.resident(setup) else { return Ok(None) };
        let idle = || self.residents.lock().unwrap_or_else(PoisonError::into_inner);
        let found = idle().pop();
        let (mut resident, home) = match found {
            Some(found) => found,
            None => {
                let home = Scratch::new()?;
                (Resident::start(self.command(&home, &start, readable))?, home)
            }
        };
        move_all(folder.path(), home.path())?;
        let mut finished = resident.build(arguments, progress)?;
        move_all(home.path(), folder.path())?;
        finished.output = finished.output.replace(home.path().as_os_str().as_encoded_bytes(), ".");
        if resident.has_ended() {
            return Ok((finished.end == End::TimeLimit).then_some(finished));
        }
        idle().push((resident, home));
        Ok(Some(finished))
    }

    fn command<'a>(
        &'a self,
        folder: &'a Scratch,
        arguments: &[String],
        readable: &[&'a Path],
    ) -> Command<'a> {
        let mut command = self.installed.command(folder);
        command.words.extend(arguments.iter().map(Into::into));
        command.readable.extend(self.flags.files.iter().chain(&self.needs.readable).map(PathBuf::as_path));
        command.readable.extend(readable);
        (command.merge_errors, command.sees_itself) = (true, self.needs.sees_itself);
        command.limits = Limits { memory: BUILD_LIMITS.memory + self.needs.memory, ..BUILD_LIMITS };
        command
    }

    /// What a build has left in `folder`, which may read `libraries` as it runs.
    pub(crate) fn executable<'a>(
        &self,
        folder: Scratch,
        launch: Launch,
        libraries: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Executable> {
        let mut needs = self.needs.clone();
        let shared = self.flags.files.iter().filter(|file| file.to_string_lossy().contains(".so"));
        needs.readable.extend(self.installed.libraries().chain(shared).cloned());
        if let Ok(made) = launch.starter.strip_prefix(folder.path()) {
            folder.make_executable(made).context("the compiler made no executable; check --cflags")?;
        } else {
            needs
                .readable
                .extend(libraries.into_iter().map(Path::to_owned).chain([folder.path().to_owned()]));
        }
        Ok(Executable { launch, needs, home: Home::Program { _folder: Arc::new(folder) } })
    }
}

impl Executable {
    pub(crate) fn of_project(launch: Launch, tree: Arc<Tree>) -> Self {
        Self { launch, needs: Needs::default(), home: Home::Project(tree) }
    }

    pub(crate) fn tree(&self) -> &Tree {
        let Home::Project(tree) = &self.home else { unreachable!("only a project's workshop asks") };
        tree
    }

    /// How to run it in `folder`, under `limits` and whatever its virtual machine needs on top.
    pub(crate) fn command<'a>(&'a self, folder: &'a Scratch, limits: Limits) -> Command<'a> {
        let mut command = Command::new(&self.launch.starter, folder);
        command.words = self.launch.words.iter().map(Into::into).collect();
        command.environment.extend(self.launch.environment.iter().map(Into::into));
        command.readable.extend(self.needs.readable.iter().map(PathBuf::as_path));
        command.sees_itself = self.needs.sees_itself;
        let (memory, time) =
            (limits.memory.saturating_add(self.needs.memory), limits.time.saturating_add(self.needs.time));
        command.limits = Limits { memory, time, ..limits };
        if let Home::Project(tree) = &self.home {
            tree.admit(&mut command);
        }
        command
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
fn scratch_paths(program: &Program) -> Vec<PathBuf> {
    let paths: Vec<PathBuf> = program.files.iter().map(|file| normalised(Path::new(&file.path))).collect();
    if let [only] = &paths[..] {
        return vec![only.file_name().unwrap_or_default().into()];
    }
    let climbs = |path: &PathBuf| path.components().filter(|part| *part == Component::ParentDir).count();
    let base: PathBuf = std::iter::repeat_n("_", 1 + paths.iter().map(climbs).max().unwrap_or(0)).collect();
    paths.iter().map(|path| normalised(&base.join(path.strip_prefix("/").unwrap_or(path)))).collect()
}
