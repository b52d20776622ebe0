//! Which files of a project are compiled, and with which class path.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use bstr::ByteSlice;

use super::commands::CLASS_PATH;
use super::repositories::{Repositories, entries, has_ending};
use super::{gradle, junit, maven};
use crate::Inventory;

/// A relative path starts in whichever copy is built.
pub struct Layout {
    pub sources: Vec<PathBuf>,
    /// The sources in which to look for tests.
    pub tests: Vec<PathBuf>,
    pub class_path: Vec<PathBuf>,
    /// Libraries that the build names and that are nowhere to be found.
    pub missing: Vec<String>,
    pub adapters: Vec<&'static str>,
}

/// Modules are flattened onto the class path.
pub fn is_compiled(path: &Path) -> bool {
    has_ending(path, "java") && !path.to_string_lossy().ends_with("-info.java")
}

/// Whether a build made it.
pub fn is_output(path: &Path) -> bool {
    let before_sources = path.iter().take_while(|part| *part != "src").collect::<Vec<_>>();
    let is_made = |pair: &[&std::ffi::OsStr]| {
        let inside = pair[1].to_string_lossy();
        (pair[0] == "target" || pair[0] == "build")
            && (inside.starts_with("generated") || inside.ends_with("classes"))
    };
    before_sources.windows(2).any(is_made)
}

/// The first folder on the way to `path` that ends with `ending`.
fn within<'p>(path: &'p Path, ending: &str) -> Option<&'p Path> {
    path.ancestors().filter(|folder| folder.ends_with(ending)).last()
}

impl Layout {
    pub fn of(inventory: &Inventory) -> Result<Self, String> {
        let Inventory { plain, files, .. } = *inventory;
        let (repositories, answer) = (Repositories::of_user(), maven::ask(inventory));
        let mut sources: Vec<PathBuf> = files.iter().filter(|name| is_compiled(name)).cloned().collect();
        let (mut class_path, mut missing) = (Vec::new(), Vec::new());
        if let Some(maven::Answer { source_roots, class_path: entries }) = answer {
            // Maven has compiled what it generates, and copied the resources.
            sources.retain(|name| source_roots.iter().any(|root| plain.join(name).starts_with(root)));
            class_path = entries;
        } else {
            let is_usual =
                |name: &Path| within(name, "src/main/java").or(within(name, "src/test/java")).is_some();
            if sources.iter().any(|name| within(name, "src/main/java").is_some()) {
                let is_data =
                    |name: &Path| within(name, "src/it").or(within(name, "src/test/resources")).is_some();
                sources.retain(|name| is_usual(name) && !is_data(name) || is_output(name));
            }
            for ending in ["src/test/resources", "src/main/resources", "resources"] {
                let folders = files.iter().filter_map(|name| within(name, ending));
                class_path.extend(
                    folders.filter(|it| ending.contains('/') || it.iter().count() == 1).map(PathBuf::from),
                );
            }
            class_path.extend(files.iter().filter(|name| is_library(name)).map(|name| plain.join(name)));
            let (jars, absent) = repositories.resolve(&declared(inventory));
            class_path.extend(given_class_path(inventory).into_iter().chain(jars));
            missing = absent;
        }
        let (mut tests, mut test_text) = (Vec::new(), Vec::new());
        for name in &sources {
            let text = fs::read(plain.join(name)).unwrap_or_default();
            // Builds leave integration tests to a later phase.
            let is_later =
                within(name, "src/test/java").is_some() && name.to_string_lossy().ends_with("IT.java");
            if !is_later && ((inventory.is_test_code)(name) || junit::is_used_by(&text)) {
                tests.push(name.clone());
            }
            test_text.extend(text.iter().chain(b"\n"));
        }
        let adapters = junit::complete(&mut class_path, &test_text, &repositories)?;
        let mut seen = BTreeSet::new();
        class_path.retain(|entry| seen.insert(entry.clone()));
        Ok(Self { sources, tests, class_path, missing, adapters })
    }
}

fn is_library(name: &Path) -> bool {
    has_ending(name, "jar") && !name.iter().any(|part| part == "wrapper" || part == "resources")
}

fn declared(inventory: &Inventory) -> Vec<super::repositories::Artifact> {
    let own = |is_wanted: &dyn Fn(&Path) -> bool| -> Vec<PathBuf> {
        let outside_sources = inventory.files.iter().filter(|name| !name.iter().any(|part| part == "src"));
        outside_sources.filter(|name| is_wanted(name)).map(|name| inventory.plain.join(name)).collect()
    };
    let scripts: Vec<_> = own(&gradle::is_build_file).iter().flat_map(fs::read).collect();
    let mut artifacts = maven::needed_by_project(&own(&|name| name.ends_with(maven::FILE)));
    artifacts.extend(gradle::needed(&scripts.join(&b'\n').to_str_lossy()));
    artifacts
}

/// What the test command and `CLASSPATH` name outside the project. All of its own jars are taken anyway.
fn given_class_path(inventory: &Inventory) -> Vec<PathBuf> {
    let commanded = inventory.arguments.iter().filter_map(|word| word.strip_prefix(CLASS_PATH));
    let lists: Vec<String> = commanded.map(String::from).chain(env::var("CLASSPATH")).collect();
    let expanded = |entry: &str| match entry.strip_suffix('*') {
        Some(folder) => {
            entries(&inventory.original.join(folder)).into_iter().filter(|it| has_ending(it, "jar")).collect()
        }
        None => vec![inventory.original.join(entry)],
    };
    let paths = lists.iter().flat_map(|list| list.split(':')).flat_map(expanded);
    paths.filter(|path| path.canonicalize().is_ok_and(|real| !real.starts_with(inventory.original))).collect()
}
