use super::*;
use crate::adam::AdamSettings;
use crate::fit::gradient_errors;

fn letters(count: usize) -> Vocabulary {
    Vocabulary::default().extended(["a", "b", "c", "d", "e", "f"].into_iter().take(count), 1)
}

fn small(architecture: Architecture, hidden: usize) -> LanguageModel {
    let settings = architecture.settings(hidden);
    LanguageModel::new(Settings { embedding: 4, memory: settings.memory.min(3), ..settings }, letters(5), 1)
}

/// Counts from a random letter, round and round.
fn cycles(count: usize, random: &mut Random) -> Vec<Vec<WordId>> {
    let mut cycle = || (random.below(5)..).take(8 + random.below(8)).map(|n| 3 + n as WordId % 5).collect();
    (0..count).map(|_| cycle()).collect()
}

fn trained(architecture: Architecture) -> (LanguageModel, Vec<Epoch>) {
    let schedule = Schedule {
        epochs: 12,
        patience: 3,
        batch: 4,
        rate: 0.03,
        dropout: 0.1,
        adam: AdamSettings::default(),
        seed: 3,
    };
    let (mut model, data) = (small(architecture, 16), cycles(50, &mut Random::new(2)));
    let epochs = model.train(&data[..41], &data[41..], &schedule, |_| ControlFlow::Continue(()));
    (model, epochs)
}

#[test]
fn gradients_match_finite_differences() {
    let batch = [vec![3, 4, 5, 3, 7, 6, 4], vec![5], vec![6, 6, 3, 4]];
    for architecture in Architecture::ALL {
        let mut model = small(architecture, 5);
        // Larger weights make attention uneven, so its gradient is far from zero.
        model.weights.add_scaled(1.0, &model.weights.clone());
        for (name, error) in gradient_errors(&model.network, &model.weights, &batch.each_ref()) {
            assert!(error < 0.01, "{architecture:?} {name}: {error}");
        }
    }
}

#[test]
fn every_architecture_learns_a_pattern_and_a_seed_repeats_it() {
    for architecture in Architecture::ALL {
        let (model, epochs) = trained(architecture);
        assert!(epochs.last().unwrap().held_out.perplexity() < 1.7, "{architecture:?}");
        assert_eq!(model.weights, trained(architecture).0.weights);
    }
}

#[test]
fn a_two_way_model_finds_a_missing_word() {
    let (model, _) = trained(Architecture::TwoWay);
    let likeliest =
        |_, chances: &[f32]| (0..chances.len()).max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap();
    let reading = model.read(&[&[3, 4, 5, 6, 7, 3, 5, 6, 7, 3, 4]], Questions::Best, likeliest).remove(0);
    assert_eq!(reading.gaps[4..8], [2, 2, 4, 2]);
}

#[test]
fn a_reading_is_the_same_alone_in_a_batch_and_from_a_file() {
    let (model, data) = (small(Architecture::TwoWay, 20), cycles(30, &mut Random::new(5)));
    let (stored, (), _) = LanguageModel::from_bytes(&model.to_bytes(&(), &[])).unwrap();
    let together = stored.surprises(&data.iter().map(Vec::as_slice).collect::<Vec<_>>(), Questions::All);
    for (words, together) in data.iter().zip(together) {
        let alone = model.surprises(&[words], Questions::All).remove(0);
        for (alone, together) in
            [(alone.next, together.next), (alone.words, together.words), (alone.gaps, together.gaps)]
        {
            assert!(
                alone.len() == together.len()
                    && alone.iter().zip(together).all(|(a, b)| (a - b).abs() < 2e-3)
            );
        }
    }
}

#[test]
fn any_length_gets_one_answer_a_place_in_order() {
    let model = small(Architecture::TwoWay, 4);
    for length in [0, 1, 768, 769, 10_001] {
        let words: Vec<WordId> = (0..length).map(|n| 3 + n % 5).collect();
        let reading = model.read(&[&words], Questions::All, |actual, _| actual).remove(0);
        assert_eq!(reading.next, [&words[..], &[BOUNDARY]].concat());
        assert_eq!((reading.gaps.len(), reading.words), (words.len() + 1, words));
    }
}

#[test]
fn new_words_leave_the_old_ones_in_proportion() {
    let (model, _) = trained(Architecture::LstmAttm);
    let grown = model.with_vocabulary(model.vocabulary.extended(["f"].into_iter(), 1));
    let odds = |model: &LanguageModel| {
        model.read(&[&[3, 4]], Questions::Next, |_, chances| chances[5] / chances[6]).remove(0).next[2]
    };
    assert_eq!(grown.vocabulary.id("f"), 8);
    assert!((odds(&model) / odds(&grown) - 1.0).abs() < 1e-2);
}
