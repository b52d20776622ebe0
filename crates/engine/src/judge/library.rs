//! Folders that take long to make and serve many builds, such as a precompiled header.
//!
//! They are kept in the user's cache folder, unless anyone else could write there.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};
use std::{env, io};

use anyhow::Result;
use faultlens_lang::Library;
use faultlens_sandbox::{End, Scratch};

use super::Compiler;
use crate::Progress;
use crate::files::{entries, walk};

/// Its name changes with the layout.
const CACHE: &str = "faultlens/libraries-1";
/// Past this size, those go that were used longest ago.
const MAX_BYTES: u64 = 600 << 20;
/// One that was used this recently may still be in use.
const IN_USE: Duration = Duration::from_secs(600);

enum Made {
    Cached(PathBuf),
    Temporary(Scratch),
    Refused,
}

/// Where `library` lies, built. `None` if the compiler refuses it.
pub fn folder(compiler: &Compiler, library: &Library, progress: &dyn Progress) -> Result<Option<PathBuf>> {
    type Slot = Arc<Mutex<Option<Made>>>;
    static MADE: Mutex<BTreeMap<u64, Slot>> = Mutex::new(BTreeMap::new());
    let key = key(compiler.path(), library);
    let slot = MADE.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
    let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
    let is_gone = |made: &Made| matches!(made, Made::Cached(path) if touch(path).is_err());
    if slot.as_ref().is_none_or(is_gone) {
        *slot = Some(find_or_make(compiler, library, key, progress)?);
    }
    Ok(match &*slot {
        Some(Made::Cached(path)) => Some(path.clone()),
        Some(Made::Temporary(folder)) => Some(folder.path().to_owned()),
        _ => None,
    })
}

fn key(compiler: &Path, library: &Library) -> u64 {
    let version = compiler.metadata().map(|file| (file.len(), file.mtime(), file.ino())).ok();
    let mut hasher = DefaultHasher::new();
    (compiler, version, library).hash(&mut hasher);
    hasher.finish()
}

fn find_or_make(compiler: &Compiler, library: &Library, key: u64, progress: &dyn Progress) -> Result<Made> {
    let made = Scratch::new()?;
    let user = made.path().metadata()?.uid();
    let cache = cache_folder().filter(|cache| open_private(cache, user).unwrap_or(false));
    let kept = cache.as_ref().map(|cache| cache.join(format!("{key:016x}")));
    let found = || kept.clone().filter(|kept| touch(kept).is_ok()).map(Made::Cached);
    if let Some(found) = found() {
        return Ok(found);
    }
    // Other processes wait for this one, and then find its work.
    let _lock = cache.as_ref().and_then(|cache| File::open(cache).ok()).filter(|cache| cache.lock().is_ok());
    if let Some(found) = found() {
        return Ok(found);
    }
    for (name, text) in &library.files {
        made.write(name, text.as_bytes())?;
    }
    for arguments in &library.commands {
        if compiler.run(&made, arguments, &[], progress)?.end != End::Exit(0) {
            return Ok(Made::Refused);
        }
    }
    Ok(match cache.zip(kept) {
        Some((cache, kept)) if keep(made.path(), &cache, &kept).is_ok() => Made::Cached(kept),
        _ => Made::Temporary(made),
    })
}

fn cache_folder() -> Option<PathBuf> {
    let named = |name: &str| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(named("XDG_CACHE_HOME").or_else(|| Some(named("HOME")?.join(".cache")))?.join(CACHE))
}

/// Makes `folder` if need be, and says whether only `user` can change it or what leads to it.
fn open_private(folder: &Path, user: u32) -> io::Result<bool> {
    const WRITABLE_BY_OTHERS: u32 = 0o022;
    const STICKY: u32 = 0o1000;
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let (real, own) = (folder.canonicalize()?, folder.metadata()?);
    for outer in real.ancestors().chain(folder.ancestors()) {
        let outer = outer.metadata()?;
        let is_shared = outer.mode() & WRITABLE_BY_OTHERS != 0 && outer.mode() & STICKY == 0;
        if is_shared || ![0, user].contains(&outer.uid()) {
            return Ok(false);
        }
    }
    Ok(own.uid() == user && own.mode() & WRITABLE_BY_OTHERS == 0)
}

fn touch(folder: &Path) -> io::Result<()> {
    File::open(folder)?.set_modified(SystemTime::now())
}

/// Copies `made` to `kept`, which appears whole or not at all.
fn keep(made: &Path, cache: &Path, kept: &Path) -> Result<()> {
    make_room(cache)?;
    let copy = tempfile::tempdir_in(cache)?;
    for file in walk(made, &entries)? {
        let target = copy.path().join(&file.name);
        fs::create_dir_all(target.parent().unwrap_or(copy.path()))?;
        fs::copy(&file.path, &target)?;
        File::open(&target)?.sync_all()?;
    }
    Ok(fs::rename(copy.path(), kept)?)
}

fn make_room(cache: &Path) -> Result<()> {
    let mut kept = Vec::new();
    for folder in entries(cache)? {
        let bytes: u64 =
            walk(&folder.path, &entries)?.iter().flat_map(|file| file.path.metadata()).map(|m| m.len()).sum();
        kept.push((folder.path.metadata()?.modified()?.elapsed().unwrap_or_default(), bytes, folder.path));
    }
    kept.sort();
    let mut total = 0;
    for (age, bytes, path) in kept {
        total += bytes;
        if total > MAX_BYTES && age > IN_USE {
            fs::remove_dir_all(path)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_cache_that_others_can_change_is_not_used() {
        let home = tempfile::tempdir().unwrap();
        let (cache, user) = (home.path().join(CACHE), home.path().metadata().unwrap().uid());
        assert!(open_private(&cache, user).unwrap());
        assert!(!open_private(&cache, user + 1).unwrap());
        fs::set_permissions(home.path(), fs::Permissions::from_mode(0o777)).unwrap();
        assert!(!open_private(&cache, user).unwrap());
    }
}
