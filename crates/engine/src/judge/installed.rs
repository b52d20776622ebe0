//! Finds an installed compiler or interpreter, and the folders that it needs.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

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
            path::absolute(name).ok().map(behind_shim).filter(|path| is_executable(path))?
        } else {
            folders
                .map(|folder| behind_shim(folder.join(name)))
                .find(|path| is_executable(path) && !is_stand_in(path))?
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

/// The program that pyenv would start for one of its shims. Any other path stays as it is.
fn behind_shim(path: PathBuf) -> PathBuf {
    let (named, here) = (env::var("PYENV_VERSION").ok(), env::current_dir().unwrap_or_default());
    chosen_version(&path, named.filter(|named| !named.is_empty()), &here).unwrap_or(path)
}

fn chosen_version(shim: &Path, named: Option<String>, here: &Path) -> Option<PathBuf> {
    let root = Some(folder_of(shim)).filter(|folder| folder.ends_with("shims"))?.parent()?;
    let files = here.ancestors().map(|folder| folder.join(".python-version")).chain([root.join("version")]);
    let wanted = named
        .or_else(|| files.filter(|file| file.is_file()).find_map(|file| fs::read_to_string(file).ok()))?;
    let installed = entries(&root.join("versions")).ok()?;
    wanted.split(|it: char| it == ':' || it.is_whitespace()).take_while(|it| *it != "system").find_map(
        |version| {
            // `3.12` stands for the latest `3.12.N`.
            let patch = |name: &str| name.strip_prefix(version)?.strip_prefix('.')?.parse::<u32>().ok();
            let fitting = installed.iter().filter(|it| it.name == version || patch(&it.name).is_some());
            let program = fitting.max_by_key(|it| patch(&it.name))?.path.join("bin").join(shim.file_name()?);
            is_executable(&program).then_some(program)
        },
    )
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

#[test]
fn a_shim_leads_to_the_version_that_pyenv_would_choose() {
    let home = tempfile::tempdir().unwrap();
    let (root, project) = (home.path(), home.path().join("project"));
    let python = |version: &str| root.join("versions").join(version).join("bin/python3");
    for program in ["3.9.1", "3.12.2", "3.12.10"].map(python) {
        fs::create_dir_all(folder_of(&program)).unwrap();
        fs::write(&program, "").unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    }
    fs::create_dir(&project).unwrap();
    fs::write(root.join("version"), "3.9.1\n").unwrap();
    fs::write(project.join(".python-version"), "3.12\n").unwrap();
    let chosen = |named: Option<&str>, here: &Path| {
        chosen_version(&root.join("shims/python3"), named.map(Into::into), here)
    };
    assert_eq!(chosen(None, root), Some(python("3.9.1")));
    assert_eq!(chosen(None, &project.join("inner")), Some(python("3.12.10")));
    assert_eq!(chosen(Some("../../bin:3.12.2"), &project), Some(python("3.12.2")));
    assert_eq!(chosen(Some("system"), &project), None);
}
