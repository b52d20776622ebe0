//! SNCM and FLCN-S, rebuilt from the textbook measures: the second paper only names them.
//!
//! A run's graph joins each statement that it covers to the next one that it covers.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use crate::Observations;

/// In a larger graph, closeness is estimated from about this many evenly spread statements.
const MOST_PIVOTS: usize = 500;

/// By site: its neighbours, each with the share of the runs that join the two.
struct Graph(Vec<BTreeMap<usize, f64>>);

impl Graph {
    fn new(seen: &Observations, of_failing: bool) -> Self {
        let tests: Vec<_> = seen.tests.iter().filter(|test| test.verdict.is_good() != of_failing).collect();
        let mut counts: FxHashMap<(usize, usize), u32> = FxHashMap::default();
        for pair in tests.iter().flat_map(|test| test.coverage.windows(2)) {
            *counts.entry((pair[0].site as usize, pair[1].site as usize)).or_default() += 1;
        }
        let mut neighbours = vec![BTreeMap::new(); seen.outline.sites.len()];
        for ((from, to), count) in counts {
            let share = f64::from(count) / tests.len() as f64;
            neighbours[from].insert(to, share);
            neighbours[to].insert(from, share);
        }
        Self(neighbours)
    }

    fn strength(&self, site: usize) -> f64 {
        self.0[site].values().sum()
    }

    /// Burt's constraint: low for a statement whose neighbours are not joined to each other.
    fn constraint(&self, site: usize) -> f64 {
        let share = |from: usize, to: usize| self.0[from].get(&to).map_or(0.0, |it| it / self.strength(from));
        let around = || self.0[site].keys().copied();
        let tie = |other| {
            share(site, other) + around().map(|via| share(site, via) * share(via, other)).sum::<f64>()
        };
        around().map(|other| tie(other).powi(2)).sum()
    }

    /// The number of edges from `start` to each site that it reaches.
    fn distances(&self, start: usize) -> Vec<Option<u32>> {
        let (mut distances, mut queue) = (vec![None; self.0.len()], VecDeque::from([(start, 0)]));
        while let Some((site, distance)) = queue.pop_front() {
            if distances[site].is_none() {
                distances[site] = Some(distance);
                queue.extend(self.0[site].keys().map(|&next| (next, distance + 1)));
            }
        }
        distances
    }
}

/// By site: its degree over its constraint among failing runs, times the failing runs' part of that.
pub fn sncm(seen: &Observations) -> Vec<f64> {
    let graphs = [true, false].map(|of_failing| Graph::new(seen, of_failing));
    let score = |site: usize| {
        let [failing, passing] = graphs.each_ref().map(|graph| match graph.strength(site) {
            0.0 => 0.0,
            degree => degree / graph.constraint(site),
        });
        if failing > 0.0 { failing * failing / (failing + passing) } else { 0.0 }
    };
    (0..seen.outline.sites.len()).map(score).collect()
}

/// By site: degree centrality plus closeness centrality, among failing runs only.
pub fn flcn_s(seen: &Observations) -> Vec<f64> {
    centralities(&Graph::new(seen, true))
}

fn centralities(graph: &Graph) -> Vec<f64> {
    let nodes: Vec<usize> = (0..graph.0.len()).filter(|&site| !graph.0[site].is_empty()).collect();
    let mut sums = vec![(0.0, 0.0); graph.0.len()];
    for &pivot in nodes.iter().step_by(nodes.len().div_ceil(MOST_PIVOTS).max(1)) {
        for ((reached, total), distance) in sums.iter_mut().zip(graph.distances(pivot)) {
            if let Some(distance @ 1..) = distance {
                (*reached, *total) = (*reached + 1.0, *total + f64::from(distance));
            }
        }
    }
    let others = nodes.len().max(2) as f64 - 1.0;
    let sites = graph.0.iter().zip(sums);
    sites
        .map(|(around, (reached, total))| around.len() as f64 / others + reached / f64::max(total, 1.0))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_with_a_tail_has_its_textbook_measures() {
        let around: [&[usize]; 4] = [&[1, 2], &[0, 2], &[0, 1, 3], &[2]];
        let graph = Graph(around.map(|sites| sites.iter().map(|&site| (site, 1.0)).collect()).into());
        assert_eq!(centralities(&graph), [2.0 / 3.0 + 0.75, 2.0 / 3.0 + 0.75, 2.0, 1.0 / 3.0 + 0.6]);
        assert!((graph.constraint(2) - (0.25 + 0.25 + 1.0 / 9.0)).abs() < 1e-12);
        assert_eq!(graph.constraint(3), 1.0);
    }
}
