//! The language models and the neural ranker. Knows nothing of syntax trees or processes.
