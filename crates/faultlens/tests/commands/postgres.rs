//! A PostgreSQL server of the test's own, reached through a socket in a temporary folder.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Postgres {
    programs: PathBuf,
    folder: TempDir,
    user: Option<u32>,
}

/// The folder of its programs: where Debian keeps them, or else on the search path.
fn find_programs() -> Option<PathBuf> {
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut folders =
        debian.map(|version| version.path().join("bin")).chain(std::env::split_paths(&search_path));
    folders.find(|folder| ["initdb", "pg_ctl", "psql"].iter().all(|name| folder.join(name).is_file()))
}

impl Postgres {
    /// None, with a notice, if PostgreSQL is not installed. Under CI that is a failure.
    pub fn start() -> Option<Self> {
        let Some(programs) = find_programs() else {
            crate::workspace::skip("the `database` suite", "PostgreSQL is not installed");
            return None;
        };
        let folder = tempfile::tempdir().unwrap();
        let user = (folder.path().metadata().unwrap().uid() == 0).then_some(NOBODY);
        chown(folder.path(), user, user).unwrap();
        let postgres = Self { programs, folder, user };
        postgres.run(
            "initdb",
            &["--username=postgres", "--auth=trust", "--no-sync", "--no-locale", "-E", "UTF8"],
        );
        postgres.resume();
        Some(postgres)
    }

    pub fn url(&self) -> String {
        format!("postgres://postgres@localhost/postgres?host={}", self.folder.path().display())
    }

    /// As a crash would.
    pub fn halt(&self) {
        self.run("pg_ctl", &["stop", "--mode=immediate"]);
    }

    pub fn resume(&self) {
        let settings = format!("-c listen_addresses='' -c fsync=off -k {}", self.folder.path().display());
        self.run("pg_ctl", &["start", "--timeout=300", "--log=log", "-o", &settings]);
    }

    pub fn sql(&self, statements: &str) -> String {
        self.run("psql", &["-XAt", "--username=postgres", "--command", statements]).trim().to_owned()
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let (mut command, folder) = (Command::new(self.programs.join(program)), self.folder.path());
        command.args(arguments).current_dir(folder).env_clear();
        command.env("PGDATA", folder.join("data")).env("PGHOST", folder);
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    #[track_caller]
    fn run(&self, program: &str, arguments: &[&str]) -> String {
        let output = self.command(program, arguments).output().unwrap();
        assert!(output.status.success(), "{program}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let _ = self.command("pg_ctl", &["stop", "--mode=immediate"]).output();
    }
}
