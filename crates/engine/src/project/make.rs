//! Reads from a dry run of `make test` what builds the tests, and what each test is.

use anyhow::Result;

use super::plan::{Ask, Plan, Testing};

pub const FILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
pub const BUILD: &str = "make";
const GOALS: [&str; 3] = ["test", "check", "tests"];
/// Commands that make things, besides those with `-o`.
const MAKERS: &[&str] = &["ar", "mkdir", "ranlib"];

/// `None` if the Makefile has no goal that runs tests. `build` stands in for its default goal.
pub fn find_tests(build: Option<&str>, ask: Ask) -> Result<Option<Plan>> {
    let usual = ask("make -n -s")?.unwrap_or_default();
    for goal in GOALS {
        let steps = ask(&format!("make -n -s -w {goal}"))?;
        if let Some(plan) = steps.and_then(|steps| plan(build, &usual, goal, &steps)) {
            return Ok(Some(plan));
        }
    }
    Ok(None)
}

fn plan(build: Option<&str>, usual: &str, goal: &str, steps: &str) -> Option<Plan> {
    let is_nested = steps.lines().filter(|line| line.contains(": Entering directory")).count() > 1;
    let (usual, steps) = (commands(usual), commands(steps));
    // Where the default goal runs the tests too, a failing test would pass for a failing build.
    let tests_anyway = steps.iter().rfind(|step| !is_making(step)).is_some_and(|last| usual.contains(last))
        && steps.iter().all(|step| usual.contains(step));
    let own = steps.iter().filter(|step| tests_anyway || !usual.contains(step));
    let (making, running): (Vec<&String>, Vec<&String>) = own.partition(|step| is_making(step));
    let is_chatter = |step: &str| is_simple(step) && ["echo", "printf", "rm"].contains(&first_word(step));
    let running: Vec<&String> = running.into_iter().filter(|step| !is_chatter(step)).collect();
    let is_whole_test = |step: &&String| is_simple(step) && first_word(step).contains('/');
    let is_understood = !is_nested && running.iter().all(is_whole_test);
    let tests = match &running[..] {
        [] => return None,
        _ if is_understood => running.iter().map(|&step| (step.clone(), step.clone())).collect(),
        _ => vec![(format!("make {goal}"), format!("make -s {goal}"))],
    };
    let first = build.or((!tests_anyway).then_some(BUILD)).map(|first| format!("({first}\n)"));
    // Where steps are not understood, they may make what these need. The test then makes the rest.
    let making = making.into_iter().filter(|_| !is_nested).map(|step| match is_understood {
        true => step.clone(),
        false => format!("{{ {step} || true; }}"),
    });
    let build: Vec<String> = first.into_iter().chain(making).collect();
    Some(Plan { build: build.join(" && "), testing: Testing::Commands(tests) })
}

fn commands(printed: &str) -> Vec<String> {
    let is_remark =
        |line: &str| line.starts_with("make: ") || line.starts_with("make[") || line.starts_with('#');
    let joined = printed.replace("\\\n", " ");
    joined
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !is_remark(line))
        .map(String::from)
        .collect()
}

fn first_word(command: &str) -> &str {
    command.split_whitespace().next().unwrap_or("")
}

/// One program with its arguments, which leaves nothing for a later command.
fn is_simple(command: &str) -> bool {
    !command.contains(['>', ';', '&', '|', '#'])
}

fn is_making(command: &str) -> bool {
    let (program, mut words) = (first_word(command), command.split_whitespace());
    let is_compiler =
        ["cc", "++", "clang"].iter().any(|part| program.contains(part)) && !program.contains('/');
    is_simple(command)
        && (MAKERS.contains(&program) || is_compiler && words.any(|it| it == "-o" || it == "-c"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn planned(usual: &str, steps: &str) -> (String, Vec<String>) {
        let Some(Plan { build, testing: Testing::Commands(tests) }) = plan(None, usual, "test", steps) else {
            panic!("no plan for {steps}")
        };
        (build, tests.into_iter().map(|(name, _)| name).collect())
    }

    #[test]
    fn programs_that_the_goal_runs_are_separate_tests() {
        let (build, tests) =
            planned("cc -c a.c\n", "cc -c a.c\ncc t.c \\\na.o -o t\necho hi\n./t 1\n./t 2\n");
        assert_eq!(build, "(make\n) && cc t.c  a.o -o t");
        assert_eq!(tests, ["./t 1", "./t 2"]);
    }

    #[test]
    fn a_default_goal_that_tests_is_not_the_build() {
        let steps = "gcc t.c -o t\n./t\n";
        assert_eq!(planned(steps, steps), ("gcc t.c -o t".into(), vec!["./t".into()]));
    }

    #[test]
    fn steps_that_depend_on_each_other_are_one_test() {
        assert_eq!(planned("cc a.c -o a\n", "./a > out\ndiff out right\n").1, ["make test"]);
        assert!(plan(None, "", "tests", "make: Nothing to be done for 'tests'.\n").is_none());
    }
}
