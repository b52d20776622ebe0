//! Reads programs from disk. Everything later works on the copy in memory.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use faultlens_core::{Program, SourceFile};
use faultlens_lang::{LANGUAGES, Language, language_of};

use crate::files::{Reader, check_source, folder_of, normalised, visible_entries, walk};

const MAX_MEGABYTES: u64 = 4;
const MAX_FILES: usize = 256;

/// The file at `path`, then the local files that it includes.
pub fn load_program(path: &Path) -> Result<(Program, &'static dyn Language)> {
    load_unsaved_program(path, &|_| None)
}

/// The same, but an editor's text of a file, where `unsaved` gives one, counts in place of the disk's.
pub fn load_unsaved_program(
    path: &Path,
    unsaved: &dyn Fn(&Path) -> Option<Vec<u8>>,
) -> Result<(Program, &'static dyn Language)> {
    let (shown, text) = (path.display(), unsaved(path));
    ensure!(text.is_some() || path.exists(), "{shown} does not exist");
    ensure!(text.is_some() || path.is_file(), "{shown} is not a file; name the program's source file");
    let language = language_of(path).with_context(|| {
        let lower = path.with_extension(path.extension().unwrap_or_default().to_ascii_lowercase());
        if language_of(&lower).is_some() {
            return format!("{shown} has capitals in its ending; rename it to {}", lower.display());
        }
        let known: Vec<_> =
            LANGUAGES.iter().flat_map(|language| language.extensions()).map(|e| format!(".{e}")).collect();
        format!(
            "cannot tell what language {shown} is in; name a source file that ends in {}",
            known.join(" or ")
        )
    })?;
    let mut reader = Reader::new("the program", MAX_MEGABYTES);
    let text = reader.given_or_read(text, path)?;
    check_source(path, &text)?;
    let name = path.to_str().with_context(|| format!("the path {shown} is not UTF-8; rename it"))?;
    let mut program = Program::single(name, text);
    let mut next = 0;
    while let Some(file) = program.files.get(next) {
        let folder = folder_of(Path::new(&file.path)).to_owned();
        for name in language.local_includes(&file.text) {
            let included = normalised(&folder.join(name));
            let is_known = program.files.iter().any(|file| normalised(Path::new(&file.path)) == included);
            // One that is missing or refused is the compiler's to report. A link counts as what it leads to.
            let real = included.canonicalize().ok().filter(|real| real.is_file() && !is_known);
            let Some(real) = real.filter(|real| language.is_includable(real, b"")) else { continue };
            let text = reader.given_or_read(unsaved(&included), &included)?;
            if language.is_includable(&real, &text) {
                check_source(&included, &text)?;
                program.files.push(SourceFile { path: included.display().to_string(), text: text.into() });
                ensure!(program.files.len() <= MAX_FILES, "{shown} includes over {MAX_FILES} local files");
            }
        }
        next += 1;
    }
    Ok((program, language))
}

/// `path` itself, or every file in a known language below that folder, in natural order.
pub fn source_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let files = walk(path, &visible_entries)?.into_iter().map(|entry| entry.path);
    Ok(files.filter(|file| language_of(file).is_some()).collect())
}

/// The program at `path`, or every program in `language` below that folder, in natural order.
pub fn load_references(path: &Path, language: &dyn Language) -> Result<Vec<Program>> {
    let (shown, name) = (path.display(), language.name());
    ensure!(path.exists(), "the reference {shown} does not exist");
    let files = source_files(path)?;
    let ours = files.iter().filter(|file| language_of(file).is_some_and(|found| found.name() == name));
    let programs: Vec<Program> = ours.map(|file| Ok(load_program(file)?.0)).collect::<Result<_>>()?;
    ensure!(!programs.is_empty(), "the reference {shown} is no {name} program, and holds none");
    Ok(programs)
}
