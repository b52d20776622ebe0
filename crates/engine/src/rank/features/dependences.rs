//! Which lines depend on which, and the relations of the paper's Table 1 that follow from that.

use faultlens_core::{SiteId, SiteKind};
use faultlens_model::ranker::Edge;
use rustc_hash::FxHashMap;

use super::{Source, Table, log_count};
use crate::evidence::Signal;

#[derive(Clone, Copy)]
enum Relation {
    /// In a failing run, one line read a value that the other wrote.
    Data,
    Control,
    /// From a call to the function's header.
    Call,
    /// From a declaration or definition to a use.
    Naming,
    /// The next line of the same function.
    Order,
}

pub const RELATIONS: usize = Relation::Order as usize + 1;

pub(super) fn source(edge: &Edge) -> Source {
    if edge.relation == Relation::Data as u32 { Source::Slice } else { Source::Relations }
}

pub(super) fn edges(table: &Table) -> Vec<Edge> {
    let outline = &table.seen.outline;
    let rows: Vec<_> = (0..outline.sites.len() as SiteId).map(|site| table.row_of_site(site)).collect();
    let mut edges = Vec::new();
    let mut join = |relation: Relation, from: SiteId, to: SiteId| {
        let ends = rows[from as usize].zip(rows[to as usize]).filter(|(from, to)| from != to);
        edges.extend(ends.map(|(from, to)| Edge {
            relation: relation as u32,
            from: from as u32,
            to: to as u32,
        }));
    };
    for detail in table.seen.tests.iter().filter_map(|test| test.detail.as_ref()) {
        detail.flows.iter().for_each(|&(from, to)| join(Relation::Data, from, to));
    }
    // A name is taken to be declared by the first site of its scope that could do so.
    let (mut headers, mut declared) = (FxHashMap::default(), FxHashMap::default());
    for (site, id) in outline.sites.iter().zip(0..) {
        if let Some(function) = site.function.filter(|_| site.kind == SiteKind::Signature) {
            headers.entry(outline.functions[function as usize].name.as_str()).or_insert(id);
        }
        for name in site.names.iter().filter(|_| !site.kind.runs() || site.kind == SiteKind::Signature) {
            declared.entry((site.function, name)).or_insert(id);
        }
    }
    for (site, id) in outline.sites.iter().zip(0..) {
        site.guard.into_iter().for_each(|guard| join(Relation::Control, guard, id));
        if id > 0 && outline.site(id - 1).function == site.function {
            join(Relation::Order, id - 1, id);
        }
        for name in &site.names {
            let scopes = [site.function, None].into_iter().filter_map(|scope| declared.get(&(scope, name)));
            match (headers.get(name.as_str()), scopes.copied().find(|&other| other < id)) {
                (Some(&header), _) if site.function.is_some() => join(Relation::Call, id, header),
                (None, Some(declaration)) => join(Relation::Naming, declaration, id),
                _ => {}
            }
        }
    }
    edges.sort_unstable();
    edges.dedup();
    edges
}

pub(super) fn add(table: &mut Table, edges: &[Edge], snippets: &[u32]) {
    let (lines, rows) = (&table.evidence.lines, table.rows());
    let defines =
        table.by_site(|site| f32::from(table.seen.outline.sites[site].kind == SiteKind::Definition));
    let mut count = |name: &str, relation: Relation, row_of: &dyn Fn(usize, usize) -> Option<usize>| {
        let mut counts = vec![0u32; rows];
        let edges = edges.iter().filter(|edge| edge.relation == relation as u32);
        edges
            .filter_map(|edge| row_of(edge.from as usize, edge.to as usize))
            .for_each(|row| counts[row] += 1);
        let source = source(&Edge { relation: relation as u32, from: 0, to: 0 });
        table.add(name, source, |row| log_count(counts[row].min(12)));
    };
    let ran = |row: usize| lines[row].signal(Signal::Reached) > 0.0;
    count("refers to functions", Relation::Call, &|call, _| Some(call));
    count("calls", Relation::Call, &|call, header| (ran(call) && ran(header)).then_some(call));
    count("callers", Relation::Call, &|_, header| Some(header));
    count("instances", Relation::Naming, &|definition, user| (defines[definition] > 0.0).then_some(user));
    count("users", Relation::Naming, &|declaration, _| Some(declaration));
    count("controls", Relation::Control, &|guard, _| Some(guard));
    count("readers", Relation::Data, &|writer, _| Some(writer));
    count("writers", Relation::Data, &|_, reader| Some(reader));
    count("accesses", Relation::Data, &|writer, reader| {
        (snippets[writer] != snippets[reader]).then_some(reader)
    });
    table.add("in a function", Source::Relations, |row| f32::from(snippets[row] > 0));

    // A crash may be due to a declaration that the line names, or to a size that the declaration names.
    let blame = |row: usize| lines[row].signal(Signal::Fault).max(lines[row].signal(Signal::Stack));
    let mut blamed: Vec<f32> = (0..rows).map(blame).collect();
    for name in ["declares for a fault", "defines for a fault"] {
        let mut named = vec![0.0f32; rows];
        for edge in edges.iter().filter(|edge| edge.relation == Relation::Naming as u32) {
            named[edge.from as usize] = named[edge.from as usize].max(blamed[edge.to as usize]);
        }
        table.add(name, Source::Faults, |row| named[row]);
        blamed = (0..rows).map(|row| named[row].max(lines[row].signal(Signal::DeclaresOverrun))).collect();
    }

    // A wrong condition or call runs in passing tests too; what it leads to may not.
    let ochiai = table.signals(Signal::Ochiai);
    let top = ochiai.iter().copied().fold(0.0, f32::max);
    for (name, relation) in [("guarded", Relation::Control), ("called", Relation::Call)] {
        let (mut below, mut above) = (vec![0.0f32; rows], vec![0.0f32; rows]);
        for edge in edges.iter().filter(|edge| edge.relation == relation as u32) {
            let (from, to) = (edge.from as usize, edge.to as usize);
            (below[from], above[to]) = (below[from].max(ochiai[to]), above[to].max(ochiai[from]));
        }
        table.add(format!("Ochiai of the {name}"), Source::Spectrum, |row| below[row] / top);
        table.add(format!("Ochiai gained when {name}"), Source::Spectrum, |row| {
            if above[row] > 0.0 { (ochiai[row] - above[row]).max(0.0) / top } else { 0.0 }
        });
    }
}
