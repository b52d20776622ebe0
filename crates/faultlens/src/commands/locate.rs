//! `faultlens locate`

use faultlens_core::{Diagnosis, Program};

use crate::Status;
use crate::flags::FormatFlag;
use crate::job::Job;
use crate::report::{self, Report};
use crate::terminal::ProgressBar;
use crate::watch::watch;

const EXAMPLES: &str = "\
Examples:
  faultlens locate sort.c                       use the tests beside sort.c
  faultlens locate sort.c --tests samples       use samples/NAME.in and samples/NAME.out
  faultlens locate sort.c --input big.in        explain a crash or a hang
  faultlens locate sort.c --reference right.c   also look for a small input that fails
  faultlens locate .                            build and test the project here, on a copy
  faultlens locate . --coverage lcov.info --junit results.xml
  faultlens locate sort.c --watch               run again at every save
  faultlens locate sort.c --format html > report.html";

/// Run the tests, and say which line is wrong and why
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Run again whenever the program or its tests change
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    job: Job,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let command = fix_command(std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()));
    let show = |program: &Program, diagnosis: &Diagnosis| {
        let report = Report { fix_command: command.as_deref(), ..Report::new(program, diagnosis) };
        report::print(args.format.format, &[report])
    };
    if args.watch {
        return watch(&args.job, show).map(|()| Status::NothingWrong);
    }
    let (program, diagnosis) = args.job.run(args.job.load()?, ProgressBar::new())?;
    show(&program, &diagnosis)?;
    Ok(Status::of(&diagnosis))
}

/// The `fix` command that repeats this `locate` command, so that it finds the same fix.
fn fix_command(locate: impl Iterator<Item = String>) -> Option<String> {
    let mut words = vec!["faultlens".to_owned(), "fix".to_owned()];
    words.extend(locate.skip(1).filter(|word| word != "--watch"));
    let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.insert(end_of_flags, "--write".to_owned());
    shlex::try_join(words.iter().map(String::as_str)).ok()
}

#[test]
fn the_fix_command_keeps_flags_and_quotes_paths() {
    let command = |words: &[&str]| fix_command(words.iter().map(|&word| word.to_owned())).unwrap();
    assert_eq!(
        command(&["locate", "a b.c", "--watch", "--tests", "t"]),
        "faultlens fix 'a b.c' --tests t --write"
    );
    assert_eq!(command(&["locate", "--", "-a.c"]), "faultlens fix --write -- -a.c");
}
