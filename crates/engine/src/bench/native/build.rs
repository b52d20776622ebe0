//! Builds servers. A probe or an edit that the compiler refuses is left out, and the rest tried again.

use std::path::{Path, PathBuf};

use anyhow::Result;
use faultlens_core::{Edit, Outline, Program, Span};
use faultlens_lang::{Fate, Legend, Luck, Probed, Setup, Switched, Variant};
use faultlens_sandbox::End;

use crate::bench::words;
use crate::judge::compiler::{Built, write_out};
use crate::judge::library;
use crate::{Executable, Judge};

/// The most times that one program, or one batch of edits, is compiled.
const MAX_ROUNDS: usize = 8;

pub struct Builder<'a> {
    judge: &'a Judge<'a>,
    /// Empty for a project, whose workshop has its own.
    runtime: PathBuf,
    luck: Luck,
}

pub struct Traced {
    pub executable: Executable,
    pub legend: Legend,
}

/// What became of a list of edits, as indexes into it.
#[derive(Default)]
pub struct Batch {
    /// Each server, with its edits and their switches.
    pub servers: Vec<(Executable, Vec<(usize, usize)>)>,
    pub alone: Vec<usize>,
}

impl<'a> Builder<'a> {
    /// `None` if the toolchain cannot build the language's run-time library.
    pub fn new(judge: &'a Judge<'a>, luck: Luck) -> Result<Option<Self>> {
        if judge.workshop().is_some() {
            return Ok(Some(Self { judge, runtime: PathBuf::new(), luck }));
        }
        let compiler = judge.compiler();
        let runtime =
            library::folder(compiler, &compiler.language().runtime(compiler.path()), judge.progress())?;
        Ok(runtime.map(|runtime| Self { judge, runtime, luck }))
    }

    pub fn traced(&self, program: &Program, outline: &Outline) -> Result<Option<Traced>> {
        let mut lost = Vec::new();
        for _ in 0..MAX_ROUNDS {
            let (probed, legend) = self.judge.compiler().language().with_probes(program, outline, &lost);
            let errors = match self.build(&probed.program, true)? {
                Built::Server(executable) => return Ok(Some(Traced { executable, legend })),
                Built::Refused(errors) => errors,
            };
            let known = lost.len();
            lost.extend(errors.into_iter().filter_map(|error| nearest(&probed, error)).map(|(_, part)| part));
            if lost.len() == known {
                break;
            }
        }
        Ok(None)
    }

    /// `combine` writes edits into one program.
    pub fn switched(
        &self,
        program: &Program,
        edits: &[&Edit],
        combine: impl Fn(&[&Edit]) -> Option<Switched>,
    ) -> Result<Batch> {
        let (mut batch, mut waiting) = (Batch::default(), vec![(0..edits.len()).collect::<Vec<_>>()]);
        for round in 0..MAX_ROUNDS {
            let Some(group) = waiting.pop() else { break };
            let chosen: Vec<&Edit> = group.iter().map(|&index| edits[index]).collect();
            let Some(switched) = combine(&chosen) else { continue };
            let with = |wanted: Fate| {
                (0..).zip(&switched.fates).filter(move |(_, fate)| **fate == wanted).map(|(at, _)| at)
            };
            batch.alone.extend(with(Fate::Alone).map(|at: usize| group[at]));
            if with(Fate::Switched).next().is_none() {
                continue;
            }
            match self.build(&switched.probed.program, false)? {
                Built::Server(server) => {
                    batch
                        .servers
                        .push((server, with(Fate::Switched).map(|at| (group[at], at + 1)).collect()));
                }
                Built::Refused(errors) => {
                    let mut blamed = Vec::new();
                    for error in errors {
                        let Some((0, at)) = nearest(&switched.probed, error) else { continue };
                        blamed.push(at);
                        // A compiler reports an unknown name once, so its other uses would each cost a build.
                        let rest = &switched.probed.program.file(error).text[error.start as usize..];
                        let name = words(rest).next().filter(|name| round > 1 && rest.starts_with(name));
                        if let Some(name) = name.filter(|name| brings(program, chosen[at], name)) {
                            blamed.extend(
                                (0..chosen.len()).filter(|&other| brings(program, chosen[other], name)),
                            );
                        }
                    }
                    let mut rest: Vec<usize> =
                        with(Fate::Switched).filter(|at| !blamed.contains(at)).map(|at| group[at]).collect();
                    match (blamed.is_empty(), rest.len()) {
                        (true, 1) => batch.alone.append(&mut rest),
                        (true, length) => waiting.push(rest.split_off(length / 2)),
                        _ => {}
                    }
                    waiting.extend((!rest.is_empty()).then_some(rest));
                }
            }
        }
        batch.alone.extend(waiting.into_iter().flatten());
        Ok(batch)
    }

    /// The server for one edit, which it runs as edit 0.
    pub fn alone(&self, program: &Program, edit: &Edit) -> Result<Option<Executable>> {
        let edited = program.edited(&edit.replacements);
        let probed = self.judge.compiler().language().with_switches(&edited, &[]).probed;
        Ok(match self.build(&probed.program, false)? {
            Built::Server(server) => Some(server),
            Built::Refused(_) => None,
        })
    }

    fn build(&self, program: &Program, is_traced: bool) -> Result<Built> {
        let variant = Variant { is_traced, luck: self.luck };
        if let Some(workshop) = self.judge.workshop() {
            return workshop.server(program, variant);
        }
        let (compiler, progress) = (self.judge.compiler(), self.judge.progress());
        let (language, runtime): (_, &Path) = (compiler.language(), &self.runtime);
        compiler.with_setup(program, progress, |setup: &Setup| {
            let finish = |folder: faultlens_sandbox::Scratch| {
                let launch = language.server(setup, runtime, folder.path());
                compiler
                    .executable(folder, launch, setup.library.into_iter().chain([runtime]))
                    .map(Built::Server)
            };
            let choices = language.server_arguments(setup, runtime, variant);
            if choices.is_empty() {
                return finish(write_out(program)?);
            }
            for arguments in choices {
                let attempt = compiler.attempt(setup, &arguments, Some(runtime), progress)?;
                let errors: Vec<Span> =
                    attempt.messages.iter().filter(|m| m.is_error).filter_map(|m| m.span).collect();
                match attempt.finished.end {
                    End::Exit(0) => return finish(attempt.folder),
                    End::Exit(_) if errors.is_empty() => {}
                    _ => return Ok(Built::Refused(errors)),
                }
            }
            Ok(Built::Refused(Vec::new()))
        })
    }
}

/// Whether `edit` writes `name` where it was not.
fn brings(program: &Program, edit: &Edit, name: &[u8]) -> bool {
    let has = |text: &[u8]| words(text).any(|word| word == name);
    name.first().is_some_and(|first| !first.is_ascii_digit())
        && edit.replacements.iter().any(|new| has(&new.text))
        && !edit.replacements.iter().any(|old| has(program.text(old.span)))
}

/// How many bytes lie between `error` and the nearest part, and that part.
fn nearest(probed: &Probed, error: Span) -> Option<(u32, usize)> {
    let distance =
        |span: &Span| span.start.saturating_sub(error.start).max((error.start + 1).saturating_sub(span.end));
    let parts = probed.parts.iter().filter(|(span, _)| span.file == error.file);
    parts.map(|(span, part)| (distance(span), *part)).min()
}
