//! Projects with too many statements for all to be edited.

use faultlens_core::Suspect;
use faultlens_engine::{Observations, Project, Ranker, observe_project};

use super::*;

const STAGES: usize = 260;

/// Old portable C: every test runs every stage, and only inputs above 5 get the first line of `report`.
fn source(report: &str) -> String {
    let stage = |at: usize| {
        format!(
            "local char *stage{at}(n)\n  int n;\n{{\n#ifdef NEVER\n  if (n) {{\n#else\n  if (n >= 0) {{\n#endif\n    \
             spare += n;\n  }}\n  return 0;\n}}\n"
        )
    };
    let stages: String = (0..STAGES).map(stage).collect();
    let calls: String = (0..STAGES).map(|at| format!("  stage{at}(n);\n")).collect();
    format!(
        "#include <stdio.h>\n#define local static\nint spare;\n{stages}\
         void say(char *text) {{ puts(text); }}\n\
         int main(void) {{\n  int n = 0;\n  scanf(\"%d\", &n);\n{calls}{report}\n  printf(\"%d\\n\", n);\n  return 0;\n}}\n"
    )
}

fn observed(report: &str) -> (Observations, Suspect) {
    let mut files = vec![("a.c".to_owned(), source(report)), ("Makefile".to_owned(), "a: a.c\n".to_owned())];
    for n in 3..9 {
        let first = if n > 5 { "a rather large number\n" } else { "" };
        files.extend([
            (format!("tests/{n}.in"), format!("{n}\n")),
            (format!("tests/{n}.out"), format!("{first}{n}\n")),
        ]);
    }
    let folder = Folder::with(&files.iter().map(|(name, text)| (name.as_str(), text)).collect::<Vec<_>>());
    let project = Project::load(&folder.path(""), &SuiteOptions::default()).unwrap();
    let options = Options { effort: faultlens_engine::Effort::Quick, ..Options::default() };
    let seen = observe_project(&project, &options, &Silent).unwrap();
    assert!(seen.is_large() && seen.outline.functions.len() == STAGES + 2, "{:?}", seen.notes);
    let first = diagnose(&seen, &Ranker::Weighted).ranking.remove(0);
    (seen, first)
}

#[test]
fn a_slip_among_a_thousand_statements_is_mended() {
    needs!("make");
    let (seen, first) = observed("  if (n > 6)\n    say(\"a rather large number\");");
    assert!(seen.search.fix.is_some());
    assert_eq!(first.place.line, line_of(&seen.program, "n > 6"));
}

#[test]
fn wrong_text_is_traced_to_its_literal_and_not_to_the_helper_that_prints_it() {
    needs!("make");
    let (seen, first) = observed("  if (n > 5) {\n    spare++;\n    say(\"something else entirely\");\n  }");
    assert_eq!(first.place.line, line_of(&seen.program, "entirely"));
}
