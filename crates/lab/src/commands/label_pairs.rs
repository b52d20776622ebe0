//! `label-pairs`: turns faulty programs and their authors' fixes into a data folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use faultlens_core::Program;
use faultlens_engine::rank::Label;
use faultlens_engine::{Judge, Options, Silent, Suite, SuiteOptions, load_program};
use rayon::prelude::*;
use serde::Deserialize;

use crate::data::DataFolder;

/// Label each faulty program with the lines that its fix has to change
#[derive(clap::Args)]
pub struct Args {
    /// JSON lines, each with `problem`, `split`, and the paths `faulty`, `fixed` and `tests` from this file's folder
    pairs: PathBuf,
    /// A new folder
    #[arg(long, short)]
    output: PathBuf,
    /// Pass over pairs that differ in more places than this, since each place costs a build
    #[arg(long, default_value_t = 6)]
    most_places: usize,
}

#[derive(Deserialize)]
struct Pair {
    problem: String,
    split: String,
    faulty: PathBuf,
    fixed: PathBuf,
    tests: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    ensure!(!args.output.exists(), "{} exists; name a new folder", args.output.display());
    let text = fs::read(&args.pairs).with_context(|| format!("cannot read {}", args.pairs.display()))?;
    let pairs: Vec<Pair> =
        serde_json::Deserializer::from_slice(&text).into_iter().collect::<Result<_, _>>()?;
    let root = args.pairs.parent().unwrap_or(Path::new("."));
    let labels: Vec<_> =
        pairs.par_iter().map(|pair| label(root, pair, args.most_places)).collect::<Result<_>>()?;
    let mut index = String::new();
    for (pair, (fixed, lines)) in pairs.iter().zip(labels).filter_map(|(pair, label)| Some((pair, label?))) {
        let (Pair { problem, split, .. }, name) =
            (pair, pair.faulty.file_name().unwrap_or_default().display());
        let [file, fix] = ["faulty", "fixed"].map(|kind| format!("{problem}/{split}/{kind}/{name}"));
        write(&args.output.join(&file), &fs::read(root.join(&pair.faulty))?)?;
        write(&args.output.join(&fix), &fixed.files[0].text)?;
        for test in fs::read_dir(root.join(&pair.tests))? {
            let test = test?;
            write(&args.output.join(problem).join("tests").join(test.file_name()), &fs::read(test.path())?)?;
        }
        let case = serde_json::json!({
            "kind": "faulty", "problem": problem, "split": split, "lines": lines, "file": file, "fixed": fix
        });
        index += &format!("{case}\n");
    }
    println!("{} of {} pairs labelled", index.lines().count(), pairs.len());
    write(&args.output.join(DataFolder::INDEX), index.as_bytes())
}

fn write(path: &Path, contents: &[u8]) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// The faulty program with only the changes that the tests need, and their lines.
fn label(root: &Path, pair: &Pair, most_places: usize) -> Result<Option<(Program, BTreeSet<u32>)>> {
    let (faulty, language) = load_program(&root.join(&pair.faulty))?;
    let suite = Suite::load(
        &pair.faulty,
        &SuiteOptions { tests: Some(root.join(&pair.tests)), ..Default::default() },
    )?;
    let options = Options { ignore_exit_code: true, ..Options::default() };
    let judge = Judge::new(language, &suite, &options, &Silent)?;
    let label = Label::new(&judge, &faulty, &load_program(&root.join(&pair.fixed))?.0, most_places)?;
    Ok(label.ok().map(|label| (label.fixed, label.lines.iter().map(|line| line.number).collect())))
}

#[test]
fn only_changes_that_the_tests_need_are_labelled() {
    let folder = tempfile::tempdir().unwrap();
    let program = |unused: u32, sum: u32| {
        format!(
            "#include <stdio.h>\nint main() {{\nint unused = {unused};\nint n;\nn = {sum};\nprintf(\"%d\", n);\n}}\n"
        )
    };
    let files = [
        ("a.c", program(1, 6)),
        ("b.c", program(2, 7).replace(";\n", "; ")),
        ("t/1.in", "".into()),
        ("t/1.out", "7".into()),
    ];
    files.iter().for_each(|(name, text)| write(&folder.path().join(name), text.as_bytes()).unwrap());
    let pair = Pair {
        problem: "p".into(),
        split: "test".into(),
        faulty: "a.c".into(),
        fixed: "b.c".into(),
        tests: "t".into(),
    };
    assert_eq!(label(folder.path(), &pair, 6).unwrap().unwrap().1, [5].into());
}
