//! `label-pairs`: turns faulty programs and their authors' fixes into a data folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use faultlens_core::{LineIndex, Program, Replacement, Span};
use faultlens_engine::{Judge, Options, Silent, Suite, SuiteOptions, load_program};
use faultlens_lang::Language;
use rayon::prelude::*;
use serde::Deserialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::data::DataFolder;

/// A fix that needs more changed statements than this is a new program.
const MOST_CHANGES: usize = 4;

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

/// A site, or a token outside all sites.
struct Piece {
    words: Vec<u8>,
    span: Span,
    is_site: bool,
}

/// One stretch in which two programs differ.
struct Change {
    replacement: Replacement,
    lines: Vec<u32>,
    /// 0 if it touches only keywords and brackets.
    statements: usize,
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
    let mut needed = changes(language, &faulty, &load_program(&root.join(&pair.fixed))?.0);
    let statements = |changes: &[Change]| changes.iter().map(|change| change.statements).sum::<usize>();
    if !(1..=most_places).contains(&needed.len()) || statements(&needed) > 2 * most_places {
        return Ok(None);
    }
    let suite = Suite::load(
        &pair.faulty,
        &SuiteOptions { tests: Some(root.join(&pair.tests)), ..Default::default() },
    )?;
    let options = Options { ignore_exit_code: true, ..Options::default() };
    let judge = Judge::new(language, &suite, &options, &Silent)?;
    let with = |changes: &mut dyn Iterator<Item = &Change>| {
        faulty.edited(&changes.map(|change| change.replacement.clone()).collect::<Vec<_>>())
    };
    if passes(&judge, &with(&mut needed.iter()))? != Some(true) || passes(&judge, &faulty)? != Some(false) {
        return Ok(None);
    }
    // Brackets come in pairs, so they are first dropped together.
    let (brackets, others) = (needed.iter().filter(|change| change.statements == 0).count(), needed.len());
    if (2..others).contains(&brackets)
        && passes(&judge, &with(&mut needed.iter().filter(|change| change.statements > 0)))? == Some(true)
    {
        needed.retain(|change| change.statements > 0);
    }
    for dropped in (0..needed.len()).rev() {
        let mut rest = needed[..dropped].iter().chain(&needed[dropped + 1..]);
        if needed.len() > 1 && passes(&judge, &with(&mut rest))? == Some(true) {
            needed.remove(dropped);
        }
    }
    let lines = needed.iter().flat_map(|change| change.lines.iter().copied()).collect();
    Ok((statements(&needed) <= MOST_CHANGES).then(|| (with(&mut needed.iter()), lines)))
}

/// `None` if it does not compile.
fn passes(judge: &Judge, program: &Program) -> Result<Option<bool>> {
    let Some(executable) = judge.build(program)?.executable else { return Ok(None) };
    for test in &judge.suite().tests {
        if !judge.run(&executable, test)?.verdict.is_good() {
            return Ok(Some(false));
        }
    }
    Ok(Some(true))
}

fn pieces(language: &dyn Language, program: &Program) -> Vec<Piece> {
    let (outline, mut pieces, mut last) = (language.outline(program), Vec::<Piece>::new(), None);
    for token in language.tokens(program).tokens.iter().filter(|token| token.span.file == 0) {
        let site = outline.site_from(token.span).filter(|&site| outline.site(site).span.contains(token.span));
        let text = program.text(token.span);
        let word = if text.trim_ascii().is_empty() { token.word.as_bytes() } else { text };
        match pieces.last_mut() {
            Some(piece) if site.is_some() && site == last => {
                piece.words.extend([b" ", word].concat());
                piece.span = piece.span.to(token.span);
            }
            _ => pieces.push(Piece { words: word.to_vec(), span: token.span, is_site: site.is_some() }),
        }
        last = site;
    }
    pieces
}

fn changes(language: &dyn Language, faulty: &Program, fixed: &Program) -> Vec<Change> {
    let (old, new, index) = (pieces(language, faulty), pieces(language, fixed), LineIndex::new(faulty));
    let [old_words, new_words] =
        [&old, &new].map(|pieces| pieces.iter().map(|piece| &piece.words).collect::<Vec<_>>());
    // With the space on both sides, which may hold a line's end or its indentation.
    let stretch = |program: &Program, pieces: &[Piece], range: &std::ops::Range<usize>| {
        let start = range.start.checked_sub(1).map_or(0, |earlier| pieces[earlier].span.end as usize);
        let end =
            pieces.get(range.end).map_or(program.files[0].text.len(), |later| later.span.start as usize);
        Span::new(0, start..end.max(start))
    };
    let differences = capture_diff_slices(Algorithm::Myers, &old_words, &new_words);
    let change = |(_, removed, added): (DiffTag, std::ops::Range<usize>, std::ops::Range<usize>)| {
        let sites = |pieces: &[Piece]| pieces.iter().filter(|piece| piece.is_site).count();
        let mut blamed: Vec<&Piece> = old[removed.clone()].iter().filter(|piece| piece.is_site).collect();
        // What is missing is laid to the statements on both sides of the gap.
        if blamed.is_empty() {
            blamed.extend(&old[removed.clone()]);
            blamed.extend(old[..removed.start].iter().rfind(|piece| piece.is_site));
            blamed.extend(old[removed.end..].iter().find(|piece| piece.is_site));
        }
        Change {
            replacement: Replacement::new(
                stretch(faulty, &old, &removed),
                fixed.text(stretch(fixed, &new, &added)),
            ),
            lines: blamed.iter().flat_map(|piece| index.lines(piece.span)).map(|line| line.number).collect(),
            statements: sites(&old[removed]).max(sites(&new[added])),
        }
    };
    differences
        .iter()
        .map(|op| op.as_tag_tuple())
        .filter(|(tag, ..)| *tag != DiffTag::Equal)
        .map(change)
        .collect()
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
