//! How suspicion passes between statements: along dependences (equations 18 to 21), and from the best
//! of the program and of each snippet (equation 6).
//!
//! Each statement receives suspicion on several channels, and the network decides what each is worth.

use rustc_hash::FxHashMap;

use super::Statements;

/// The statement's own suspicion, which equations 18 to 21 set against that of its neighbours.
const OWN: u32 = 0;
/// The best in the program, less the best in the statement's snippet.
const LAG: u32 = 1;

/// Two more for each relation: against its direction, and with it.
pub fn channels(relations: usize) -> usize {
    2 + 2 * relations
}

/// On `channel`, `target` receives `weight` times the suspicion of `source`.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub source: u32,
    pub target: u32,
    pub channel: u32,
    pub weight: f32,
}

/// A statement with many neighbours gives each less.
pub fn links(statements: &Statements) -> Vec<Link> {
    let link = |source, target, channel| Link { source, target, channel, weight: 1.0 };
    let mut links: Vec<Link> = (0..statements.snippets.len() as u32).map(|at| link(at, at, OWN)).collect();
    for edge in &statements.edges {
        let back = channels(edge.relation as usize) as u32;
        links.extend([link(edge.to, edge.from, back), link(edge.from, edge.to, back + 1)]);
    }
    let mut degrees: FxHashMap<(u32, u32), f32> = FxHashMap::default();
    links.iter().for_each(|link| *degrees.entry((link.source, link.channel)).or_default() += 1.0);
    links.iter_mut().for_each(|link| link.weight /= degrees[&(link.source, link.channel)].sqrt());
    links
}

/// The links of equation 6, which depend on which statements are best.
pub fn lags(snippets: &[u32], suspicion: &[f32], links: &mut Vec<Link>) {
    let better = |a: usize, b: usize| if suspicion[b] > suspicion[a] { b } else { a };
    let global = (0..snippets.len()).fold(0, better);
    let mut local = vec![usize::MAX; snippets.iter().max().map_or(0, |&last| last as usize + 1)];
    for (at, &snippet) in snippets.iter().enumerate() {
        local[snippet as usize] = better(local[snippet as usize].min(at), at);
    }
    links.clear();
    for (&snippet, target) in snippets.iter().zip(0..) {
        let link = |source: usize, weight| Link { source: source as u32, target, channel: LAG, weight };
        links.extend([link(global, 1.0), link(local[snippet as usize], -1.0)]);
    }
}
