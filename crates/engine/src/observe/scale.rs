//! How much is spent on evidence. One program and a project differ in these figures, and in nothing else here.

/// All work is in the units of [`crate::bench::Overheads`].
#[derive(Clone, Copy)]
pub struct Scale {
    /// Whether the sources are all there is to build, so that a simulator can run them.
    pub is_self_contained: bool,
    /// Tests are traced for so many times the usual work.
    pub tracing_shares: u64,
    /// Traces stay bounded: later steps are counted but not followed.
    pub followed_steps: usize,
    /// Edits are tried at only so many sites, the likeliest.
    pub edited_sites: Option<usize>,
    /// What to say, in place of searching, if no failing test is seen to run the code under test.
    pub if_nothing_ran: Option<&'static str>,
    pub search_budget: fn(Prices) -> u64,
}

/// Where tests are many or long, or a build is slow, people expect to wait longer.
#[derive(Clone, Copy)]
pub struct Prices {
    /// What the chosen effort allows a small program, and what the normal one does.
    pub chosen: u64,
    pub normal: u64,
    pub build: u64,
    /// Running every test once.
    pub testing: u64,
}

impl Prices {
    /// `work` at normal effort, made to fit the chosen one.
    pub fn at_effort(self, work: u64) -> u64 {
        (u128::from(work) * u128::from(self.chosen) / u128::from(self.normal)) as u64
    }
}

impl Scale {
    pub const PROGRAM: Self = Self {
        is_self_contained: true,
        tracing_shares: 1,
        followed_steps: 30_000,
        edited_sites: None,
        if_nothing_ran: None,
        search_budget: |it| it.chosen + (10 * it.testing + 4 * it.build).min(2 * it.chosen),
    };

    /// A project does more before it comes to the point.
    pub const PROJECT: Self = Self {
        is_self_contained: false,
        tracing_shares: 10,
        followed_steps: 200_000,
        edited_sites: Some(150),
        if_nothing_ran: Some(
            "no failing test was seen to run the code under test, so the ranking means little; tests must run \
             what is built in the copy, with a compiler from the PATH",
        ),
        search_budget: |it| it.at_effort(2 * it.normal + 6 * it.build + 3 * it.testing),
    };
}
