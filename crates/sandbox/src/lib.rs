//! Runs one process tree under limits. Knows nothing of languages or faults.
