//! A problem's own programs: checkers, input validators and generators. They run confined too.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use faultlens_lang::{EXECUTABLE, Recipe};
use faultlens_sandbox::{Command, End, Limits, Scratch};

use super::compiler::BUILD_LIMITS;
use super::installed::{Installed, is_executable};
use super::{excerpt, run_confined};
use crate::Progress;
use crate::files::{Reader, folder_of, from_utf16, tidy, visible_entries, walk};

const SHELL: &str = "sh";

/// The exit statuses of the problem package format.
pub const RIGHT: End = End::Exit(42);
pub const WRONG: End = End::Exit(43);

/// A built copy of a tool.
pub struct Tool {
    folder: Scratch,
    interpreter: Option<Installed>,
    entry: PathBuf,
    arguments: Vec<String>,
}

impl Tool {
    /// From a source file, an executable or a folder. `None` if there is no telling how to run it.
    pub fn build(path: &Path, progress: &dyn Progress) -> Result<Option<Self>> {
        let (folder, names) = copy(path)?;
        let has = |name: &str| folder.path().join(name).is_file();
        let build = |words: &[String]| {
            let installed = require(&words[0], path)?;
            let mut command = installed.command(&folder);
            command.words.extend(words[1..].iter().map(Into::into));
            command.forks_freely = true;
            (command.merge_errors, command.limits) =
                (true, Limits { time: Duration::from_secs(60), ..BUILD_LIMITS });
            let finished = run_confined(&command, progress)?;
            ensure!(
                finished.end == End::Exit(0),
                "{} does not build:\n{}",
                path.display(),
                excerpt(&finished.output)
            );
            Ok(())
        };
        if path.is_dir() && has("build") {
            build(&[SHELL.into(), "build".into()])?;
        }
        let (interpreter, entry) = match Recipe::of(&names) {
            _ if path.is_dir() && has("run") => (None, "run".to_owned()),
            Some(Recipe::Compile(words)) => build(&words).map(|()| (None, EXECUTABLE.to_owned()))?,
            Some(Recipe::Interpret { interpreter, script }) => (Some(require(interpreter, path)?), script),
            None if is_executable(path) => (None, names[0].clone()),
            None if path.extension().is_some_and(|end| end == SHELL) => {
                (Some(require(SHELL, path)?), names[0].clone())
            }
            None => return Ok(None),
        };
        // A `build` script cannot mark what it makes.
        for made in walk(folder.path(), &visible_entries)? {
            folder.make_executable(&made.name)?;
        }
        Ok(Some(Self { entry: folder.path().join(entry), interpreter, folder, arguments: Vec::new() }))
    }

    /// From a command as a person types it: a program or a source file, or an interpreter and its script.
    pub fn from_words(words: &[String], progress: &dyn Progress) -> Result<Self> {
        let at = words.iter().position(|word| Path::new(word).is_file());
        let (path, arguments) = match at {
            Some(at @ (0 | 1)) => (Path::new(&words[at]), words[at + 1..].to_vec()),
            _ => bail!("cannot run `{}`; give a program or an interpreter, then its file", words.join(" ")),
        };
        if at == Some(0) {
            let built = Self::build(path, progress)?;
            return Ok(Self {
                arguments,
                ..built.with_context(|| format!("cannot tell how to run {}", words[0]))?
            });
        }
        let (folder, names) = copy(path)?;
        let (entry, interpreter) = (folder.path().join(&names[0]), Some(require(&words[0], path)?));
        Ok(Self { folder, interpreter, entry, arguments })
    }

    /// Roughly the microseconds that one run takes.
    pub fn cost(&self) -> u64 {
        if self.interpreter.is_some() { 20_000 } else { 2000 }
    }

    pub fn command<'a>(&'a self, folder: &'a Scratch) -> Command<'a> {
        let mut command = self
            .interpreter
            .as_ref()
            .map_or_else(|| Command::new(&self.entry, folder), |found| found.command(folder));
        command.words.extend(self.interpreter.as_ref().map(|_| self.entry.clone().into()));
        command.words.extend(self.arguments.iter().map(Into::into));
        command.readable.push(self.folder.path());
        command.forks_freely = true;
        command.limits = Limits { memory: 2 << 30, output: 8 << 20, ..BUILD_LIMITS };
        command
    }
}

fn require(name: &str, tool: &Path) -> Result<Installed> {
    Installed::find(name).with_context(|| format!("{} needs `{name}`; install it", tool.display()))
}

/// A copy of the tool's files, and their names. A lone source file brings the files that it includes.
fn copy(path: &Path) -> Result<(Scratch, Vec<String>)> {
    let (folder, mut reader) = (Scratch::new()?, Reader::new("the tool", 256));
    let own = if path.is_dir() {
        walk(path, &visible_entries)?.into_iter().map(|entry| (entry.name, entry.path)).collect()
    } else if let Some(name) = path.file_name() {
        vec![(name.to_string_lossy().into_owned(), path.to_owned())]
    } else {
        bail!("{} is not a program", path.display())
    };
    for (name, file) in &own {
        let text = tidy(from_utf16(reader.bytes(file)?));
        folder.write(name, &text)?;
        let included = faultlens_lang::LANGUAGES.iter().flat_map(|language| language.local_includes(&text));
        for name in included.filter(|name| path.is_file() && !name.contains("..")) {
            let beside = folder_of(path).join(&name);
            if beside.is_file() {
                folder.write(name, &reader.bytes(&beside)?)?;
            }
        }
    }
    Ok((folder, own.into_iter().map(|(name, _)| name).collect()))
}
