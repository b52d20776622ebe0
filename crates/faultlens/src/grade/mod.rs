//! A whole class: its submissions are read, marked, learned from, explained and reported.

mod class;
mod gradebook;
mod gradescope;
mod learning;
mod mistakes;
mod overview;
mod page;
mod stages;
mod store;
mod student_page;

use std::path::Path;

use anyhow::Result;
pub use class::{Student, read_class, read_one};
use faultlens_engine::Suite;
pub use stages::Grader;
pub use store::Store;

use crate::assess::{Explanation, Feedback, Marks, Policy, Submission};

/// How one student did.
pub struct Record {
    pub student: Student,
    pub standing: Standing,
}

pub enum Standing {
    /// The work cannot be run, for a reason that the student is told. The mark is zero.
    Unusable(String),
    /// Marking failed, for a reason that only the teacher is told. There is no mark.
    Unmarked(String),
    Marked(Box<Marked>),
}

pub struct Marked {
    pub submission: Submission,
    pub marks: Marks,
    pub explanation: Explanation,
}

impl Record {
    pub fn marked(&self) -> Option<&Marked> {
        match &self.standing {
            Standing::Marked(marked) => Some(marked),
            _ => None,
        }
    }

    pub fn mark(&self, policy: &Policy) -> Option<f64> {
        match &self.standing {
            Standing::Unusable(_) => Some(0.0),
            Standing::Unmarked(_) => None,
            Standing::Marked(marked) => Some(policy.mark(&marked.marks)),
        }
    }

    pub fn result(&self) -> &'static str {
        match &self.standing {
            Standing::Unusable(_) => "could not be run",
            Standing::Unmarked(_) => "not marked",
            Standing::Marked(marked) => crate::report::wording::verdict(marked.marks.verdict()),
        }
    }

    /// For the teacher.
    pub fn remarks(&self) -> String {
        let reason = match &self.standing {
            Standing::Unusable(reason) | Standing::Unmarked(reason) => Some(reason),
            Standing::Marked(_) => None,
        };
        reason.into_iter().chain(&self.student.notes).map(String::as_str).collect::<Vec<_>>().join("; ")
    }
}

/// Writes each student's files, then the teacher's.
pub fn report(store: &Store, records: &[Record], suite: &Suite, policy: &Policy) -> Result<()> {
    for Record { student, standing } in records {
        let (page, results) = match standing {
            Standing::Marked(marked) => {
                let Marked { submission, marks, explanation } = &**marked;
                let feedback = Feedback::new(submission, marks, explanation, suite, policy);
                let page = student_page::marked(&student.name, &feedback, submission.own_files());
                (page, gradescope::marked(&feedback))
            }
            Standing::Unusable(reason) => {
                without_feedback(student, &format!("Your work could not be run: {reason}."))
            }
            Standing::Unmarked(_) => {
                without_feedback(student, "Your work could not be marked automatically. Ask your teacher.")
            }
        };
        let folder = Path::new(store::STUDENTS).join(&student.folder);
        store.publish(&folder.join(store::PAGE), page.as_bytes())?;
        store.publish(&folder.join(store::RESULTS), format!("{results:#}\n").as_bytes())?;
    }
    store.withdraw_all_but(&records.iter().map(|record| record.student.folder.as_str()).collect())?;
    store.publish(Path::new("grades.csv"), &gradebook::csv(records, suite, policy)?)?;
    store.publish(Path::new("overview.html"), overview::html(records, suite, policy).as_bytes())
}

fn without_feedback(student: &Student, message: &str) -> (String, serde_json::Value) {
    (student_page::unmarked(&student.name, message), gradescope::unmarked(message))
}
