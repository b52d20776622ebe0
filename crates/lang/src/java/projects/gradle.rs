//! The libraries that Gradle's files name. Gradle itself needs sockets and its own home, so it cannot be asked.

use std::path::Path;

use super::repositories::Artifact;

pub fn is_build_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("build.gradle") || name == "gradle.properties" || name.ends_with(".versions.toml")
}

/// `text` is all of those files together.
pub fn needed(text: &str) -> Vec<Artifact> {
    let value = |name: &str| {
        let mut settings = text.lines().filter_map(|line| line.split_once('='));
        let is_named = |before: &str| before.trim().rsplit([' ', '.']).next() == Some(name);
        settings.find(|(before, _)| is_named(before)).map(|(_, it)| it.trim().trim_matches(['"', '\'']))
    };
    let artifact = |line: &str| {
        let quoted: Vec<&str> = line.split(['"', '\'']).skip(1).step_by(2).collect();
        let mut parts = quoted.iter().flat_map(|text| text.split(':'));
        let (group, name, version) = (parts.next()?, parts.next()?, parts.next().unwrap_or_default());
        let is_name = |text: &str| {
            !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it))
        };
        let is_named = quoted[0].contains(':') || line.contains("group") && line.contains("name");
        let is_library = !["//", "classpath", "exclude", "id"].iter().any(|it| line.trim().starts_with(it))
            && !name.ends_with("bom");
        let is_indirect = version.starts_with('$') || line.contains("version.ref");
        let variable = || value(version.trim_matches(['$', '{', '}'])).unwrap_or_default();
        (is_named && is_library && is_name(group) && is_name(name))
            .then(|| Artifact::new(group, name, if is_indirect { variable() } else { version }))
    };
    text.lines().filter_map(artifact).collect()
}

#[test]
fn libraries_are_read_in_each_usual_spelling() {
    let text = "def v = '3'\nrepositories { maven { url 'https://host/x' } }\n  implementation 'a.b:c:1'\n\
        testImplementation(platform(\"org.junit:junit-bom:5\"))\ntestImplementation(\"d:e\")\n// api 'x:y:1'\n\
        api group: 'f', name: 'g', version: \"${v}\"\nimplementation project(':core')\n\
        k = \"4\"\nh = { module = \"h:i\", version.ref = \"k\" }";
    let expected = [("a.b", "c", "1"), ("d", "e", ""), ("f", "g", "3"), ("h", "i", "4")];
    assert_eq!(needed(text), expected.map(|(group, name, version)| Artifact::new(group, name, version)));
}
