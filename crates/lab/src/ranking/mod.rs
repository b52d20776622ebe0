//! What the commands about the ranker share.

pub mod measures;
pub mod planting;
pub mod recordings;
