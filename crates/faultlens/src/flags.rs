//! Flags that several commands share, and the engine's options that they stand for.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use faultlens_engine::rank::Abnr;
use faultlens_engine::{Effort, Options, Ranker};

use crate::report::Format;

#[derive(clap::Args, Clone)]
pub struct FormatFlag {
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
}

#[derive(clap::Args, Clone)]
pub struct RankerFlag {
    #[arg(long, value_name = "NAME|FILE", default_value = "abnr", value_parser = ranker, help = ranker_help())]
    pub ranker: Ranker,
}

/// The flags of every command that reads a program, whether or not it runs it.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Analysis")]
pub struct AnalysisFlags {
    /// How much work to spend
    #[arg(long, default_value = "normal", value_parser = effort_parser())]
    pub effort: Effort,
    /// A model from `faultlens train`, in place of the built-in one
    #[arg(long, value_hint = ValueHint::FilePath)]
    pub model: Option<PathBuf>,
    /// Threads and programs at once [default: every core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// The compiler to build with
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    pub compiler: Option<String>,
    /// More flags for the compiler, quoted as in a shell
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, value_parser = words)]
    pub cflags: Vec<Words>,
}

impl AnalysisFlags {
    pub fn options(&self) -> Options {
        Options {
            effort: self.effort,
            model: self.model.clone(),
            jobs: self.jobs.map(NonZeroUsize::get),
            compiler: self.compiler.clone(),
            compiler_flags: self.cflags.iter().flat_map(|words| words.0.clone()).collect(),
            ..Options::default()
        }
    }
}

/// The flags of every command that runs a program.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Running and judging")]
pub struct RunFlags {
    /// CPU time for one test: seconds, or a number with `ms` or `s`
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub time_limit: Option<Duration>,
    /// Memory for one test: megabytes, or a number with `K`, `M` or `G`
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory_limit: Option<u64>,
    /// Accept numbers within this absolute or relative distance
    #[arg(long, value_name = "ERROR", value_parser = tolerance)]
    pub float_tolerance: Option<f64>,
    /// Do not fail a test for its exit status
    #[arg(long)]
    pub ignore_exit_code: bool,
    #[command(flatten)]
    pub ranking: RankerFlag,
    #[command(flatten)]
    pub analysis: AnalysisFlags,
}

impl RunFlags {
    pub fn options(&self) -> Options {
        Options {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            ignore_exit_code: self.ignore_exit_code,
            ranker: self.ranking.ranker.clone(),
            ..self.analysis.options()
        }
    }
}

/// For the commands that run strangers' programs.
#[derive(clap::Args)]
pub struct ConfinementFlag {
    /// Run programs though faultlens cannot confine them, because a throwaway container does
    #[arg(long)]
    already_confined: bool,
}

impl ConfinementFlag {
    pub fn require(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.already_confined || faultlens_engine::is_confined(),
            "programs cannot be confined on this machine (`faultlens doctor` says why); \
             in a throwaway container, pass --already-confined"
        );
        Ok(())
    }
}

/// Where tests and correct answers come from.
#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Tests")]
pub struct TestFlags {
    /// A folder of NAME.in and NAME.out files, or a problem package [default: found beside the source]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::AnyPath)]
    pub tests: Option<PathBuf>,
    /// A correct solution, or a folder of them
    #[arg(long, value_name = "FILE|DIR")]
    pub reference: Vec<PathBuf>,
    /// A command that prints an input, given a seed; the program must agree with the reference on it
    #[arg(long, value_name = "CMD", value_parser = command)]
    pub generator: Option<Words>,
    /// A program, or its source, that judges outputs where several are right
    #[arg(long, value_name = "FILE")]
    pub checker: Option<PathBuf>,
}

/// One flag's value, split as a shell would split it.
#[derive(Clone, Debug)]
pub struct Words(pub Vec<String>);

fn words(text: &str) -> Result<Words, &'static str> {
    shlex::split(text).map(Words).ok_or("a quote is not closed")
}

fn command(text: &str) -> Result<Words, &'static str> {
    words(text).and_then(|words| if words.0.is_empty() { Err("give a command") } else { Ok(words) })
}

fn effort_parser() -> impl TypedValueParser<Value = Effort> {
    PossibleValuesParser::new(["quick", "normal", "deep"]).map(|name| match name.as_str() {
        "quick" => Effort::Quick,
        "deep" => Effort::Deep,
        _ => Effort::Normal,
    })
}

fn ranker_help() -> String {
    format!("How to rank the lines: {}, or a file from `faultlens train-ranker`", Ranker::NAMES.join(", "))
}

fn ranker(text: &str) -> Result<Ranker, String> {
    match text.parse() {
        Err(_) if Path::new(text).exists() => Abnr::load(text.as_ref())
            .map(|weights| Ranker::Trained(weights.into()))
            .map_err(|error| format!("{error:#}")),
        named => named.map_err(|error| format!("{error}, or name a file from `faultlens train-ranker`")),
    }
}

/// A number times the worth of the unit after it.
fn quantity(text: &str, worth: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    Some(number.trim().parse::<f64>().ok()? * worth(&text[number.len()..].to_ascii_lowercase())?)
}

pub fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds = quantity(text, |unit| match unit {
        "" | "s" => Some(1.0),
        "ms" => Some(0.001),
        _ => None,
    });
    let seconds = seconds.filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a time from 1ms to a day, such as 2, 0.5s or 500ms")
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    const MEGABYTE: f64 = 1024.0 * 1024.0;
    let megabytes = quantity(text, |unit| match unit {
        "k" | "kb" | "kib" => Some(1.0 / 1024.0),
        "" | "m" | "mb" | "mib" => Some(1.0),
        "g" | "gb" | "gib" => Some(1024.0),
        _ => None,
    });
    let megabytes = megabytes.filter(|megabytes| (1.0..=MEGABYTE).contains(megabytes));
    megabytes.map(|m| (m * MEGABYTE) as u64).ok_or("give a size from 1M to 1024G, such as 256, 256M or 1G")
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("give a number that is not negative, such as 1e-6")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_have_units_and_bounds() {
        assert_eq!(["2", "0.5s", "250ms"].map(|text| time(text).unwrap().as_millis()), [2000, 500, 250]);
        for bad in ["", "0", "-1", "nan", "inf", "1e30", "2h", "s"] {
            assert!(time(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_have_units_and_bounds() {
        assert_eq!(
            ["256", "64MB", "1.5G", "2048k"].map(|text| size(text).unwrap() >> 20),
            [256, 64, 1536, 2]
        );
        for bad in ["", "0", "5K", "268435456", "1T"] {
            assert!(size(bad).is_err(), "{bad}");
        }
    }
}
