//! The user's files: reading them, listing them and naming them.

mod listing;
mod paths;
mod reading;

pub use listing::{Entry, entries, find, natural_order, visible_entries, walk};
pub use paths::{folder_of, has_extension, normalised};
pub use reading::{Reader, check_source, from_utf16, tidy};
