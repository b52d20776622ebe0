//! What Maven says about a project, and what can be read from POMs where Maven cannot run.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use roxmltree::{Document, Node, ParsingOptions};

use super::repositories::{Artifact, home};
use crate::Inventory;

pub const FILE: &str = "pom.xml";
/// Its log holds the compiler plugin's settings. The plugin that only prints a class path is seldom at hand offline.
const QUESTION: &str = "MAVEN_OPTS=\"-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Djansi.tmpdir=$TMPDIR $MAVEN_OPTS\" \
                        mvn --offline --batch-mode --debug test-compile || true";

#[derive(Debug, PartialEq)]
pub struct Answer {
    pub source_roots: Vec<PathBuf>,
    pub class_path: Vec<PathBuf>,
}

/// `None` unless Maven builds the project offline.
pub fn ask(inventory: &Inventory) -> Option<Answer> {
    let has_plugins = local_repository().is_dir() || inventory.plain.join(".mvn/maven.config").exists();
    read_log(&(inventory.plain.join(FILE).exists() && has_plugins).then(|| (inventory.ask)(QUESTION))??)
}

fn read_log(log: &str) -> Option<Answer> {
    let listed = |names: &[&str]| {
        let settings = log.lines().filter_map(|line| line.split_once("(f) ")?.1.split_once(" = ["));
        let lists = settings.filter(|(name, _)| names.contains(name)).map(|(_, list)| list);
        let paths = lists.flat_map(|list| list.trim_end_matches(']').split(", "));
        paths.filter(|path| !path.is_empty()).map(PathBuf::from).collect::<Vec<_>>()
    };
    let class_path = listed(&["testPath", "classpathElements"]);
    (log.contains("[INFO] BUILD SUCCESS") && !class_path.is_empty())
        .then(|| Answer { source_roots: listed(&["compileSourceRoots"]), class_path })
}

pub fn local_repository() -> PathBuf {
    let own = home().join(".m2");
    let named = with_root(&own.join("settings.xml"), |root| Some(text(root, "localRepository")?.to_owned()));
    named
        .map_or(own.join("repository"), |path| path.replace("${user.home}", &home().to_string_lossy()).into())
}

/// What the POMs of a project need from outside it.
pub fn needed_by_project(poms: &[PathBuf]) -> Vec<Artifact> {
    let name = |pom: &PathBuf| with_root(pom, |root| Some(text(root, "artifactId")?.to_owned()));
    let own: Vec<String> = poms.iter().filter_map(name).collect();
    let all = poms.iter().flat_map(|pom| dependencies(pom, poms, |_| true));
    all.filter(|artifact| !own.contains(&artifact.name)).collect()
}

pub fn needed_by_library(pom: &Path) -> Vec<Artifact> {
    dependencies(pom, &[], |dependency| {
        matches!(text(dependency, "scope"), None | Some("compile" | "runtime"))
            && text(dependency, "optional") != Some("true")
    })
}

/// Versions and properties are also looked for in the POMs of `family`.
fn dependencies(pom: &Path, family: &[PathBuf], is_wanted: impl Fn(Node) -> bool) -> Vec<Artifact> {
    let anywhere = |find: &dyn Fn(Node) -> Option<String>| {
        [pom].into_iter().chain(family.iter().map(PathBuf::as_path)).find_map(|pom| with_root(pom, find))
    };
    let expanded = |value: &str| match value.strip_prefix("${").and_then(|name| name.strip_suffix('}')) {
        None => Some(value.to_owned()),
        Some(name) => anywhere(&|root| {
            let found = match name.strip_prefix("project.") {
                Some(own) => text(root, own).or_else(|| text(child(root, "parent")?, own)),
                None => text(child(root, "properties")?, name),
            };
            found.map(String::from)
        }),
    };
    let artifact = |dependency: Node| {
        let name = text(dependency, "artifactId")?;
        let managed = |root: Node| {
            let mut all = child(child(root, "dependencyManagement")?, "dependencies")?.children();
            Some(text(all.find(|it| text(*it, "artifactId") == Some(name))?, "version")?.to_owned())
        };
        let version = text(dependency, "version").map(String::from).or_else(|| anywhere(&managed));
        let version = version.and_then(|version| expanded(&version)).unwrap_or_default();
        Some(Artifact::new(&expanded(text(dependency, "groupId")?)?, &expanded(name)?, &version))
    };
    let all = |root: Node| {
        Some(
            child(root, "dependencies")?
                .children()
                .filter(|it| is_wanted(*it))
                .filter_map(artifact)
                .collect(),
        )
    };
    with_root(pom, all).unwrap_or_default()
}

fn with_root<T>(path: &Path, read: impl Fn(Node) -> Option<T>) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let text = bytes.to_str_lossy();
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    read(Document::parse_with_options(&text, options).ok()?.root_element())
}

fn child<'a, 'i>(node: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    node.children().find(|it| it.tag_name().name() == name)
}

fn text<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    Some(child(node, name)?.text()?.trim())
}

#[test]
fn a_module_takes_versions_from_its_parent_and_leaves_out_its_siblings() {
    let folder = tempfile::tempdir().unwrap();
    let poms = ["pom.xml", "app.xml"].map(|name| folder.path().join(name));
    let needs = |name, more| {
        format!("<dependency><groupId>g</groupId><artifactId>{name}</artifactId>{more}</dependency>")
    };
    let parent = format!(
        "<project xmlns='urn:x'><artifactId>all</artifactId><properties><v>2</v></properties>\
         <dependencyManagement><dependencies>{}</dependencies></dependencyManagement></project>",
        needs("x", "<version>${v}</version>")
    );
    fs::write(&poms[0], parent).unwrap();
    fs::write(
        &poms[1],
        format!("<project><dependencies>{}{}</dependencies></project>", needs("x", ""), needs("all", "")),
    )
    .unwrap();
    assert_eq!(needed_by_project(&poms), [Artifact::new("g", "x", "2")]);
}

#[test]
fn only_the_log_of_a_build_that_worked_is_believed() {
    let log = "[DEBUG]   (f) compileSourceRoots = [/p/src]\n[DEBUG]   (f) testPath = [/p/a b, /x.jar]\n";
    let class_path = vec!["/p/a b".into(), "/x.jar".into()];
    assert_eq!(read_log(log), None);
    let answer = read_log(&format!("{log}[INFO] BUILD SUCCESS\n"));
    assert_eq!(answer, Some(Answer { source_roots: vec!["/p/src".into()], class_path }));
}
