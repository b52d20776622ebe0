//! The relations of the paper's Table 1 that need classes.

use std::path::Path;

use bstr::ByteSlice;
use faultlens_lang::Class;
use faultlens_model::ranker::Edge;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Source, Table, dependences, log_count};

const MOST: usize = 12;

pub(super) fn add(table: &mut Table, edges: &[Edge]) {
    let (program, lines) = (&table.seen.program, &table.evidence.lines);
    let classes = table.language().map(|language| language.classes(program)).unwrap_or_default();
    let by_name: FxHashMap<&[u8], usize> =
        classes.iter().enumerate().map(|(at, class)| (class.name.as_bytes(), at)).collect();
    // Inner classes come later, and so win.
    let mut owners: Vec<Option<usize>> = vec![None; lines.len()];
    for (at, class) in classes.iter().enumerate() {
        let row = |end| lines.partition_point(|line| line.span.after() <= end);
        owners[row(class.span.before())..row(class.span.after())].fill(Some(at));
    }

    let mut subclasses: FxHashMap<&[u8], usize> = FxHashMap::default();
    let mut packages: FxHashMap<Option<&Path>, usize> = FxHashMap::default();
    let package = |class: &Class| Path::new(&program.file(class.span).path).parent();
    for class in &classes {
        class.bases.iter().for_each(|base| *subclasses.entry(base).or_default() += 1);
        *packages.entry(package(class)).or_default() += 1;
    }
    let mut of_class = |name: &str, count: &dyn Fn(usize, &Class) -> usize| {
        let counts: Vec<usize> = classes.iter().enumerate().map(|(at, class)| count(at, class)).collect();
        table.add(name, Source::Relations, |row| log_count(owners[row].map_or(0, |at| counts[at].min(MOST))));
    };
    of_class("class's attributes", &|_, class| class.attributes.len());
    of_class("class's methods", &|_, class| class.methods as usize);
    of_class("class's inner classes", &|at, class| {
        classes[at + 1..].iter().take_while(|other| class.span.contains(other.span)).count()
    });
    of_class("package's classes", &|_, class| packages[&package(class)]);
    of_class("class's bases", &|_, class| class.bases.len());
    of_class("class's subclasses", &|_, class| {
        subclasses.get(class.name.as_bytes()).map_or(0, |count| *count)
    });
    of_class("classes held", &|_, class| {
        class.held.iter().filter_map(|name| by_name.get(name.as_bytes())).collect::<FxHashSet<_>>().len()
    });

    let words = |row: usize| program.text(lines[row].span).fields_with(|c| !c.is_alphanumeric() && c != '_');
    table.add("refers to attributes", Source::Relations, |row| {
        let attributes = owners[row].map_or(&[][..], |at| &classes[at].attributes);
        log_count(words(row).filter(|word| attributes.iter().any(|it| it == word)).count().min(MOST))
    });
    table.add("names classes", Source::Relations, |row| {
        log_count(words(row).filter(|word| by_name.contains_key(word)).count().min(MOST))
    });
    let mut known = vec![0; lines.len()];
    for edge in edges.iter().filter(|edge| dependences::source(edge) == Source::Slice) {
        let [writer, reader] = [edge.from, edge.to].map(|row| owners[row as usize]);
        known[edge.to as usize] += usize::from(writer.is_some() && writer != reader);
    }
    table.add("values from other classes", Source::Slice, |row| log_count(known[row].min(MOST)));
}
