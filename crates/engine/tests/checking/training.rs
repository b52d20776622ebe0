use faultlens_core::Verdict;
use faultlens_engine::Effort;
use faultlens_engine::check::{Corpus, Mistake, Training};

use super::*;

/// Solutions that differ in how they are written. The task wants `Sum: ` before the answer.
fn solutions(label: &str) -> Vec<Program> {
    let variants: [&[(&str, &str)]; 3] = [
        &[
            ("", ""),
            ("count, i, value, total = 0", "total = 0, i, count, value"),
            ("count, i, value,", "i, value, count,"),
            ("count, i,", "i, count,"),
        ],
        &[("", ""), ("total = total + value", "total += value"), ("total + value", "value + total")],
        &[("", ""), ("i++", "++i"), ("i = 0; i < count", "i = 1; i <= count"), ("value > 0", "0 < value")],
    ];
    let labelled = format!("\"{label}%d\\n");
    let choose = |number: usize| {
        [
            variants[0][number % 4],
            variants[1][number / 4 % 3],
            variants[2][number / 12],
            ("\"%d\\n", &labelled),
        ]
    };
    (0..48).map(|number| spoiled(&choose(number))).collect()
}

#[test]
fn a_problems_model_knows_its_wording_and_survives_its_file() {
    let how = CheckOptions { without_compiler: true, ..CheckOptions::default() };
    let (mut correct, mut incorrect) = (solutions("Sum: "), solutions("Sum is "));
    let (right, wrong) = (correct.remove(0), incorrect.remove(0));
    let incorrect = incorrect.into_iter().map(Mistake::unexplained).collect();
    let corpus = Corpus { correct, incorrect, broken: Vec::new(), is_one_problem: true };
    let mut checker = built_in();
    let trained = checker.train(&corpus, &Training::from_a_model(Effort::Normal), None, &Silent).unwrap();
    assert!(trained.perplexity_after < trained.perplexity_before);
    let verdict = check_with(&checker, &wrong, how);
    assert_eq!((verdict.verdict, verdict.ranking[0].place.line), (Verdict::Incorrect, 12));
    assert_eq!(check_with(&checker, &right, how).verdict, Verdict::Correct);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sum.model");
    checker.save(&path).unwrap();
    assert_eq!(check_with(&Checker::new(c(), Some(&path)).unwrap(), &wrong, how), verdict);

    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    assert!(format!("{:#}", Checker::new(c(), Some(&path)).err().unwrap()).contains("cut short"));
    assert!(Checker::may_be_model(&path));
}

#[test]
fn copies_of_one_program_are_refused() {
    let corpus =
        Corpus { correct: vec![program(SUM), program(SUM.replace("total", "sum"))], ..Corpus::default() };
    let error =
        built_in().train(&corpus, &Training::from_a_model(Effort::Quick), None, &Silent).err().unwrap();
    assert!(error.to_string().contains("at least two different"));
}
