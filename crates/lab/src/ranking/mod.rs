//! What the commands about the ranker share.

pub mod copies;
pub mod measures;
pub mod planting;
pub mod recordings;
pub mod subject;
pub mod wilcoxon;
