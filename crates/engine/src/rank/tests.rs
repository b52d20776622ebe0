use faultlens_core::{Line, LineIndex, Outline, Program, ReasonKind, Severity};

use super::*;
use crate::recording::tests::bubble_sort;
use crate::{Silent, diagnose};

fn fixed_line(seen: &Observations) -> Line {
    LineIndex::new(&seen.program).line(seen.search.fix.as_ref().unwrap().replacements()[0].span)
}

#[test]
fn every_name_stands_for_its_ranker() {
    assert!(Ranker::all().map(|ranker| ranker.name()).eq(Ranker::NAMES.iter().copied()));
    assert!(Ranker::NAMES.iter().all(|&name| name.parse::<Ranker>().unwrap().name() == name));
}

#[test]
fn table_2_has_its_21_features_and_no_two_features_share_a_name() {
    let names = abnr::feature_names();
    assert_eq!(names.iter().filter(|(_, source)| *source == Source::Counts).count(), 21);
    assert_eq!(names.iter().map(|(name, _)| name).collect::<rustc_hash::FxHashSet<_>>().len(), names.len());
}

#[test]
fn the_default_ranker_puts_the_fix_first_and_gives_it_as_the_reason() {
    let seen = bubble_sort();
    let diagnosis = diagnose(&seen, &Ranker::default());
    let first = &diagnosis.ranking[0];
    assert_eq!((first.place.line, first.severity), (fixed_line(&seen).number, Severity::Red));
    assert_eq!(first.reasons[0].kind, ReasonKind::ConfirmedEdit);
    let worst = diagnosis.functions.iter().min_by(|a, b| a.quality.total_cmp(&b.quality)).unwrap();
    assert_eq!((worst.most_suspicious_line, worst.red), (first.place.line, 1));
}

#[test]
fn every_ranker_copes_with_thin_evidence_and_the_default_is_then_unsure() {
    let mut bare = Thinning::NoRun.apply(&bubble_sort());
    (bare.program, bare.outline) = (Program::single("a", ""), Outline::default());
    (bare.messages, bare.surprises) = (Vec::new(), Vec::new());
    for seen in Thinning::ALL.map(|thinning| thinning.apply(&bubble_sort())).into_iter().chain([bare]) {
        for ranker in Ranker::all() {
            let ranking = diagnose(&seen, &ranker).ranking;
            let bounds = if ranker.is_calibrated() { 0.0..1.0 } else { f64::MIN..f64::MAX };
            assert!(ranking.iter().all(|suspect| bounds.contains(&suspect.score)), "{}", ranker.name());
        }
    }
    let unrun = diagnose(&Thinning::NoRun.apply(&bubble_sort()), &Ranker::Abnr);
    assert_ne!(unrun.ranking[0].severity, Severity::Red);
}

#[test]
fn the_papers_ranker_is_blind_to_experiments() {
    let seen = bubble_sort();
    let first = |seen: &Observations| diagnose(seen, &Ranker::AbnrPaper).ranking.remove(0);
    let [whole, unsearched] = [&seen, &Thinning::NoExperiments.apply(&seen)].map(first);
    assert_eq!(whole.place.line, unsearched.place.line);
    assert!((whole.score - unsearched.score).abs() < 0.02);
}

#[test]
fn a_file_with_fewer_features_than_todays_still_ranks_and_trains() {
    // It is never written again: files that users have kept must go on opening.
    let old =
        Abnr::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1.ranker").as_ref()).unwrap();
    assert!(old.notes.features.len() < abnr::feature_names().len());
    let seen = bubble_sort();
    let case = Labelled { faulty: [fixed_line(&seen)].into(), seen, problem: "sort".into(), weight: 1.0 };
    let trained = Recipe { start: Some(&old), ..Recipe::default() }.train(&[&case; 5], &Silent).unwrap();
    for weights in [old, trained.ranker] {
        assert_eq!(case.ranked(&Ranker::Trained(weights.into()))[0].0, fixed_line(&case.seen));
    }
}

#[test]
fn training_follows_the_labels_and_its_file_reads_back() {
    let seen = bubble_sort();
    let second = diagnose(&seen, &Ranker::Abnr).ranking[1].place.line;
    let faulty = [Line { file: 0, number: second }].into();
    let case = Labelled { seen, faulty, problem: "sort".into(), weight: 1.0 };
    let recipe = Recipe { start: Ranker::Abnr.weights(), ..Recipe::default() };
    let trained = recipe.train(&[&case; 40], &Silent).unwrap();
    assert_eq!(case.placing(&trained.held_out[0]).within(1), 1.0);
    let file = tempfile::NamedTempFile::new().unwrap();
    trained.ranker.save(file.path()).unwrap();
    let loaded = Abnr::load(file.path()).unwrap();
    assert_eq!(loaded, trained.ranker);
    assert_eq!(case.ranked(&Ranker::Trained(loaded.into()))[0].0.number, second);
}
