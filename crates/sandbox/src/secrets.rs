//! What even the user's own build has no reason to read, since it has no network.

use std::fs;
use std::path::{Path, PathBuf};

/// Below the home folder.
const STORES: &[&str] = &[
    ".aws",
    ".azure",
    ".cargo/credentials.toml",
    ".config/gcloud",
    ".config/gh",
    ".docker",
    ".git-credentials",
    ".gnupg",
    ".kube",
    ".local/share/keyrings",
    ".mozilla",
    ".netrc",
    ".password-store",
    ".pgpass",
    ".pypirc",
    ".ssh",
];

/// Files and folders that together hold everything but the stores of keys and passwords in `home`.
pub fn all_but_those_in(home: Option<&Path>) -> Vec<PathBuf> {
    let stores = home.into_iter().flat_map(|home| STORES.iter().map(|name| home.join(name)));
    let hidden: Vec<PathBuf> = stores.filter_map(|path| path.canonicalize().ok()).collect();
    let (mut open, mut waiting) = (Vec::new(), vec![PathBuf::from("/")]);
    while let Some(path) = waiting.pop() {
        if hidden.contains(&path) {
            continue;
        }
        // Landlock can only grant, so a folder that holds a store is granted entry by entry.
        match hidden.iter().any(|store| store.starts_with(&path)).then(|| fs::read_dir(&path)) {
            Some(Ok(entries)) => {
                let entries =
                    entries.flatten().filter(|it| it.file_type().is_ok_and(|kind| !kind.is_symlink()));
                waiting.extend(entries.map(|entry| entry.path()));
            }
            _ => open.push(path),
        }
    }
    open
}
