//! Private folders and files that last as long as they are needed.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::fd::FromRawFd;
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::checked;
use crate::watchdog::Watchdog;

/// Emptied folders. Making and removing one costs more than many a run.
static SPARE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A private folder, empty at first. Its contents go when it is dropped, or when this process dies.
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        if let Some(path) = SPARE.lock().ok().and_then(|mut spare| spare.pop()) {
            return Ok(Self { path });
        }
        // Names of one length keep a program's stack at one address.
        let path = Watchdog::get()?.root().join(format!("{:08}", MADE.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&path)?;
        Ok(Self { path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a file at a relative path that stays inside, with the folders that lead to it.
    pub fn write(&self, name: impl AsRef<Path>, contents: &[u8]) -> io::Result<PathBuf> {
        let name = name.as_ref();
        if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            let message = format!("{} is outside the working folder", name.display());
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        if let Some(parent) = name.parent().filter(|parent| !parent.as_os_str().is_empty()) {
            fs::create_dir_all(self.path.join(parent))?;
        }
        let path = self.path.join(name);
        File::create(&path)?.write_all(contents)?;
        Ok(path)
    }

    /// Lets a file be run, which a confined program cannot arrange by itself.
    pub fn make_executable(&self, name: impl AsRef<Path>) -> io::Result<PathBuf> {
        let path = self.path.join(name);
        fs::set_permissions(&path, Permissions::from_mode(0o700))?;
        Ok(path)
    }

    pub fn clear(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path()).or_else(|_| {
                    // Opens up folders that were made unreadable.
                    _ = size_of_folder(&self.path);
                    fs::remove_dir_all(entry.path())
                })?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let (Ok(()), Ok(mut spare)) = (self.clear(), SPARE.lock()) {
            spare.push(std::mem::take(&mut self.path));
        }
    }
}

/// Bytes on disk, an empty file counting as a block.
pub(crate) fn size_of_folder(folder: &Path) -> io::Result<u64> {
    let mut size = 0;
    for entry in fs::read_dir(folder)? {
        let measure = |entry: fs::DirEntry| {
            let metadata = entry.metadata()?;
            if !metadata.is_dir() {
                return Ok((metadata.blocks() * 512).max(4096));
            }
            if metadata.mode() & 0o700 != 0o700 {
                fs::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
            }
            size_of_folder(&entry.path())
        };
        size += match entry.and_then(measure) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => 0,
            other => other?,
        };
    }
    Ok(size)
}

/// A file with no name, held in memory, to be read from its start.
pub fn memory_file(contents: &[u8]) -> io::Result<File> {
    // SAFETY: the name is a C string, and the new descriptor has no other owner.
    let file =
        unsafe { File::from_raw_fd(checked(libc::memfd_create(c"data".as_ptr(), libc::MFD_CLOEXEC))?) };
    file.write_all_at(contents, 0)?;
    Ok(file)
}
