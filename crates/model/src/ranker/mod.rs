//! ABNR, aggregation-based neural ranking: from the features of a program's statements to their scores.

mod aggregation;
mod attention;
mod network;
mod scaling;
#[cfg(test)]
mod tests;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::file::{FileError, Format, fill};
use crate::matrix::Matrix;
use crate::random::Random;
use crate::tensors::Tensors;
pub use network::{Lesson, Network};
pub use scaling::Scaling;

const FORMAT: Format = Format { kind: "ranker", version: 1 };
/// No layer or ensemble in a file may be larger, so a bad one cannot ask for all memory.
const LARGEST: usize = 256;

/// One program.
#[derive(Clone, Debug, Default)]
pub struct Statements {
    /// A row a statement.
    pub features: Matrix,
    /// For each statement, the number of its snippet.
    pub snippets: Vec<u32>,
    pub edges: Vec<Edge>,
}

/// Statement `to` depends on statement `from`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub relation: u32,
    pub from: u32,
    pub to: u32,
}

/// How much of the model is used. The lesser ones are there to be compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Depth {
    /// A weighted sum of the features.
    Linear,
    Attention,
    Aggregation,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// For each feature, the number of its group.
    pub groups: Vec<usize>,
    /// How many kinds of [`Edge`] there are.
    pub relations: usize,
    /// Of each group's vector, and of the hidden layer.
    pub width: usize,
    pub depth: Depth,
}

impl Layout {
    fn group_count(&self) -> usize {
        self.groups.iter().max().map_or(0, |last| last + 1)
    }

    fn columns(&self, group: usize) -> Vec<usize> {
        (0..self.groups.len()).filter(|&column| self.groups[column] == group).collect()
    }
}

/// Networks of one layout, whose scores are averaged.
#[derive(Clone, Debug, PartialEq)]
pub struct Ensemble {
    pub layout: Layout,
    pub scaling: Scaling,
    pub members: Vec<Tensors>,
}

#[derive(Serialize, Deserialize)]
struct Header<Notes> {
    layout: Layout,
    scaling: Scaling,
    members: usize,
    notes: Notes,
}

impl Ensemble {
    pub fn network(&self) -> Network {
        Network::new(&self.layout, &mut Random::new(0)).0
    }

    /// `statements` as the network takes them. `faulty` is empty unless it is to learn from them.
    pub fn lesson(&self, statements: &Statements, faulty: &[bool], weight: f32) -> Lesson {
        Lesson {
            groups: self.scaled(&statements.features),
            links: aggregation::links(statements),
            snippets: statements.snippets.clone(),
            faulty: faulty.to_vec(),
            weight,
        }
    }

    /// The softmax of these is each statement's share of the suspicion.
    pub fn scores(&self, statements: &Statements) -> Vec<f32> {
        let (network, lesson) = (self.network(), self.lesson(statements, &[], 0.0));
        self.mean(|weights| network.scores(weights, &lesson))
    }

    /// What each row of `features` scores by itself, before aggregation.
    pub fn own_scores(&self, features: &Matrix) -> Vec<f32> {
        let (network, groups) = (self.network(), self.scaled(features));
        self.mean(|weights| network.own_scores(weights, &groups))
    }

    fn scaled(&self, features: &Matrix) -> Vec<Matrix> {
        let groups = 0..self.layout.group_count();
        groups.map(|group| self.scaling.apply(features, &self.layout.columns(group))).collect()
    }

    fn mean(&self, scores: impl Fn(&Tensors) -> Vec<f32>) -> Vec<f32> {
        let add = |sums: Vec<f32>, next: Vec<f32>| sums.iter().zip(next).map(|(a, b)| a + b).collect();
        let sums = self.members.iter().map(scores).reduce(add).unwrap_or_default();
        sums.iter().map(|sum| sum / self.members.len() as f32).collect()
    }

    /// `notes` are the caller's, and come back from [`Self::decode`].
    pub fn encode(&self, notes: &impl Serialize) -> Vec<u8> {
        let (layout, scaling) = (self.layout.clone(), self.scaling.clone());
        let mut tensors = Tensors::default();
        for (number, member) in self.members.iter().enumerate() {
            for (name, matrix) in member.iter() {
                tensors.add(format!("{number}.{name}"), matrix.clone());
            }
        }
        FORMAT.encode(&Header { layout, scaling, members: self.members.len(), notes }, &tensors)
    }

    pub fn decode<Notes: DeserializeOwned>(bytes: &[u8]) -> Result<(Self, Notes), FileError> {
        let (Header { layout, scaling, members, notes }, stored) = FORMAT.decode::<Header<Notes>>(bytes)?;
        let sizes = [layout.width, layout.relations, members, layout.groups.len().div_ceil(LARGEST)];
        if !sizes.iter().all(|size| (1..=LARGEST).contains(size))
            || layout.groups.iter().any(|&group| group >= attention::MOST_GROUPS)
            || scaling.features() != layout.groups.len()
        {
            return Err(FileError::Damaged("its sizes do not fit together".to_owned()));
        }
        let member = |number: usize| {
            let (prefix, mut own) = (format!("{number}."), Tensors::default());
            for (name, matrix) in stored.iter() {
                name.strip_prefix(&prefix).map(|name| own.add(name, matrix.clone()));
            }
            let (_, mut weights) = Network::new(&layout, &mut Random::new(0));
            fill(&mut weights, &own).map(|()| weights)
        };
        let members = (0..members).map(member).collect::<Result<_, _>>()?;
        Ok((Self { layout, scaling, members }, notes))
    }
}
