//! Times `faultlens locate` beside the usual do-it-yourself tool: gcov and Ochiai.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use faultlens_engine::Suite;
use faultlens_engine::evidence::Counts;
use faultlens_sandbox::{self as sandbox, End, Scratch};
use serde_json::Value;

use crate::data::Selection;

/// Time `locate` and a gcov baseline in turn on each faulty C program of a data folder
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[arg(long, default_value = "target/release/faultlens")]
    faultlens: PathBuf,
    /// More flags for `locate`
    #[arg(last = true)]
    flags: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let (folder, mut seconds) = (args.selection.folder()?, [Vec::new(), Vec::new()]);
    for case in args.selection.faulty(&folder) {
        let start = Instant::now();
        std::hint::black_box(gcov_ochiai(&case.file, &folder.suite(case)?)?);
        seconds[0].push(start.elapsed().as_secs_f64());

        let mut locate = Command::new(&args.faultlens);
        locate.arg("locate").arg(&case.file).arg("--tests").arg(folder.tests(case));
        locate.args(["--ignore-exit-code", "--format", "json"]).args(&args.flags).stdout(Stdio::null());
        let start = Instant::now();
        let status = locate.status().with_context(|| format!("cannot start {}", args.faultlens.display()))?;
        ensure!(matches!(status.code(), Some(0 | 1)), "faultlens failed on {}", case.file.display());
        seconds[1].push(start.elapsed().as_secs_f64());
    }
    ensure!(!seconds[0].is_empty(), "no faulty program was selected");
    seconds.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let count = seconds[0].len();
    println!("| {count} programs | Median | 95th percentile | All |\n|---|---|---|---|");
    for (name, times) in ["gcov + Ochiai", "faultlens"].into_iter().zip(&seconds) {
        let cell = |time: f64| format!("{time:.3} s ({:.1}x)", time / seconds[0][count / 2]);
        let (median, tail, all) =
            (cell(times[count / 2]), cell(times[count * 95 / 100]), times.iter().sum::<f64>());
        println!("| {name} | {median} | {tail} | {all:.1} s |");
    }
    Ok(())
}

/// One build with coverage, then a run and a report for each test.
fn gcov_ochiai(source: &Path, suite: &Suite) -> Result<Vec<(u64, f64)>> {
    let folder = Scratch::new()?;
    let tool = |words: &[&str]| Command::new(words[0]).args(&words[1..]).current_dir(folder.path()).output();
    folder.write("program.c", &std::fs::read(source)?)?;
    ensure!(
        tool(&["gcc", "-w", "--coverage", "program.c", "-o", "program", "-lm"])?.status.success(),
        "gcc failed"
    );
    let (program, data) = (folder.path().join("program"), folder.path().join("program.gcda"));
    let (mut lines, mut total) = (BTreeMap::<u64, Counts>::new(), Counts::default());
    for test in &suite.tests {
        for (name, contents) in &test.input.files {
            folder.write(name, contents)?;
        }
        let mut command = sandbox::Command::new(&program, &folder);
        command.words.extend(test.input.args.iter().map(|word| word.to_string().into()));
        command.stdin = &test.input.stdin;
        let run = command.run(&|| false)?;
        let is_right =
            test.expected.as_ref().is_none_or(|expected| suite.comparison.matches(expected, &run.output));
        let count = |counts: &mut Counts| {
            *if is_right && matches!(run.end, End::Exit(_)) {
                &mut counts.passed
            } else {
                &mut counts.failed
            } += 1;
        };
        count(&mut total);
        // A crash or a hang leaves none.
        if data.exists() {
            let report: Value = serde_json::from_slice(&tool(&["gcov", "-jt", "program.gcda"])?.stdout)?;
            std::fs::remove_file(&data)?;
            let run_lines = report["files"][0]["lines"]
                .as_array()
                .into_iter()
                .flatten()
                .filter(|line| line["count"] != 0);
            run_lines
                .filter_map(|line| line["line_number"].as_u64())
                .for_each(|line| count(lines.entry(line).or_default()));
        }
    }
    Ok(lines.into_iter().map(|(line, counts)| (line, counts.ochiai(total))).collect())
}
