//! Builds a project, plainly or with probes, by its own build in a copy.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use faultlens_core::{CompilerMessage, Input, Program, Span};
use faultlens_lang::{Costs, Launch, Tools, Variant, Workplace};
use faultlens_sandbox::{Command, End, Finished, Limits, Scratch};
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::assembly::Assembly;
use super::plan::{Plan, Testing, no_tests};
use super::runner::Choice;
use super::settings::FILE;
use super::{Names, Project, Tree, cmake, runner};
use crate::judge::compiler::Built;
use crate::judge::installed::{Installed, is_executable};
use crate::judge::{describe, end_of, library, run_confined};
use crate::{Build, Compiler, Executable, Options, Outcome, Progress, Suite, Test};

const SHELL: &str = "/bin/sh";
/// Runs its one argument in the copy.
const IN_PROJECT: &str = "cd \"$FAULTLENS_PROJECT\" && eval \"set --; $1\"";
const BUILD_LIMITS: Limits = Limits {
    time: Duration::from_secs(1800),
    memory: 8 << 30,
    output: 64 << 20,
    files: 2 << 30,
    processes: 512,
    stack: 64 << 20,
};
const TEST_TIME: Duration = Duration::from_secs(10);
const TEST_MEMORY: u64 = 2 << 30;
const BROKEN: &str = "the toolchain does not work; run `faultlens doctor`";
const SHOWN_LINES: usize = 15;

pub struct Workshop<'a> {
    project: &'a Project,
    progress: &'a dyn Progress,
    compiler: Compiler,
    plan: Plan,
    limits: Limits,
    first_limit: Duration,
    jobs: usize,
    /// The folder of the language's run-time library. `None` if it cannot be built.
    runtime: Option<PathBuf>,
    assembly: Option<Assembly>,
    /// The program that gets the inputs, from a copy's root.
    tested: OnceLock<PathBuf>,
    /// Copies with probed builds in them, each with the tools that made it. One that is idle is built in again.
    probed: Mutex<Vec<(Tools, Arc<Tree>)>>,
    /// What the test runner found in each copy, until it is asked for.
    outcomes: Mutex<FxHashMap<PathBuf, Vec<(String, Outcome)>>>,
    /// All tests but the first few that fail. Those few are the ones repeated, and share one start of the runner.
    unrepeated: OnceLock<Vec<String>>,
}

impl<'a> Workshop<'a> {
    pub fn new(project: &'a Project, options: &Options, progress: &'a dyn Progress) -> Result<Self> {
        let Project { folder, support, .. } = project;
        ensure!(
            options.compiler_flags.is_empty() && options.references.is_empty() && options.generator.is_none(),
            "--cflags, --reference and --generator are for one program; a project has its own build and tests"
        );
        let own = support.toolchain(&folder.real).map(|path| path.display().to_string());
        let chosen = Options { compiler: options.compiler.clone().or(own), ..Options::default() };
        let compiler = Compiler::new(project.language, &chosen)?;
        let (suite, usual) = (project.suite.as_ref(), Limits::default());
        let time = options.time_limit.or(folder.settings.time_limit()).or(suite.and_then(|it| it.time_limit));
        let memory =
            options.memory_limit.or(folder.settings.memory_limit()).or(suite.and_then(|it| it.memory_limit));
        let (time, memory) = (time.unwrap_or(TEST_TIME), memory.unwrap_or(TEST_MEMORY));
        let copy = OnceLock::new();
        let ask = |command: &str| {
            if copy.get().is_none() {
                let mut tree = Tree::new(folder)?;
                tree.write(folder, &project.program)?;
                _ = copy.set(tree);
            }
            answer(copy.get().expect("it was just set"), command, progress)
        };
        let mut plan = Plan::new(folder, *support, suite.is_some(), &ask)?;
        if let (Some(tree), Testing::Commands(tests)) = (copy.get(), &mut plan.testing) {
            plan.build = tree.portable(&plan.build);
            for (name, command) in tests {
                *name = name.replace(&*tree.project.to_string_lossy(), ".");
                *command = tree.portable(command);
            }
        }
        let runtime = library::folder(&compiler, &support.runtime(), progress)?;
        let assembly = match (support.runner().and_then(|it| it.assembler()), &plan.testing) {
            (Some(assembler), Testing::Runner(arguments)) => {
                let resident = assembler.resident(compiler.path(), runtime.as_ref().context(BROKEN)?);
                let shell = |tree: &Tree, line: &str| shell(tree, line, &[], progress);
                Some(Assembly::new(
                    project,
                    assembler,
                    (resident, BUILD_LIMITS),
                    (&plan.build, arguments),
                    &shell,
                )?)
            }
            _ => None,
        };
        Ok(Self {
            project,
            progress,
            runtime,
            assembly,
            compiler,
            plan,
            limits: Limits { time, memory, processes: BUILD_LIMITS.processes, files: 1 << 30, ..usual },
            first_limit: options.first_limit(time),
            jobs: options.threads(),
            tested: OnceLock::new(),
            probed: Mutex::default(),
            outcomes: Mutex::default(),
            unrepeated: OnceLock::new(),
        })
    }

    pub fn compiler(&self) -> &Compiler {
        &self.compiler
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn costs(&self, program: &Program) -> Costs {
        self.project.support.costs(program)
    }

    /// The plain build, always in a new copy. A failure that names no place in the sources is an error without one.
    pub fn build(&self, program: &Program) -> Result<Build> {
        let mut tree = Tree::new(&self.project.folder)?;
        tree.write(&self.project.folder, program)?;
        let mut finished = self.compile(&tree, program, None)?;
        let (mut executable, mut failed) = (None, format!("the build {}", describe(end_of(finished.end))));
        if finished.end == End::Exit(0) {
            let built = Executable::of_project(self.launch(&tree, program)?, Arc::new(tree));
            let mut has_failed = false;
            if let Some(runner) = self.project.support.runner() {
                let results =
                    runner::run(&built, Choice::AllBut(&[]), self.first_limit, self.limits, self.progress)?;
                (finished.output, has_failed) = (results.printed, results.has_failed);
                failed = format!("{} could not run the tests", runner.name());
                self.unrepeated.get_or_init(|| runner::all_but_the_repeated(&results.outcomes));
                locked(&self.outcomes).insert(built.tree().root().to_owned(), results.outcomes);
            }
            executable = (!has_failed).then_some(built);
        }
        let mut messages = self.messages(program, &finished.output);
        messages.retain(|message| message.span.is_some() && (executable.is_none() || !message.is_error));
        if executable.is_none() && !messages.iter().any(|message| message.is_error) {
            let text = format!("{failed}:\n{}", ending(&finished.output));
            messages.push(CompilerMessage { span: None, is_error: true, code: String::new(), text });
        }
        Ok(Build { messages, executable })
    }

    /// The tests of the project as it was given, once that is built.
    pub fn suite(&self, build: &Build) -> Result<Suite> {
        let Some(executable) = &build.executable else {
            return match build.messages.iter().find(|message| message.span.is_none()) {
                Some(failure) => {
                    bail!("{}\n(this was in a copy; {FILE} can set `build` and `test`)", failure.text)
                }
                None => Ok(Suite::default()),
            };
        };
        let tree = executable.tree();
        let tests = match &self.plan.testing {
            Testing::Outputs => return Ok(self.project.suite.clone().unwrap_or_default()),
            Testing::Commands(tests) => tests.clone(),
            Testing::Ctest => {
                let tests = cmake::tests(&|command| answer(tree, command, self.progress))?;
                tests.into_iter().map(|(name, command)| (name, tree.portable(&command))).collect()
            }
            Testing::Runner(_) => locked(&self.outcomes)[tree.root()]
                .iter()
                .map(|(name, _)| (name.clone(), name.clone()))
                .collect(),
        };
        ensure!(!tests.is_empty(), no_tests(&self.project.folder));
        let test = |(name, word): (String, String)| Test {
            name,
            input: Input { args: vec![word.into()], ..Input::default() },
            ..Test::default()
        };
        Ok(Suite { tests: tests.into_iter().map(test).collect(), checks_itself: true, ..Suite::default() })
    }

    /// What the test runner makes of `test`, if there is one: at first as part of the suite, and then apart.
    pub fn outcome(&self, executable: &Executable, test: &Test) -> Result<Option<Outcome>> {
        if self.project.support.runner().is_none() {
            return Ok(None);
        }
        let run = |choice| runner::run(executable, choice, self.first_limit, self.limits, self.progress);
        let mut outcomes = locked(&self.outcomes);
        let known = outcomes.entry(executable.tree().root().to_owned()).or_default();
        let place = |known: &[(String, Outcome)]| known.iter().position(|(name, _)| *name == test.name);
        if let Some(others) =
            self.unrepeated.get().filter(|it| place(known).is_none() && !it.contains(&test.name))
        {
            known.extend(run(Choice::AllBut(others))?.outcomes);
        }
        if let Some(at) = place(known) {
            // One that was stopped would only be stopped again.
            let has_ended = matches!(known[at].1.run.end, faultlens_core::End::Exit(_));
            return Ok(Some(if has_ended { known.remove(at).1 } else { known[at].1.clone() }));
        }
        drop(outcomes);
        let alone = run(Choice::Only(&test.name))?;
        let worst = alone.outcomes.into_iter().map(|(_, it)| it).min_by_key(|it| it.verdict.is_good());
        Ok(Some(worst.unwrap_or_else(Outcome::of_missing_test)))
    }

    /// A server of `program`, which has probes or switched edits in it.
    pub fn server(&self, program: &Program, variant: Variant) -> Result<Built> {
        let Some(runtime) = &self.runtime else { return Ok(Built::Refused(Vec::new())) };
        let find = |name: &str| Installed::find(name).map(|found| found.path);
        for tools in self.project.support.tools(runtime, variant, &find) {
            let mut tree = match self.take_idle(&tools) {
                Some(tree) => tree,
                None => {
                    Tree::new(&self.project.folder).and_then(|tree| tree.install(&tools).map(|()| tree))?
                }
            };
            tree.write(&self.project.folder, program)?;
            let finished = self.compile(&tree, program, Some(variant))?;
            let messages = self.messages(program, &finished.output);
            let errors: Vec<Span> =
                messages.iter().filter(|it| it.is_error).filter_map(|it| it.span).collect();
            if finished.end != End::Exit(0) && errors.is_empty() {
                continue;
            }
            let tree = Arc::new(tree);
            locked(&self.probed).push((tools, tree.clone()));
            if !errors.is_empty() {
                return Ok(Built::Refused(errors));
            }
            let launch = self
                .project
                .support
                .server(&self.workplace(&tree, program, runtime), self.launch(&tree, program)?);
            return Ok(Built::Server(Executable::of_project(launch, tree)));
        }
        Ok(Built::Refused(Vec::new()))
    }

    fn take_idle(&self, tools: &Tools) -> Option<Tree> {
        let mut probed = locked(&self.probed);
        let at = probed.iter().position(|(its, tree)| its == tools && Arc::strong_count(tree) == 1)?;
        Arc::into_inner(probed.swap_remove(at).1)
    }

    /// With no variant, the plain build.
    fn compile(&self, tree: &Tree, program: &Program, variant: Option<Variant>) -> Result<Finished> {
        let Some((assembly, runtime)) = self.assembly.as_ref().zip(self.runtime.as_ref()) else {
            // Going on after an error shows the errors of every file at once.
            return self.make(tree, if variant.is_some() { &["MAKEFLAGS=k"] } else { &[] });
        };
        let finished = assembly.compile(&self.workplace(tree, program, runtime), variant, self.progress)?;
        if variant.is_none() && finished.end == End::Exit(0) { self.make(tree, &[]) } else { Ok(finished) }
    }

    fn make(&self, tree: &Tree, settings: &[&str]) -> Result<Finished> {
        if self.plan.build.is_empty() {
            return Ok(Finished { end: End::Exit(0), output: Vec::new(), time: Duration::ZERO });
        }
        let parallel = format!("CMAKE_BUILD_PARALLEL_LEVEL={}", self.jobs);
        shell(tree, &self.plan.build, &[settings, &[&parallel]].concat(), self.progress)
    }

    fn messages(&self, program: &Program, output: &[u8]) -> Vec<CompilerMessage> {
        let paths: Vec<PathBuf> =
            program.files.iter().map(|file| self.project.folder.name_of(file).into()).collect();
        let names = Names::new(&paths);
        self.project.language.messages(program, output, &|path| names.find(path).map(|at| at as u32))
    }

    fn workplace<'w>(&'w self, tree: &'w Tree, program: &Program, runtime: &'w Path) -> Workplace<'w> {
        Workplace {
            compiler: self.compiler.path(),
            runtime,
            original: &self.project.folder.real,
            copy: &tree.project,
            tools: tree.tools(),
            first_file: tree.project.join(self.project.folder.name_of(&program.files[0])),
            built: self.assembly.as_ref().map(|assembly| assembly.folder_for(tree)).unwrap_or_default(),
            memory: self.limits.memory,
        }
    }

    /// How a test starts in `tree`. Its own words follow.
    fn launch(&self, tree: &Tree, program: &Program) -> Result<Launch> {
        let (starter, words) = match (&self.plan.testing, self.project.support.runner()) {
            (Testing::Runner(arguments), Some(runner)) => {
                let runtime = self.runtime.as_ref().context(BROKEN)?;
                return Ok(runner.launch(&self.workplace(tree, program, runtime), arguments));
            }
            (Testing::Outputs, _) => {
                if self.tested.get().is_none() {
                    _ = self.tested.set(self.find_program(tree)?);
                }
                let starter = tree.root().join(self.tested.get().expect("it was just set"));
                let name = format!("./{}", starter.file_name().unwrap_or_default().display());
                (starter, vec![name])
            }
            _ => (SHELL.into(), ["sh", "-c", IN_PROJECT, "sh"].map(String::from).into()),
        };
        Ok(Launch { starter, words, environment: Vec::new(), forks_once: false })
    }

    /// The one that the settings name, or else the only one that the build made.
    fn find_program(&self, tree: &Tree) -> Result<PathBuf> {
        let (folder, places) = (&self.project.folder, [tree.build_folder(), tree.project.clone()]);
        let made: Vec<(PathBuf, &PathBuf)> = match &folder.settings.program {
            Some(name) => places
                .iter()
                .map(|place| (place.join(name), place))
                .filter(|it| is_executable(&it.0))
                .take(1)
                .collect(),
            None => {
                let start = tree
                    .project
                    .join(folder.name_of(&self.project.program.files[0]))
                    .metadata()?
                    .modified()?;
                let is_new = |path: &Path| {
                    path.metadata().and_then(|it| it.modified()).is_ok_and(|time| time >= start)
                };
                let below = |place| {
                    WalkDir::new(place)
                        .sort_by_file_name()
                        .into_iter()
                        .flatten()
                        .map(move |it| (it.into_path(), place))
                };
                let is_kept = |(path, place): &(PathBuf, &PathBuf)| {
                    let name = path.strip_prefix(place).unwrap_or(path);
                    let is_aside = name.iter().any(|part| part == "CMakeFiles") || folder.is_test_code(name);
                    let is_library = name.to_string_lossy().split('.').skip(1).any(|part| part == "so");
                    !(is_aside || is_library || path.is_symlink()) && is_executable(path) && is_new(path)
                };
                places.iter().flat_map(below).filter(is_kept).collect()
            }
        };
        let names: Vec<_> = made
            .iter()
            .flat_map(|(path, place)| path.strip_prefix(place))
            .map(Path::to_string_lossy)
            .collect();
        match (&made[..], &folder.settings.program) {
            ([(only, _)], _) => Ok(only.strip_prefix(tree.root())?.to_owned()),
            (_, Some(name)) => {
                bail!("the build made no program {}; check `program` in {FILE}", name.display())
            }
            ([], None) => {
                bail!("the build made no program to give the inputs to; set `build` or `program` in {FILE}")
            }
            _ => bail!(
                "the build made {}; set `program` in {FILE} to the one that gets the inputs",
                names.join(", ")
            ),
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn shell(tree: &Tree, line: &str, settings: &[&str], progress: &dyn Progress) -> Result<Finished> {
    let folder = Scratch::new()?;
    let mut command = Command::new(Path::new(SHELL), &folder);
    command.words.extend(["-c", IN_PROJECT, "sh", line].map(Into::into));
    // Messages are read, so they must be in English.
    command.environment.extend(settings.iter().chain(&["LC_ALL=C"]).map(Into::into));
    (command.merge_errors, command.limits) = (true, BUILD_LIMITS);
    tree.admit(&mut command);
    run_confined(&command, progress)
}

fn answer(tree: &Tree, line: &str, progress: &dyn Progress) -> Result<Option<String>> {
    const NOT_FOUND: End = End::Exit(127);
    let finished = shell(tree, line, &[], progress)?;
    ensure!(
        finished.end != NOT_FOUND,
        "a tool that the project needs is missing: {}",
        ending(&finished.output)
    );
    Ok((finished.end == End::Exit(0)).then(|| finished.output.to_str_lossy().into_owned()))
}

/// The last lines that a tool printed, fit for an error message.
fn ending(output: &[u8]) -> String {
    let lines: Vec<&[u8]> = output.trim_ascii().lines().collect();
    let last =
        lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().map(|line| crate::judge::excerpt(line));
    last.collect::<Vec<_>>().join("\n")
}
