use faultlens_core::{ReasonKind, Verdict};
use faultlens_engine::check::Rule;
use faultlens_lang::LANGUAGES;

use super::*;

const ALONE: CheckOptions = CheckOptions { rule: Rule::Calibrated, without_compiler: true };

#[test]
fn every_built_in_model_ranks_its_languages_sample() {
    for &language in LANGUAGES {
        let diagnosis = check_with(&Checker::new(language, None).unwrap(), &language.sample(), ALONE);
        assert!(!diagnosis.ranking.is_empty(), "{}", language.name());
    }
}

#[test]
fn a_correct_program_passes_and_every_line_is_ranked() {
    let diagnosis = check(&program(SUM));
    assert_eq!((diagnosis.verdict, diagnosis.ranking.len()), (Verdict::Correct, 13));
    assert!(diagnosis.error_probability.unwrap() < 0.3);
}

#[test]
fn a_missing_ampersand_is_found_by_model_and_compiler_both() {
    let diagnosis = check(&spoiled(&[("&value", "value")]));
    let (first, candidate) = (&diagnosis.ranking[0], &diagnosis.candidates.as_ref().unwrap()[0]);
    let kinds: Vec<_> = first.reasons.iter().map(|reason| reason.kind).collect();
    assert_eq!((diagnosis.verdict, first.place.line), (Verdict::Incorrect, 7));
    assert!(kinds.contains(&ReasonKind::CompilerWarning) && kinds.contains(&ReasonKind::Surprise));
    assert_eq!((candidate.place.column, &*candidate.word, &*candidate.suggestion), (21, "", "&"));
}

#[test]
fn the_model_alone_finds_a_missing_semicolon() {
    let diagnosis = check_with(&built_in(), &spoiled(&[("&count);", "&count)")]), ALONE);
    assert_eq!((diagnosis.verdict, diagnosis.ranking[0].place.line), (Verdict::Incorrect, 5));
    assert_eq!(diagnosis.candidates.unwrap()[0].suggestion, ";");
}

#[test]
fn the_papers_rule_reports_the_chance_of_the_expected_word() {
    let how = CheckOptions { rule: Rule::Paper, ..ALONE };
    let diagnosis = check_with(&built_in(), &spoiled(&[("&value", "value")]), how);
    let first = &diagnosis.candidates.as_ref().unwrap()[0];
    assert_eq!((first.place.line, &*first.word, &*first.suggestion), (7, "value", "&"));
    assert!(first.probability > 0.9 && diagnosis.verdict == Verdict::Incorrect);
}

#[test]
fn names_and_the_way_a_file_is_saved_change_no_chance() {
    let saved =
        [b"\xEF\xBB\xBF/* caf\xE9 */ ", SUM.replace("total", "t").replace('\n', "\r\n").as_bytes()].concat();
    assert_eq!(check(&program(saved)).error_probability, check(&program(SUM)).error_probability);
}

#[test]
fn a_part_of_a_project_need_not_link() {
    let part = "int twice(int n);\n\nint four_times(int n) {\n    return twice(twice(n));\n}\n";
    assert_eq!(check(&program(part)).errors, []);
}

#[test]
fn an_empty_file_passes_and_a_huge_one_is_refused() {
    assert_eq!(check(&program("")).verdict, Verdict::Correct);
    let refusal = built_in().check(&program(";".repeat(300_000)), &Options::default(), &ALONE, &Silent);
    assert!(refusal.unwrap_err().to_string().contains("at most 250000"));
}

#[test]
fn surprise_and_likelihood_point_to_the_wrong_word() {
    let (checker, wrong) = (built_in(), spoiled(&[("i++", "count++")]));
    let worst =
        checker.surprises(&wrong).into_iter().max_by(|one, other| one.nats.total_cmp(&other.nats)).unwrap();
    assert_eq!(wrong.edited(&[worst.suggestions[0].replacement.clone()]), program(SUM));
    let likelihoods = checker.log_likelihoods(&[program(SUM), wrong]);
    assert!(likelihoods[0] > likelihoods[1] + 2.0);
}

#[test]
fn a_loop_macro_is_no_cause_for_alarm() {
    let text = "#include <bits/stdc++.h>\nusing namespace std;\n#define rep(i, n) for (int i = 0; i < (n); i++)\n\
        int main() {\n    int n;\n    cin >> n;\n    vector<int> a(n);\n    rep(i, n) cin >> a[i];\n    \
        rep(i, n) cout << a[i] << \"\\n\";\n}\n";
    let checker = Checker::new(language_of("a.cpp".as_ref()).unwrap(), None).unwrap();
    let how = CheckOptions { without_compiler: true, ..CheckOptions::default() };
    let found = check_with(&checker, &Program::single("a.cpp", text), how);
    assert!(found.candidates.unwrap().iter().all(|it| ![8, 9].contains(&it.place.line)));
}
