//! A file that a command is asked to write.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use faultlens_engine::folder_of;

/// Refuses before the work is done, and never overwrites anything but another file of the same `kind`.
pub fn check(path: &Path, kind: &str, is_of_kind: fn(&Path) -> bool) -> Result<()> {
    let shown = path.display();
    tempfile::tempfile_in(folder_of(path)).with_context(|| format!("cannot write {shown}"))?;
    ensure!(!path.is_dir(), "{shown} is a folder; name a file");
    ensure!(!path.exists() || is_of_kind(path), "{shown} exists and is not {kind}; name another file");
    Ok(())
}
