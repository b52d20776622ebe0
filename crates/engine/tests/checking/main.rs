//! `check`, repair and training, through the engine's interface and with the built-in C model.

mod judging;
mod repairing;
mod training;

use faultlens_core::{Diagnosis, Program};
use faultlens_engine::{CheckOptions, Checker, Options, Silent};
use faultlens_lang::{Language, language_of};

const SUM: &str = r#"#include <stdio.h>

int main() {
    int count, i, value, total = 0;
    scanf("%d", &count);
    for (i = 0; i < count; i++) {
        scanf("%d", &value);
        if (value > 0) {
            total = total + value;
        }
    }
    printf("%d\n", total);
    return 0;
}
"#;

fn c() -> &'static dyn Language {
    language_of("a.c".as_ref()).unwrap()
}

fn built_in() -> Checker {
    Checker::new(c(), None).unwrap()
}

fn program(text: impl AsRef<[u8]>) -> Program {
    Program::single("sum.c", text.as_ref())
}

/// [`SUM`] with some mistakes, each given as the right text and the wrong.
fn spoiled(mistakes: &[(&str, &str)]) -> Program {
    program(mistakes.iter().fold(SUM.to_owned(), |text, (right, wrong)| {
        assert!(text.contains(right), "{right}");
        text.replacen(right, wrong, 1)
    }))
}

fn check_with(checker: &Checker, program: &Program, how: CheckOptions) -> Diagnosis {
    checker.check(program, &Options::default(), &how, &Silent).unwrap()
}

fn check(program: &Program) -> Diagnosis {
    check_with(&built_in(), program, CheckOptions::default())
}
