//! `faultlens grade`

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};
use clap::ValueHint;
use faultlens_core::{Program, SourceFile};
use faultlens_engine::{self as engine, Options, Progress, Suite};
use faultlens_lang::language_of;

use crate::assess::{Level, Policy, Submission};
use crate::flags::ConfinementFlag;
use crate::grade::{self, Grader, Record, Standing, Store};
use crate::job::Setup;
use crate::report::wording::count;
use crate::resident::Checkers;
use crate::terminal::ProgressBar;
use crate::{Status, terminal};

const EXAMPLES: &str = "\
Examples:
  faultlens grade download.zip --tests tests -o marked
  faultlens grade class/ --tests tests -o marked --feedback reason --public 1 --weight 'big*=3'
  faultlens grade class/ --tests tests -o marked --with driver.c --with list.h

In a test's name, `*` stands for any text, and a folder's name for the tests in it.
Run the same command again to go on after an interruption or a change.";

/// Mark a whole class, with feedback for each student and an overview for the teacher
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("tests", |flag| flag.required(true).help("A folder of NAME.in and NAME.out files, or a problem package")))]
pub struct Args {
    /// A folder with a file or a folder for each student, or a zip from Moodle or Canvas
    #[arg(value_hint = ValueHint::AnyPath)]
    submissions: PathBuf,
    /// The folder for the results
    #[arg(long, short, value_name = "DIR", value_hint = ValueHint::DirPath)]
    output: PathBuf,
    /// How much students are told; each level adds to the one before
    #[arg(long, value_name = "LEVEL", value_enum, default_value_t)]
    feedback: Level,
    /// Tests that students may see, beside the samples
    #[arg(long, value_name = "TEST")]
    public: Vec<String>,
    /// The weight of some tests; the others weigh 1
    #[arg(long, value_name = "TEST=N", value_parser = weight)]
    weight: Vec<(String, f64)>,
    /// The mark for passing every test
    #[arg(long, value_name = "N", default_value_t = Policy::USUAL_POINTS)]
    points: f64,
    /// A file, such as a driver or a header, to build with each student's own
    #[arg(long = "with", value_name = "FILE", value_hint = ValueHint::FilePath)]
    supplied: Vec<PathBuf>,
    /// The file to take where a student hands in several programs [default: the latest]
    #[arg(long = "main", value_name = "NAME")]
    main_file: Option<String>,
    /// Learn again from the programs that are now accepted
    #[arg(long)]
    relearn: bool,
    /// Take all of SUBMISSIONS as one student's work, as on Gradescope
    #[arg(long)]
    one_student: bool,
    #[command(flatten)]
    confinement: ConfinementFlag,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: Args) -> Result<Status> {
    args.confinement.require()?;
    let mut suite = args.setup.suite(&args.submissions, None)?;
    let policy = Policy::new(&suite, args.feedback, args.points, &args.public, &args.weight)?;
    let supplied: Vec<SourceFile> = args.supplied.iter().map(|path| read(path)).collect::<Result<_>>()?;
    if let Some(model) = &args.setup.run.analysis.model {
        Checkers::new(Some(model))?;
    }
    let [submissions, output] = [&args.submissions, &args.output].map(std::path::absolute);
    ensure!(
        !engine::normalised(&output?).starts_with(engine::normalised(&submissions?)),
        "the results would be taken for a student's work; name a folder outside {} with -o",
        args.submissions.display()
    );
    let students = match args.one_student {
        true => vec![grade::read_one(&args.submissions)?],
        false => grade::read_class(&args.submissions)?,
    };

    let progress = ProgressBar::new().with_time_left();
    let options = Options {
        references: references(&args.setup.tests.reference, &supplied)?,
        ..args.setup.common_options()
    };
    supply_answers(&mut suite, &options, &progress)?;
    let store = Store::open(&args.output)?;
    let grader = Grader {
        store: &store,
        suite: &suite,
        options: &options,
        supplied: &supplied,
        main_file: args.main_file.as_deref(),
        relearn: args.relearn,
        progress: &progress,
        done: Default::default(),
    };
    let records = grader.grade(students)?;
    let done = grader.done;
    grade::report(&store, &records, &suite, &policy)?;
    drop(progress);
    terminal::say(&format!(
        "ran {}, learned from {}, diagnosed {}",
        count(done.tests_run.load(Relaxed), "test"),
        count(done.learned_from.load(Relaxed), "program"),
        count(done.diagnosed.load(Relaxed), "program"),
    ));
    conclude(&records, &args.output)
}

fn conclude(records: &[Record], output: &Path) -> Result<Status> {
    let run: Vec<_> = records.iter().filter_map(Record::marked).collect();
    let accepted = run.iter().filter(|marked| marked.marks.verdict().is_good()).count();
    let summary = format!(
        "{}: {accepted} accepted, {} failing, {} not run\nopen {}\n",
        count(records.len(), "student"),
        run.len() - accepted,
        records.len() - run.len(),
        output.join("overview.html").display()
    );
    terminal::print_bytes(summary.as_bytes())?;
    let unmarked: Vec<_> = records.iter().filter(|it| matches!(it.standing, Standing::Unmarked(_))).collect();
    if let Some(first) = unmarked.first() {
        let (all, name) = (count(unmarked.len(), "submission"), &first.student.name);
        anyhow::bail!("{all} could not be marked, first that of {name}: {}", first.remarks());
    }
    Ok(if accepted == records.len() { Status::NothingWrong } else { Status::FaultFound })
}

/// A file under its bare name, as it lies beside a student's.
fn read(path: &Path) -> Result<SourceFile> {
    let text = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(SourceFile {
        path: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        text: engine::from_utf16(text).into(),
    })
}

/// The teacher's own solutions, each built as a student's would be.
fn references(paths: &[PathBuf], supplied: &[SourceFile]) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for path in paths {
        let files = engine::source_files(path)?;
        ensure!(!files.is_empty(), "the reference {} holds no program", path.display());
        for file in files {
            let (mut files, folder) =
                (engine::load_program(&file)?.0.files, file.parent().map(engine::normalised));
            for SourceFile { path, .. } in &mut files {
                let (whole, folder) = (engine::normalised(path.as_ref()), folder.clone().unwrap_or_default());
                *path = whole.strip_prefix(folder).unwrap_or(&whole).display().to_string();
            }
            programs.extend(Submission::of_files(files, supplied).map(|built| built.program));
        }
    }
    Ok(programs)
}

/// Once for the class, so that no student's program ever supplies an expected output.
fn supply_answers(suite: &mut Suite, options: &Options, progress: &dyn Progress) -> Result<()> {
    let named = options.references.iter().map(|program| Path::new(&program.files[0].path));
    if let Some(language) = named.chain(suite.references.iter().map(PathBuf::as_path)).find_map(language_of) {
        engine::complete_suite(suite, language, options, progress)?;
    }
    match suite.tests.iter().find(|test| test.expected.is_none()) {
        Some(test) => anyhow::bail!("test {} has no expected output; add it, or give --reference", test.name),
        None => Ok(()),
    }
}

fn weight(text: &str) -> Result<(String, f64), &'static str> {
    let (pattern, number) =
        text.rsplit_once('=').ok_or("give a test's name and its weight, such as big=3")?;
    Ok((pattern.to_owned(), number.parse().map_err(|_| "the weight is not a number")?))
}
