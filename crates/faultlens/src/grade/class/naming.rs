//! Whose file is whose, from the names that Moodle, Canvas or a teacher gives them.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::archive::Entry;

const LONGEST_FOLDER_NAME: usize = 50;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Owner {
    pub name: String,
    pub id: String,
    pub is_late: bool,
    /// Canvas's number for the attachment, which grows with time.
    pub round: u64,
}

/// Each entry with its owner, and with its path as the owner had it.
pub fn owners(mut entries: Vec<Entry>, is_archive: bool) -> Vec<(Owner, Entry)> {
    drop_wrapper(&mut entries, is_archive);
    // One student's `a_1_2_b.c` in a plain folder is no sign of Canvas.
    let tops = top_names(&entries);
    let is_canvas = 2 * tops.iter().filter(|top| canvas(top).is_some()).count() > tops.len();
    let own = |mut entry: Entry| {
        let from_canvas = || canvas(&entry.path).filter(|_| is_canvas);
        let (owner, path) = moodle(&entry.path).or_else(from_canvas).unwrap_or_else(|| plain(&entry));
        entry.path = path;
        (owner, entry)
    };
    entries.into_iter().map(own).collect()
}

fn top_names(entries: &[Entry]) -> HashSet<&str> {
    entries.iter().filter_map(|entry| entry.path.split('/').next()).collect()
}

/// Zipping a folder puts the whole class inside one more folder.
fn drop_wrapper(entries: &mut Vec<Entry>, is_archive: bool) {
    let [top] = top_names(entries).into_iter().collect::<Vec<_>>()[..] else { return };
    let prefix = format!("{top}/");
    let inside: Vec<&str> = entries.iter().filter_map(|entry| entry.path.strip_prefix(&prefix)).collect();
    let is_class = is_archive || inside.iter().any(|path| moodle(path).is_some());
    if is_class && !inside.is_empty() && moodle(top).is_none() {
        entries.retain(|entry| entry.path.starts_with(&prefix));
        entries.iter_mut().for_each(|entry| entry.path.replace_range(..prefix.len(), ""));
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `NAME_ID_assignsubmission_file_/FILE`, with or without the last underscore or the folder.
fn moodle(path: &str) -> Option<(Owner, String)> {
    let (who, rest) = path.split_once("_assignsubmission_").filter(|(who, _)| !who.contains('/'))?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let file = rest.split_once(['_', '/']).map_or("", |(_plugin, file)| file.trim_start_matches('/'));
    Some((Owner { name: name.into(), id: id.into(), ..Owner::default() }, file.into()))
}

/// `NAME[_LATE]_USER_ATTACHMENT_FILE`, where a file that is handed in again gains `-1`, then `-2`.
fn canvas(path: &str) -> Option<(Owner, String)> {
    let fields: Vec<&str> = path.split('_').collect();
    let at =
        (1..fields.len().saturating_sub(2)).find(|&at| is_number(fields[at]) && is_number(fields[at + 1]))?;
    let is_late = at > 1 && fields[at - 1].eq_ignore_ascii_case("late");
    let name = Some(fields[..at - usize::from(is_late)].join("_")).filter(|name| !name.contains('/'))?;
    let mut file = fields[at + 2..].join("_");
    if let Some((stem, extension)) = file.rsplit_once('.').filter(|_| !file.contains('/'))
        && let Some((first, count)) = stem.rsplit_once('-')
        && !first.is_empty()
        && is_number(count)
    {
        file = format!("{first}.{extension}");
    }
    Some((Owner { name, id: fields[at].into(), is_late, round: fields[at + 1].parse().ok()? }, file))
}

/// `NAME/FILE`, or `NAME.EXTENSION`.
fn plain(entry: &Entry) -> (Owner, String) {
    let path = entry.path.as_str();
    let (name, file) = path.split_once('/').unwrap_or_else(|| match path.rsplit_once('.') {
        Some((stem, _)) if !entry.is_folder => (stem, path),
        _ => (path, path),
    });
    (Owner { name: name.into(), ..Owner::default() }, file.into())
}

/// So that Émile stands beside Emma.
pub fn sort_name(name: &str) -> String {
    name.nfd().filter(|&letter| !is_combining_mark(letter)).flat_map(char::to_lowercase).collect()
}

/// Safe in a path and in a link.
pub fn folder_name(name: &str, id: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    let name: String = name.chars().take(LONGEST_FOLDER_NAME).map(safe).collect();
    if id.is_empty() { name } else { format!("{name}_{id:.20}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moodle_names_come_in_three_forms() {
        for rest in ["file_/my_a.c", "file/my_a.c", "file_my_a.c"] {
            let (owner, file) = moodle(&format!("Ana_B C_12_assignsubmission_{rest}")).unwrap();
            assert_eq!((&*owner.name, &*owner.id, &*file), ("Ana_B C", "12", "my_a.c"));
        }
    }

    #[test]
    fn canvas_names_say_who_when_and_which_file() {
        let owner = Owner { name: "doe_jo".into(), id: "7".into(), is_late: true, round: 901 };
        assert_eq!(canvas("doe_jo_LATE_7_901_lab_1_2-3.c"), Some((owner, "lab_1_2.c".into())));
        assert_eq!(canvas("late_7_901_a.c").unwrap().0.name, "late");
        assert_eq!([canvas("doe_7_a.c"), canvas("doe/x_1_2_a.c")], [None, None]);
    }
}
