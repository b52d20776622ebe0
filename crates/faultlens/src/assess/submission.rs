//! Makes one program out of a student's files and the teacher's.

use std::collections::HashSet;
use std::path::Path;

use faultlens_core::{Program, SourceFile};
use faultlens_engine::normalised;
use faultlens_lang::{Language, language_of};

pub const MOST_SOURCE_BYTES: usize = 1 << 20;

/// A file that a student handed in.
#[derive(Clone)]
pub struct Upload {
    pub file: SourceFile,
    /// Larger for a later hand-in, where that is known.
    pub round: u64,
    /// Larger for a file that was saved later.
    pub saved: u64,
}

#[derive(Clone)]
pub struct Submission {
    pub language: &'static dyn Language,
    pub program: Program,
    /// The paths of the teacher's files, which the student is never shown.
    supplied: Vec<String>,
    /// The student's source files that are no part of the program.
    pub unused: Vec<String>,
}

struct Source<'a> {
    file: &'a SourceFile,
    language: &'static dyn Language,
    is_whole: bool,
    /// None for one of the teacher's.
    upload: Option<&'a Upload>,
}

pub fn is_in(language: &dyn Language, program: &Program) -> bool {
    language.owns(Path::new(&program.files[0].path))
}

fn folder(file: &SourceFile) -> &str {
    &file.path[..file.path.len() - file.name().len()]
}

impl<'a> Source<'a> {
    fn new(file: &'a SourceFile, upload: Option<&'a Upload>) -> Option<Self> {
        let language = language_of(Path::new(&file.path))?;
        let functions = language.outline(&Program::single(&file.path, file.text.clone())).functions;
        let is_whole = functions.iter().any(|function| function.name.rsplit('.').next() == Some("main"));
        Some(Self { file, language, is_whole, upload })
    }

    /// The source that no other draws in, and that is likeliest to be where the program starts.
    fn start<'s>(sources: &[&'s Self], wanted: Option<&str>) -> Option<&'s Self> {
        let drawn_in: HashSet<String> =
            sources.iter().flat_map(|source| source.language.local_includes(&source.file.text)).collect();
        sources.iter().copied().max_by_key(|source| {
            let name = source.file.name();
            let is_root = !drawn_in.contains(name);
            let (round, saved) = source.upload.map_or((0, 0), |upload| (upload.round, upload.saved));
            let is_main = name.to_lowercase().starts_with("main.");
            (is_root, source.is_whole, source.upload.is_none(), wanted == Some(name), round, is_main, saved)
        })
    }
}

impl Submission {
    /// None if no upload is in a known language. `wanted` names the file to prefer as the start.
    pub fn assemble(uploads: &[Upload], supplied: &[SourceFile], wanted: Option<&str>) -> Option<Self> {
        let is_replaced = |upload: &&Upload| supplied.iter().any(|file| file.name() == upload.file.name());
        let uploads: Vec<&Upload> = uploads.iter().filter(|upload| !is_replaced(upload)).collect();
        let own: Vec<Source> = uploads.iter().filter_map(|it| Source::new(&it.file, Some(it))).collect();
        let chief = Source::start(&own.iter().collect::<Vec<_>>(), wanted)?;
        let (language, home) = (chief.language, folder(chief.file));

        let beside = |file: &SourceFile| SourceFile { path: format!("{home}{}", file.path), ..file.clone() };
        let supplied: Vec<SourceFile> = supplied.iter().map(beside).collect();
        let given: Vec<Source> = supplied.iter().filter_map(|file| Source::new(file, None)).collect();
        let mut sources: Vec<&Source> = given.iter().chain(&own).collect();
        sources.retain(|source| source.language.name() == language.name());
        // Of two files with one name, the one further from the start is an old copy.
        sources.sort_by_key(|source| (!source.file.path.starts_with(home), source.file.path.len()));
        let mut names = HashSet::new();
        sources.retain(|source| names.insert(source.file.name()));
        let start = Source::start(&sources, wanted)?;

        let has_own_part = sources.iter().any(|source| source.upload.is_some() && !source.is_whole);
        let is_part = |source: &&&Source| {
            source.file.path != start.file.path
                && (!source.is_whole || !has_own_part && source.file.path == chief.file.path)
        };
        let mut files: Vec<SourceFile> =
            [&start].into_iter().chain(sources.iter().filter(is_part)).map(|it| it.file.clone()).collect();
        let available: Vec<&SourceFile> = supplied.iter().chain(uploads.iter().map(|it| &it.file)).collect();
        draw_in(&mut files, &available, language);

        let is_used = |source: &&Source| files.iter().any(|file| file.path == source.file.path);
        let unused = own.iter().filter(|it| !is_used(it)).map(|it| it.file.path.clone()).collect();
        let supplied = supplied.iter().map(|file| file.path.clone()).collect();
        Some(Self { language, program: Program { files }, supplied, unused })
    }

    /// Where several files are whole programs, the first is taken.
    pub fn of_files(files: Vec<SourceFile>, supplied: &[SourceFile]) -> Option<Self> {
        let upload = |(file, round)| Upload { file, round, saved: 0 };
        Self::assemble(&files.into_iter().rev().zip(0..).map(upload).collect::<Vec<_>>(), supplied, None)
    }

    pub fn is_own(&self, path: &str) -> bool {
        self.supplied.iter().all(|supplied| supplied != path)
    }

    pub fn own_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.program.files.iter().filter(|file| self.is_own(&file.path))
    }
}

/// Adds what `files` include.
fn draw_in(files: &mut Vec<SourceFile>, available: &[&SourceFile], language: &dyn Language) {
    let mut next = 0;
    while let Some(file) = files.get(next).cloned() {
        for included in language.local_includes(&file.text) {
            let path = normalised(&Path::new(folder(&file)).join(&included));
            let found = available.iter().find(|file| Path::new(&file.path) == path);
            if let Some(&found) = found.filter(|found| files.iter().all(|file| file.path != found.path)) {
                files.push(found.clone());
            }
        }
        next += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: &str = "#include \"list.h\"\nint main(void) { return 0; }\n";
    const PART: &str = "int size(void) { return 0; }\n";

    fn assemble(own: &[(&str, &str)], supplied: &[(&str, &str)], wanted: Option<&str>) -> Vec<String> {
        let file = |&(path, text): &(&str, &str)| SourceFile { path: path.into(), text: text.into() };
        let uploads: Vec<_> =
            own.iter().zip(0..).map(|(it, saved)| Upload { file: file(it), round: 0, saved }).collect();
        let supplied: Vec<_> = supplied.iter().map(file).collect();
        let submission = Submission::assemble(&uploads, &supplied, wanted).unwrap();
        let mark = |file: &SourceFile| if submission.is_own(&file.path) { "" } else { "+" };
        submission.program.files.iter().map(|file| format!("{}{}", mark(file), file.path)).collect()
    }

    #[test]
    fn the_newest_whole_program_is_taken_unless_another_is_named() {
        let own = [("first.c", WHOLE), ("second.c", WHOLE)];
        assert_eq!(assemble(&own, &[], None), ["second.c"]);
        assert_eq!(assemble(&own, &[], Some("first.c")), ["first.c"]);
    }

    #[test]
    fn parts_and_headers_join_it_but_old_copies_do_not() {
        let own = [("a/main.c", WHOLE), ("a/list.c", PART), ("a/old/list.c", PART), ("a/list.h", "")];
        assert_eq!(assemble(&own, &[], None), ["a/main.c", "a/list.c", "a/list.h"]);
    }

    #[test]
    fn the_teachers_files_take_the_place_of_the_students() {
        let own = [("a/list.c", PART), ("a/try.c", WHOLE), ("a/list.h", "changed")];
        let supplied = [("driver.c", WHOLE), ("list.h", "")];
        assert_eq!(assemble(&own, &supplied, None), ["+a/driver.c", "a/list.c", "+a/list.h"]);
    }
}
