//! One student's feedback as Gradescope's `results.json`.

use serde_json::{Value, json};

use crate::assess::{Feedback, TestFeedback};
use crate::report::wording;

pub fn marked(feedback: &Feedback) -> Value {
    let mut lines = vec![wording::verdict(feedback.verdict).to_owned()];
    lines.extend(feedback.errors.iter().cloned());
    for pointer in &feedback.pointers {
        lines.push(format!("\n{}", pointer.sentence()));
        lines.extend(pointer.hint.iter().chain(&pointer.reasons).cloned());
    }
    lines.extend(feedback.fix.iter().map(|patch| format!("\nWith this change every test passes:\n{patch}")));
    let mut results = results(feedback.mark, &lines.join("\n"));
    results["tests"] = feedback.tests.iter().map(test).collect();
    results
}

pub fn unmarked(message: &str) -> Value {
    results(0.0, message)
}

fn results(score: f64, output: &str) -> Value {
    json!({"score": score, "output": output, "output_format": "text", "stdout_visibility": "hidden", "tests": []})
}

fn test(test: &TestFeedback) -> Value {
    let mut output = wording::verdict(test.verdict).to_owned();
    if let Some(example) = &test.example {
        for (title, text) in super::student_page::parts(example) {
            output += &format!("\n\n{title}:\n{text}");
        }
    }
    let worth = (test.worth * 1e4).round() / 1e4;
    json!({
        "name": test.name,
        "score": if test.verdict.is_good() { worth } else { 0.0 },
        "max_score": worth,
        "status": if test.verdict.is_good() { "passed" } else { "failed" },
        "output": output,
        "output_format": "text",
        "visibility": "visible",
    })
}
