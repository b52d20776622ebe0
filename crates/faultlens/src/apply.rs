//! Writes a fix into the user's files: the only place where faultlens changes them.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use faultlens_core::{Program, Replacement};
use tempfile::NamedTempFile;

/// Applies `replacements` to the files that `program` was read from, and names the files changed.
/// No file is replaced until every one is ready, and each is replaced in one step.
pub fn write<'a>(program: &'a Program, replacements: &[Replacement]) -> Result<Vec<&'a str>> {
    let edited = program.edited(replacements);
    let mut staged = Vec::new();
    for (old, new) in program.files.iter().zip(&edited.files) {
        if old.text != new.text {
            let failed = || format!("could not write {}, so nothing was changed", old.path);
            // Replacing a symbolic link itself would leave the real file as it was.
            let path = fs::canonicalize(&old.path).with_context(failed)?;
            staged.push((stage(&path, &new.text).with_context(failed)?, path, old));
        }
    }
    for (_, path, old) in &staged {
        ensure!(
            fs::read(path)? == *old.text,
            "{} changed while faultlens was working, so the fix was not applied; run the command again",
            old.path
        );
    }
    let mut changed = Vec::new();
    for (file, path, old) in staged {
        file.persist(path).with_context(|| format!("could not replace {}", old.path))?;
        changed.push(old.path.as_str());
    }
    Ok(changed)
}

/// A file beside `path`, with its owner and permissions, that holds `text`.
fn stage(path: &Path, text: &[u8]) -> Result<NamedTempFile> {
    let metadata = fs::metadata(path)?;
    ensure!(!metadata.permissions().readonly(), "the file is read-only");
    let mut file = NamedTempFile::new_in(path.parent().context("it is not a file")?)?;
    file.write_all(text)?;
    // Only root may give a file away, but any member of its group may keep the group.
    let _ = fchown(&file, Some(metadata.uid()), None);
    let _ = fchown(&file, None, Some(metadata.gid()));
    file.as_file().set_permissions(metadata.permissions())?;
    file.as_file().sync_all()?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use faultlens_core::{SourceFile, Span};

    use super::*;

    #[test]
    fn one_changed_file_stops_the_whole_fix() {
        let folder = tempfile::tempdir().unwrap();
        let [main, header] = ["main", "header"].map(|name| folder.path().join(name));
        let file = |path: &Path| SourceFile { path: path.display().to_string(), text: "old".into() };
        let program = Program { files: vec![file(&main), file(&header)] };
        let replacements = [0, 1].map(|file| Replacement::new(Span::new(file, 0..3), "new"));
        let texts = || [&main, &header].map(|path| fs::read_to_string(path).unwrap());
        fs::write(&main, "old").unwrap();
        fs::write(&header, "saved meanwhile").unwrap();

        let error = write(&program, &replacements).unwrap_err();
        assert!(error.to_string().contains("header changed while"), "{error}");
        assert_eq!(texts(), ["old", "saved meanwhile"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);

        fs::write(&header, "old").unwrap();
        assert_eq!(write(&program, &replacements).unwrap().len(), 2);
        assert_eq!(texts(), ["new", "new"]);
    }
}
