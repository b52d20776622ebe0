use std::ops::ControlFlow;

use super::*;
use crate::adam::AdamSettings;
use crate::fit::{Schedule, fit, gradient_errors};

/// Feature 0 marks the statement where a failure shows. The fault is in the one that it depends on.
fn program(random: &mut Random) -> (Statements, Vec<bool>) {
    let (symptom, mut features) = (random.below(6), Matrix::uniform(6, 5, 1.0, random));
    let cause = (symptom + 1 + random.below(5)) % 6;
    (0..6).for_each(|row| features.row_mut(row)[0] = f32::from(row == symptom));
    let edges = vec![Edge { relation: 0, from: cause as u32, to: symptom as u32 }];
    let statements = Statements { features, snippets: vec![0, 0, 0, 1, 1, 2], edges };
    (statements, (0..6).map(|row| row == cause).collect())
}

fn untrained(depth: Depth, programs: &[(Statements, Vec<bool>)]) -> (Ensemble, Vec<Lesson>) {
    let layout = Layout { groups: vec![0, 1, 1, 2, 0], relations: 1, width: 4, depth };
    let rows = programs.iter().flat_map(|(it, faulty)| (0..6).map(|row| (it.features.row(row), faulty[row])));
    let members = vec![Network::new(&layout, &mut Random::new(1)).1];
    let ensemble = Ensemble { layout, scaling: Scaling::fit(&rows.collect::<Vec<_>>()), members };
    let lessons = programs.iter().map(|(it, faulty)| ensemble.lesson(it, faulty, 1.0)).collect();
    (ensemble, lessons)
}

fn programs(count: usize, seed: u64) -> Vec<(Statements, Vec<bool>)> {
    let mut random = Random::new(seed);
    (0..count).map(|_| program(&mut random)).collect()
}

#[test]
fn gradients_match_those_found_by_nudging() {
    for depth in [Depth::Linear, Depth::Attention, Depth::Aggregation] {
        let mut programs = programs(3, 2);
        programs[0].1[..2].fill(true);
        let (ensemble, lessons) = untrained(depth, &programs);
        let (mut weights, mut random) = (ensemble.members[0].clone(), Random::new(3));
        for (_, matrix) in weights.iter_mut() {
            *matrix = Matrix::uniform(matrix.rows(), matrix.columns(), 0.6, &mut random);
        }
        let errors = gradient_errors(&ensemble.network(), &weights, &lessons.iter().collect::<Vec<_>>());
        // The softmax ignores a constant, so a plain sum's biases have no gradient to compare with.
        for (name, error) in
            errors.iter().filter(|(name, _)| depth > Depth::Linear || !name.ends_with("bias"))
        {
            assert!(*error < 0.02, "{depth:?} {name} {error}");
        }
    }
}

#[test]
fn only_aggregation_finds_the_cause_behind_a_symptom() {
    let found = |depth| {
        let (mut ensemble, lessons) = untrained(depth, &programs(200, 4));
        let adam = AdamSettings::default();
        let schedule =
            Schedule { epochs: 40, patience: 40, batch: 8, rate: 0.05, dropout: 0.0, adam, seed: 1 };
        let network = ensemble.network();
        fit(&network, &mut ensemble.members[0], &lessons, &[], &schedule, |_| ControlFlow::Continue(()));
        let is_found = |(statements, faulty): &&(Statements, Vec<bool>)| {
            let scores = ensemble.scores(statements);
            faulty[(0..6).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap()]
        };
        programs(100, 5).iter().filter(is_found).count()
    };
    assert!(found(Depth::Attention) < 40 && found(Depth::Aggregation) > 90);
}

#[test]
fn mutual_information_runs_from_independence_to_identity() {
    let information = scaling::normalised_information;
    assert_eq!(information(&[[2.0, 6.0], [1.0, 3.0]]), 0.0);
    assert!((information(&[[5.0, 0.0], [0.0, 3.0]]) - 1.0).abs() < 1e-12);
    // One bit shared, over the mean of two bits and one.
    assert!((information(&[[1.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, 1.0]]) - 2.0 / 3.0).abs() < 1e-12);
}

#[test]
fn scaling_maps_the_range_seen_onto_0_to_1_and_a_constant_to_0() {
    let scaling = Scaling::fit(&[(&[2.0, 7.0], false), (&[6.0, 7.0], true)]);
    let features = Matrix::from_fn(3, 2, |row, _| [3.0, 60.0, -1.0][row]);
    assert_eq!(scaling.apply(&features, &[0, 1]).values(), [0.25, 0.0, 1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_file_reads_back_as_written_unless_its_sizes_are_wild() {
    let (mut ensemble, _) = untrained(Depth::Aggregation, &programs(3, 6));
    ensemble.members.push(Network::new(&ensemble.layout, &mut Random::new(2)).1);
    assert_eq!(Ensemble::decode(&ensemble.encode(&7)), Ok((ensemble.clone(), 7)));
    ensemble.layout.width = 1 << 40;
    assert!(matches!(Ensemble::decode::<u8>(&ensemble.encode(&7)), Err(FileError::Damaged(_))));
}
