//! Experiments, benchmarks and training of the shipped weights. Not installed for users.

#![forbid(unsafe_code)]

mod baselines;
mod clock;
mod commands;
mod data;
mod language;
mod log;
mod plot;
mod ranking;
mod table;

use clap::Parser;

#[derive(Parser)]
#[command(name = "faultlens-lab", about)]
enum Command {
    Agreement(commands::agreement::Args),
    Benchmark(commands::benchmark::Args),
    Verdicts(commands::verdicts::Args),
    Probes(commands::probes::Args),
    LabelPairs(commands::label_pairs::Args),
    LanguageCheck(commands::language_check::Args),
    LanguageModel(commands::language_model::Args),
    RankerModel(commands::ranker_model::Args),
    RankerPaper(commands::ranker_paper::Args),
    RankerRecord(commands::ranker_record::Args),
    RankerStudy(commands::ranker_study::Args),
    LanguagePaper(commands::language_paper::Args),
    LanguageSpeed(commands::language_speed::Args),
    LanguageSweep(commands::language_sweep::Args),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Agreement(args) => commands::agreement::run(args),
        Command::Benchmark(args) => commands::benchmark::run(args),
        Command::Verdicts(args) => commands::verdicts::run(args),
        Command::Probes(args) => commands::probes::run(args),
        Command::LabelPairs(args) => commands::label_pairs::run(args),
        Command::LanguageCheck(args) => commands::language_check::run(args),
        Command::LanguageModel(args) => commands::language_model::run(args),
        Command::RankerModel(args) => commands::ranker_model::run(args),
        Command::RankerPaper(args) => commands::ranker_paper::run(args),
        Command::RankerRecord(args) => commands::ranker_record::run(args),
        Command::RankerStudy(args) => commands::ranker_study::run(args),
        Command::LanguagePaper(args) => commands::language_paper::run(args),
        Command::LanguageSpeed(args) => commands::language_speed::run(args),
        Command::LanguageSweep(args) => commands::language_sweep::run(args),
    }
}

#[test]
fn the_command_line_is_consistent() {
    <Command as clap::CommandFactory>::command().debug_assert();
}
