//! Finds libraries where Maven, Gradle and the system keep them. Nothing is ever downloaded.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::maven;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Artifact {
    pub group: String,
    pub name: String,
    /// Empty if it is not known.
    pub version: String,
}

impl Artifact {
    pub fn new(group: &str, name: &str, version: &str) -> Self {
        Self { group: group.into(), name: name.into(), version: version.into() }
    }
}

/// Folders, each with whether it keeps a group's dots as Gradle does.
pub struct Repositories(Vec<(PathBuf, bool)>);

impl Repositories {
    pub fn of_user() -> Self {
        let gradle = env::var_os("GRADLE_USER_HOME").map(PathBuf::from).or(Some(home().join(".gradle")));
        let gradle = gradle.map(|folder| (folder.join("caches/modules-2/files-2.1"), true));
        let own = [(maven::local_repository(), false)].into_iter().chain(gradle);
        Self(own.chain([("/usr/share/maven-repo".into(), false)]).collect())
    }

    /// The jars of `wanted` and of all that they need, and the names of those of `wanted` that are nowhere.
    pub fn resolve(&self, wanted: &[Artifact]) -> (Vec<PathBuf>, Vec<String>) {
        let (mut jars, mut missing, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        let mut waiting: VecDeque<Artifact> = wanted.iter().cloned().collect();
        while let Some(artifact) = waiting.pop_front() {
            let name = format!("{}:{}", artifact.group, artifact.name);
            if !seen.insert(name.clone()) {
                continue;
            }
            let files = self.files(&artifact);
            if files.is_empty() && wanted.contains(&artifact) {
                missing.push(name);
            }
            let (own, poms): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| has_ending(file, "jar"));
            jars.extend(own);
            waiting.extend(poms.iter().flat_map(|pom| maven::needed_by_library(pom)));
        }
        (jars, missing)
    }

    /// The jar and the POM of the version that is asked for, or else of the newest.
    fn files(&self, artifact: &Artifact) -> Vec<PathBuf> {
        let mut versions = Vec::new();
        for (root, keeps_dots) in &self.0 {
            let group = if *keeps_dots { artifact.group.clone() } else { artifact.group.replace('.', "/") };
            for folder in entries(&root.join(group).join(&artifact.name)) {
                let version = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
                let stem = format!("{}-{version}", artifact.name);
                // Gradle gives each file a folder of its own.
                let places = if *keeps_dots { entries(&folder) } else { vec![folder] };
                let find = |ending: &str| {
                    places.iter().map(|place| place.join(format!("{stem}.{ending}"))).find(|it| it.is_file())
                };
                let (jar, pom) = (find("jar"), find("pom"));
                let rank = (jar.is_some(), version == artifact.version, numbers(&version));
                versions.push((rank, jar.into_iter().chain(pom).collect::<Vec<_>>()));
            }
        }
        versions.retain(|(_, files)| !files.is_empty());
        // Among equals, the first repository wins.
        versions.into_iter().rev().max_by(|a, b| a.0.cmp(&b.0)).map(|(_, files)| files).unwrap_or_default()
    }
}

pub fn home() -> PathBuf {
    env::var_os("HOME").unwrap_or_default().into()
}

pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own == ending)
}

/// In order; none if the folder cannot be read.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

fn numbers(version: &str) -> Vec<u32> {
    version.split(['.', '-']).map_while(|part| part.parse().ok()).collect()
}

#[test]
fn a_library_brings_what_it_needs_from_either_cache() {
    let folder = tempfile::tempdir().unwrap();
    let needs = |scope| {
        format!(
            "<dependency><groupId>c.d</groupId><artifactId>{scope}</artifactId><scope>{scope}</scope></dependency>"
        )
    };
    let pom =
        format!("<project><dependencies>{}{}</dependencies></project>", needs("runtime"), needs("test"));
    let jars = ["m/a/b/x/1/x-1.jar", "g/c.d/runtime/10.0/ab/runtime-10.0.jar"];
    let others = ["m/a/b/x/2/x-2.jar", "m/c/d/runtime/9.1/runtime-9.1.jar", "m/c/d/test/1/test-1.jar"];
    for name in jars.iter().chain(&others).chain(&["m/a/b/x/1/x-1.pom"]) {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), &pom).unwrap();
    }
    let repositories = Repositories(vec![(folder.path().join("m"), false), (folder.path().join("g"), true)]);
    let found = repositories.resolve(&[Artifact::new("a.b", "x", "1"), Artifact::new("a.b", "gone", "")]);
    assert_eq!(found, (jars.map(|name| folder.path().join(name)).to_vec(), vec!["a.b:gone".into()]));
}
