//! Finds the students in a folder or an archive, and what each handed in.

mod archive;
mod naming;
mod unpack;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use archive::{Archive, Entry};
use faultlens_core::SourceFile;
use faultlens_engine::natural_order;
use faultlens_lang::LANGUAGES;
use naming::Owner;
use unpack::Unpacked;

use crate::assess::Submission;
use crate::panics::contained;

const MOST_NAMES_LISTED: usize = 5;
const MOST_STUDENTS: usize = 20_000;

pub struct Student {
    pub name: String,
    /// The learning platform's number for them, if there is one.
    pub id: String,
    pub is_late: bool,
    /// The name of their folder in the output.
    pub folder: String,
    /// For the teacher.
    pub notes: Vec<String>,
    work: Result<Unpacked, String>,
}

impl Student {
    /// Their program, or why there is none. Their files move into it.
    pub fn submission(&mut self, supplied: &[SourceFile], main: Option<&str>) -> Result<Submission, String> {
        let Unpacked { uploads, mut others, .. } =
            std::mem::replace(&mut self.work, Ok(Unpacked::default()))?;
        if let Some(submission) = Submission::assemble(&uploads, supplied, main) {
            self.notes.extend(
                (!submission.unused.is_empty()).then(|| format!("not used: {}", list(&submission.unused))),
            );
            return Ok(submission);
        }
        others.extend(uploads.into_iter().map(|upload| upload.file.path));
        let known: Vec<_> =
            LANGUAGES.iter().map(|language| format!(".{}", language.extensions()[0])).collect();
        Err(match others.is_empty() {
            true => "no file was handed in".into(),
            false => {
                format!("no source file of the student's own ({}) among {}", known.join(", "), list(&others))
            }
        })
    }
}

fn list(names: &[String]) -> String {
    let more = if names.len() > MOST_NAMES_LISTED { " and more" } else { "" };
    names[..names.len().min(MOST_NAMES_LISTED)].join(", ") + more
}

/// In the order of their names.
pub fn read_class(path: &Path) -> Result<Vec<Student>> {
    let (mut archive, entries) = Archive::open(path)?;
    let mut owned: BTreeMap<(String, String), Vec<(Owner, Entry)>> = BTreeMap::new();
    for (owner, entry) in naming::owners(entries, !path.is_dir()) {
        owned.entry((owner.name.clone(), owner.id.clone())).or_default().push((owner, entry));
    }
    ensure!(!owned.is_empty(), "{} holds no submissions", path.display());
    ensure!(
        owned.len() <= MOST_STUDENTS,
        "{} holds over {MOST_STUDENTS} students; grade them in parts",
        path.display()
    );
    let mut students: Vec<Student> = owned.into_values().map(|files| student(&mut archive, files)).collect();
    students.sort_by(|a, b| natural_order(&naming::sort_name(&a.name), &naming::sort_name(&b.name)));
    // Some file systems take names that differ only in case for the same.
    let mut taken = HashSet::new();
    for student in &mut students {
        while !taken.insert(student.folder.to_lowercase()) {
            student.folder.push('_');
        }
    }
    Ok(students)
}

/// All of `path` as one student's work.
pub fn read_one(path: &Path) -> Result<Student> {
    let (mut archive, entries) = Archive::open(path)?;
    let owner = Owner { name: "submission".into(), ..Owner::default() };
    Ok(student_of(&mut archive, &owner, entries.into_iter().map(|entry| (0, entry)).collect(), Vec::new()))
}

fn student(archive: &mut Archive, mut files: Vec<(Owner, Entry)>) -> Student {
    files.sort_by_key(|(owner, _)| std::cmp::Reverse(owner.round));
    let (owner, mut paths, mut notes) = (files[0].0.clone(), HashSet::new(), Vec::new());
    files.retain(|(_, entry)| {
        let is_latest = entry.is_folder || paths.insert(entry.path.clone());
        let note = format!("{} was handed in more than once, and the last counts", entry.path);
        notes.extend((!is_latest && !notes.contains(&note)).then_some(note));
        is_latest
    });
    student_of(archive, &owner, files.into_iter().map(|(owner, entry)| (owner.round, entry)).collect(), notes)
}

fn student_of(
    archive: &mut Archive,
    owner: &Owner,
    files: Vec<(u64, Entry)>,
    mut notes: Vec<String>,
) -> Student {
    let mut work = contained(|| Unpacked::read(archive, files)).map_err(|error| format!("{error:#}"));
    if let Ok(work) = &mut work {
        notes.append(&mut work.notes);
    }
    let Owner { name, id, is_late, .. } = owner.clone();
    Student { folder: naming::folder_name(&name, &id), name, id, is_late, notes, work }
}
