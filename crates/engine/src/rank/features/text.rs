//! What the text alone says: the counts of the paper's Table 2, and the form of each line.

use faultlens_core::{SiteId, SiteKind};
use faultlens_lang::Mark;
use rustc_hash::FxHashMap;

use super::{Source, Table, log_count};
use crate::evidence::Signal;

/// Table 2's names, less their `n_` for the program or `s_` for the snippet.
const COUNTED: [(&str, &[Mark]); 9] = [
    ("comments", &[Mark::Comment]),
    ("anno", &[Mark::Annotation]),
    ("label", &[Mark::Label]),
    ("g_var", &[Mark::Global]),
    ("l_var", &[Mark::Local]),
    ("opr", &[Mark::Operator, Mark::Comparison, Mark::Member]),
    ("kyw", &[Mark::Keyword]),
    ("null", &[Mark::Null]),
    ("tok", &[Mark::Token]),
];
const SITE_KINDS: [SiteKind; 10] = {
    use SiteKind::*;
    [Statement, Print, Read, Declaration, Branch, Loop, Return, Jump, Signature, Definition]
};
const DEEPEST: usize = 12;

type Tally = [u32; Mark::COUNT];

pub(super) fn add(table: &mut Table, snippets: &[u32]) {
    let seen = table.seen;
    let marks =
        table.language().map(|language| language.marks(&seen.program, &seen.outline)).unwrap_or_default();
    let mut whole = Tally::default();
    let mut by_snippet = vec![Tally::default(); seen.outline.functions.len() + 1];
    let mut by_row = vec![Tally::default(); table.rows()];
    let mut globals = rustc_hash::FxHashSet::default();
    for (span, mark) in marks {
        whole[mark as usize] += 1;
        by_snippet[table.snippet_at(span) as usize][mark as usize] += 1;
        table.row(span).into_iter().for_each(|row| by_row[row][mark as usize] += 1);
        globals.extend((mark == Mark::Global).then(|| seen.program.text(span)));
    }
    // A function declares no global variable, so those that it uses are counted.
    let mut used = rustc_hash::FxHashSet::default();
    for (row, &snippet) in snippets.iter().enumerate().filter(|(_, snippet)| **snippet > 0) {
        let names = table.sites(row).flat_map(|site| &site.names);
        for name in names.filter(|name| globals.contains(name.as_bytes())) {
            by_row[row][Mark::Global as usize] += 1;
            by_snippet[snippet as usize][Mark::Global as usize] += u32::from(used.insert((snippet, name)));
        }
    }

    add_sizes(table, snippets);
    for (name, marks) in COUNTED {
        let count = |tally: &Tally| log_count(marks.iter().map(|&mark| tally[mark as usize]).sum::<u32>());
        table.add(format!("n_{name}"), Source::Counts, |_| count(&whole));
        table.add(format!("s_{name}"), Source::Counts, |row| count(&by_snippet[snippets[row] as usize]));
    }
    for (marks, source) in [
        (&[Mark::Global, Mark::Member][..], Source::Relations),
        (&[Mark::Token, Mark::Operator, Mark::Comparison, Mark::Number, Mark::Text], Source::Form),
    ] {
        for &mark in marks {
            table.add(format!("{mark:?} count"), source, |row| log_count(by_row[row][mark as usize].min(40)));
        }
    }
    add_form(table);
    table.add_standing("surprise", Source::Surprise, &table.signals(Signal::Surprise));
}

fn add_sizes(table: &mut Table, snippets: &[u32]) {
    let seen = table.seen;
    let lines: u32 = (0..seen.program.files.len() as u32).map(|file| table.index.count(file)).sum();
    let functions = seen.outline.functions.iter().map(|function| table.index.lines(function.span).count());
    let mut sizes: Vec<usize> = functions.collect();
    sizes.insert(0, (lines as usize).saturating_sub(sizes.iter().sum()));
    table.add("n_lines", Source::Counts, |_| log_count(lines));
    table.add("s_lines", Source::Counts, |row| log_count(sizes[snippets[row] as usize]));
    // Nesting is what indentation stands for, and does not change with the author's layout.
    let depths = table.by_site(|site| guards(table, site).count() as f32);
    table.add("indt", Source::Counts, |row| depths[row].ln_1p());
}

fn guards<'a>(table: &Table<'a>, site: usize) -> impl Iterator<Item = SiteId> + use<'a> {
    let outline = &table.seen.outline;
    std::iter::successors(outline.sites[site].guard, |&guard| outline.site(guard).guard).take(DEEPEST)
}

fn add_form(table: &mut Table) {
    let (seen, lines) = (table.seen, &table.evidence.lines);
    let sites = &seen.outline.sites;
    for kind in SITE_KINDS {
        let has = table.by_site(|site| f32::from(sites[site].kind == kind));
        table.add(format!("{kind:?}"), Source::Form, |row| has[row]);
    }
    let is_loop = |guard: SiteId| sites[guard as usize].kind == SiteKind::Loop;
    let in_loop = table.by_site(|site| f32::from(guards(table, site).any(is_loop)));
    table.add("in a loop", Source::Form, |row| in_loop[row]);
    table.add("sites", Source::Form, |row| log_count(lines[row].sites.len().min(6)));
    table.add("continues", Source::Form, |row| {
        f32::from(
            lines[row].sites.iter().all(|&site| sites[site as usize].span.start < lines[row].span.start),
        )
    });
    let mut copies: FxHashMap<&[u8], u32> = FxHashMap::default();
    lines.iter().for_each(|line| *copies.entry(seen.program.text(line.span)).or_default() += 1);
    table.add("repeated", Source::Form, |row| f32::from(copies[seen.program.text(lines[row].span)] > 1));
    // A long number is often a limit, and limits are often too small.
    table.add("long number", Source::Form, |row| {
        let numbers = seen.program.text(lines[row].span).split(|byte| !byte.is_ascii_digit());
        numbers.map(<[u8]>::len).max().unwrap_or(0).clamp(1, 4) as f32
    });
    table.add("position", Source::Form, |row| row as f32 / lines.len() as f32);
}
