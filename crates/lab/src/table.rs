//! Results as Markdown tables, ready for the docs.

pub struct Table {
    text: String,
}

impl Table {
    pub fn new(headings: &[impl AsRef<str>]) -> Self {
        let mut table = Self { text: String::new() };
        table.row(headings);
        table.text += &format!("|{}\n", "---|".repeat(headings.len()));
        table
    }

    pub fn row(&mut self, cells: &[impl AsRef<str>]) {
        let cells: Vec<_> = cells.iter().map(|cell| cell.as_ref().replace('|', "\\|")).collect();
        self.text += &format!("| {} |\n", cells.join(" | "));
    }

    pub fn print(&self) {
        println!("{}", self.text);
    }
}

/// A dash where there is nothing to take a share of.
pub fn percent(part: usize, whole: usize) -> String {
    if whole == 0 { "-".to_owned() } else { format!("{:.1}%", 100.0 * part as f64 / whole as f64) }
}
