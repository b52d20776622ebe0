//! What `check` and `locate` do, once they have their turn.

use faultlens_core::{Diagnosis, Program};
use faultlens_engine::{CheckOptions, Effort, Options, Progress, Ranker, Suite};

use super::Server;
use super::messages::{CheckRequest, LocateRequest};
use super::projects::Stored;
use super::refusal::{Refusal, Result};
use super::requests::{check_size, program, set_limits, tests};
use crate::job::Inputs;
use crate::resident;

pub fn check(server: &Server, request: CheckRequest, progress: &dyn Progress) -> Result<Diagnosis> {
    let stored = request.project.map(|id| server.projects.find(&id)).transpose()?;
    let (program, language) = program(request.files, stored.as_ref())?;
    let options =
        Options { effort: request.effort.map_or(Effort::Quick, Effort::from), ..server.setup.run.options() };
    let checker = server.checkers.of(language)?;
    Ok(match request.repair {
        Some(false) => checker.check_without_repair(&program, &options, progress)?,
        _ => checker.check(&program, &options, &CheckOptions::default(), progress)?,
    })
}

pub fn locate(server: &Server, request: LocateRequest, progress: &dyn Progress) -> Result<Diagnosis> {
    let stored = request.project.as_ref().map(|id| server.projects.find(id)).transpose()?;
    let (program, language) = program(request.files, stored.as_ref())?;
    let (mut suite, mut options) = (Suite::default(), server.setup.run.options());
    let mut tolerance = request.float_tolerance;
    match stored {
        Some(Stored::File(path)) => {
            options = server.setup.options(language)?;
            match server.setup.suite(&path, None) {
                Ok(stored) => suite = stored,
                // A program with no tests on disk can still be given some in the editor.
                Err(_)
                    if server.setup.tests.checker.is_none()
                        && request.tests.iter().all(|t| t.input.is_some()) =>
                {
                    tolerance = tolerance.or(server.setup.run.float_tolerance);
                }
                Err(error) => return Err(error.into()),
            }
        }
        Some(Stored::Example(_, stored)) => suite = stored,
        None => tolerance = tolerance.or(server.setup.run.float_tolerance),
    }
    suite.tests = tests(request.tests, suite.tests)?;
    if let Some(tolerance) = tolerance {
        suite.set_tolerance(tolerance)?;
    }
    if let Some(text) = request.reference {
        check_size(text.len())?;
        options.references.push(Program::single(&program.files[0].path, text));
    }
    if let Some(name) = request.ranker {
        let (known, ranker) = (Ranker::NAMES, Ranker::all().find(|ranker| ranker.name() == name));
        options.ranker =
            ranker.ok_or_else(|| Refusal::invalid(format!("`ranker` is one of {}", known.join(", "))))?;
    }
    set_limits(&mut options, request.time_limit_ms, request.memory_limit_mb)?;
    options.effort = request.effort.map_or(options.effort, Effort::from);
    options.ignore_exit_code = request.ignore_exit_code.unwrap_or(options.ignore_exit_code);
    Ok(resident::locate(Inputs { program, language, suite, options }, progress)?)
}
