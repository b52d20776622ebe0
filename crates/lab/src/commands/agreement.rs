//! Whether fixes that pass a few tests also do what their authors' fixes do on new inputs.

use anyhow::{Context, Result};
use faultlens_core::{Input, Program};
use faultlens_engine::{Executable, Judge, Options, Silent, Suite, Test, Varier, diagnose, observe};
use rayon::prelude::*;

use crate::data::{Case, DataFolder, Kind, Selection, Side};

const NEW_INPUTS: usize = 40;
/// An input counts as well formed if so many accepted programs all give the answer of the author's fix.
const WITNESSES: usize = 3;
const LEAST_INPUTS: usize = 5;

/// Compare each confirmed fix with the author's own on inputs varied from the tests
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Print each fix that disagrees, with an input on which it does
    #[arg(long)]
    misses: bool,
}

pub fn run(args: Args) -> Result<()> {
    let (folder, options) =
        (args.selection.folder()?, Options { ignore_exit_code: true, ..Options::default() });
    let (language, mut cases) = (folder.language()?, args.selection.faulty(&folder));
    cases.sort_by_key(|case| &case.problem);
    let (mut fixes, mut compared, mut agreeing, mut inputs, mut agreeing_inputs) = (0, 0, 0, 0, 0);
    for cases in cases.chunk_by(|a, b| a.problem == b.problem) {
        let suite = folder.suite(cases[0])?;
        let judge = Judge::new(language, &suite, &options, &Silent)?;
        let new_tests = new_tests(&judge, &folder, cases[0], &suite)?;
        for case in cases {
            let program = case.program()?;
            let seen = observe(language, &program, suite.clone(), &options, &Silent)?;
            let Some(fix) = diagnose(&seen, &options.ranker).fix else { continue };
            fixes += 1;
            let ours = built(&judge, &program.edited(&fix.replacements))?;
            let Ok(authors) = built(&judge, &case.fixed_program()?) else { continue };
            let compare = |test| {
                Ok(if passes(&judge, &authors, test)? {
                    Some((test, passes(&judge, &ours, test)?))
                } else {
                    None
                })
            };
            let results: Vec<_> = new_tests
                .par_iter()
                .map(compare)
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect();
            if results.len() < LEAST_INPUTS {
                continue;
            }
            let miss = results.iter().find(|(_, agrees)| !agrees);
            (compared, agreeing) = (compared + 1, agreeing + usize::from(miss.is_none()));
            inputs += results.len();
            agreeing_inputs += results.iter().filter(|(_, agrees)| *agrees).count();
            if let Some((test, _)) = miss.filter(|_| args.misses) {
                println!("differs on {:?}: {}\n{}", test.input.stdin, case.file.display(), fix.patch);
            }
        }
    }
    println!(
        "{fixes} fixes of {} programs; {compared} had {LEAST_INPUTS} or more well-formed new inputs",
        cases.len()
    );
    println!(
        "{agreeing} of those agree with the author's fix on every one; {agreeing_inputs} of {inputs} runs agree"
    );
    Ok(())
}

fn built(judge: &Judge, program: &Program) -> Result<Executable> {
    judge.build(program)?.executable.with_context(|| format!("{} does not compile", program.files[0].path))
}

fn passes(judge: &Judge, executable: &Executable, test: &Test) -> Result<bool> {
    Ok(judge.run_within(executable, test, judge.time_limit() / 20)?.verdict.is_good())
}

/// Varied inputs on which the witnesses agree, with their answer.
fn new_tests(judge: &Judge, folder: &DataFolder, case: &Case, suite: &Suite) -> Result<Vec<Test>> {
    let accepted: Vec<&Case> =
        folder.select(Side::Train, &[Kind::Accepted]).filter(|it| it.problem == case.problem).collect();
    // Neighbours in the list tend to be by one author.
    let spread = accepted.iter().step_by(accepted.len() / WITNESSES + 1);
    let witnesses: Vec<Executable> =
        spread.map(|case| built(judge, &case.program()?)).collect::<Result<_>>()?;
    let first = witnesses.first().with_context(|| format!("{} has no accepted program", case.problem))?;
    let given: Vec<&Input> = suite.tests.iter().map(|test| &test.input).collect();
    let mut tests = Vec::new();
    for input in Varier::new(&given, 1).take(NEW_INPUTS) {
        let mut test = Test { input, made_up: true, ..Test::default() };
        test.expected = Some(judge.run_within(first, &test, judge.time_limit() / 20)?.run.output);
        if witnesses
            .iter()
            .try_fold(true, |all, witness| anyhow::Ok(all && passes(judge, witness, &test)?))?
        {
            tests.push(test);
        }
    }
    Ok(tests)
}
