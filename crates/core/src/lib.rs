//! Plain data shared by every part of faultlens. Nothing here does I/O.

#![forbid(unsafe_code)]

mod diagnosis;
mod edit;
mod fix;
mod outline;
mod run;
mod source;
mod trace;

pub use diagnosis::*;
pub use edit::*;
pub use fix::*;
pub use outline::*;
pub use run::*;
pub use source::*;
pub use trace::*;
