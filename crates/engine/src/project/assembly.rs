//! Compiles the copies of a project whose language does that itself, with one resident compiler.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow};
use faultlens_lang::{Assembler, Inventory, Launch, Variant, Workplace};
use faultlens_sandbox::{Command, Finished, Limits, Scratch};

use super::{Folder, Project, Tree};
use crate::Progress;
use crate::judge::resident::Resident;

/// Runs a shell command in a copy.
pub type Shell<'a> = &'a dyn Fn(&Tree, &str) -> Result<Finished>;

pub struct Assembly {
    assembler: &'static dyn Assembler,
    layout: Vec<String>,
    launch: Launch,
    limits: Limits,
    resident: Mutex<Option<(Resident, Scratch)>>,
    /// The copy in which the user's own build has run. It also holds what is compiled for the others.
    plain: Tree,
}

impl Assembly {
    /// `build` is the user's own command, which may be empty, and `arguments` are the test runner's.
    pub fn new(
        project: &Project,
        assembler: &'static dyn Assembler,
        (launch, limits): (Launch, Limits),
        (build, arguments): (&str, &[String]),
        shell: Shell,
    ) -> Result<Self> {
        let folder = &project.folder;
        let mut plain = Tree::new(folder)?;
        plain.write(folder, &project.program)?;
        if !build.is_empty() {
            // If it fails, it will fail again in the plain build, which tells the user.
            shell(&plain, build)?;
        }
        let inventory = Inventory {
            original: &folder.real,
            plain: &plain.project,
            files: &Folder { real: plain.project.clone(), ..folder.clone() }.files()?,
            arguments,
            is_test_code: &|name| folder.is_test_code(name),
            ask: &|line| Some(String::from_utf8_lossy(&shell(&plain, line).ok()?.output).into_owned()),
        };
        let layout =
            assembler.layout(&inventory).map_err(|why| anyhow!("{}: {why}", folder.shown.display()))?;
        Ok(Self { assembler, layout, launch, limits, resident: Mutex::default(), plain })
    }

    /// Where what is compiled for `tree` lies.
    pub fn folder_for(&self, tree: &Tree) -> PathBuf {
        self.plain.root().join("assembled").join(tree.root().file_name().unwrap_or_default())
    }

    /// With no variant, the plain build.
    pub fn compile(
        &self,
        workplace: &Workplace,
        variant: Option<Variant>,
        progress: &dyn Progress,
    ) -> Result<Finished> {
        let mut slot = self.resident.lock().unwrap_or_else(PoisonError::into_inner);
        let (resident, _) = match slot.take().filter(|(resident, _)| !resident.has_ended()) {
            Some(living) => slot.insert(living),
            None => slot.insert(self.start()?),
        };
        let request = self.assembler.request(workplace, &self.plain.project, variant);
        resident.build(&[request, self.layout.clone()].concat(), progress)
    }

    fn start(&self) -> Result<(Resident, Scratch)> {
        let folder = Scratch::new()?;
        let mut command = Command::new(&self.launch.starter, &folder);
        command.words = self.launch.words.iter().map(Into::into).collect();
        command.environment.extend(self.launch.environment.iter().map(Into::into));
        command.limits = self.limits;
        self.plain.admit(&mut command);
        Ok((Resident::start(command)?, folder))
    }
}
