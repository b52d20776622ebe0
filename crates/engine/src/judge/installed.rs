//! Finds an installed compiler or interpreter, and the folders that it needs.

use std::env;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};

use faultlens_sandbox::{Command, SYSTEM_PATH, Scratch};

use crate::files::{entries, folder_of};

#[derive(Clone, Debug)]
pub struct Installed {
    pub path: PathBuf,
    /// Its own parts, where it is installed apart from the system.
    folders: Vec<PathBuf>,
}

impl Installed {
    /// By a path, or by a name on the user's `PATH`.
    pub fn find(name: &str) -> Option<Self> {
        let search = env::var_os("PATH").unwrap_or_default();
        let folders = env::split_paths(&search)
            .filter(|folder| folder.is_absolute())
            .chain(env::split_paths(SYSTEM_PATH));
        // Caches and version managers put stand-ins first, which need the home folder.
        let is_stand_in = |path: &Path| {
            let real = path.canonicalize().unwrap_or_default();
            folder_of(path).ends_with("shims") || real.ends_with("ccache") || real.ends_with("sccache")
        };
        let path = if name.contains('/') {
            path::absolute(name).ok().filter(|path| is_executable(path))?
        } else {
            folders.map(|folder| folder.join(name)).find(|path| is_executable(path) && !is_stand_in(path))?
        };
        Some(Self { folders: own_folders(&path.canonicalize().ok()?), path })
    }

    pub fn command<'a>(&'a self, folder: &'a Scratch) -> Command<'a> {
        let mut command = Command::new(&self.path, folder);
        command.readable.extend(self.folders.iter().map(PathBuf::as_path));
        if !self.folders.is_empty() {
            let own = folder_of(&self.path).as_os_str();
            command.environment.push(OsString::from_iter([
                "PATH=".as_ref(),
                own,
                ":".as_ref(),
                SYSTEM_PATH.as_ref(),
            ]));
        }
        command
    }

    /// What programs that it builds may need at run time.
    pub fn libraries(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders.iter().filter(|folder| folder.ends_with("lib") || folder.ends_with("lib64"))
    }
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// For `PREFIX/bin/NAME`, the usual folders of `PREFIX`; never all of it, since it may be a home folder.
fn own_folders(real: &Path) -> Vec<PathBuf> {
    let bin = folder_of(real);
    let prefix = folder_of(bin);
    if !bin.ends_with("bin") || prefix == Path::new("/usr") || prefix == Path::new("/") {
        return Vec::new();
    }
    let is_usual = |name: &str| {
        ["bin", "lib", "lib64", "libexec", "include"].contains(&name) || name.contains("-linux-")
    };
    let found = entries(prefix).unwrap_or_default().into_iter();
    found.filter(|entry| entry.is_folder && is_usual(&entry.name)).map(|entry| entry.path).collect()
}
