//! Whether the judge passes and fails the same programs as a data folder's labels.

use std::path::PathBuf;

use anyhow::Result;
use faultlens_engine::{Judge, Options, Silent};
use rayon::prelude::*;

use crate::data::{Case, DataFolder, Kind};

/// Judge every program of a data folder, and list those whose result differs from their kind
#[derive(clap::Args)]
pub struct Args {
    data: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let (folder, options) =
        (DataFolder::read(&args.data)?, Options { ignore_exit_code: true, ..Options::default() });
    let mut agreeing = 0;
    for problem in folder.problems() {
        let cases: Vec<&Case> = folder.cases.iter().filter(|case| case.problem == problem).collect();
        let suite = folder.suite(cases[0])?;
        let judge = Judge::new(folder.language()?, &suite, &options, &Silent)?;
        let agrees = |case: &&Case| {
            let mut failure = Some("does not compile".to_owned());
            if let Some(executable) = judge.build(&case.program()?)?.executable {
                let verdicts =
                    suite.tests.iter().map(|test| judge.run(&executable, test).map(|it| (test, it.verdict)));
                let first = verdicts
                    .into_iter()
                    .find(|result| !result.as_ref().is_ok_and(|it| it.1.is_good()))
                    .transpose()?;
                failure = first.map(|(test, verdict)| format!("{verdict:?} on test {}", test.name));
            }
            let agrees = failure.is_none() == (case.kind == Kind::Accepted);
            if !agrees {
                println!("{}: {}", case.file.display(), failure.as_deref().unwrap_or("passes"));
            }
            anyhow::Ok(usize::from(agrees))
        };
        agreeing += cases.par_iter().map(agrees).sum::<Result<usize>>()?;
    }
    println!("{agreeing} of {} agree", folder.cases.len());
    Ok(())
}
