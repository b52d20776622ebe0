//! The web editor's view of one diagnosis, as a page that needs no other file and no network.

use serde_json::json;

use super::{Report, displayed, wording};

/// Built from `web/`.
pub const SCRIPT: &str = include_str!("../../assets/app.js");
pub const STYLE: &str = include_str!("../../assets/app.css");
pub const LICENCES: &str = include_str!("../../assets/licences.txt");

/// The page in which the script draws everything. `head` must load the script, deferred.
pub fn page(head: &str) -> String {
    include_str!("../../assets/page.html").replacen("{head}", head, 1)
}

pub fn html(report: &Report) -> String {
    let files =
        report.program.files.iter().map(|file| json!({"path": file.path, "text": displayed(&file.text)}));
    let result = json!({
        "files": files.collect::<Vec<_>>(),
        "diagnosis": report.diagnosis,
        "outcome": wording::outcome(report.diagnosis),
    });
    // In JSON a `<` occurs only in a string, and without one no text can end the element.
    let result = result.to_string().replace('<', "\\u003c");
    let policy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
    page(&format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <script type=\"application/json\" id=\"report\">{result}</script>\n\
         <style>{STYLE}</style>\n\
         <script type=\"module\">{SCRIPT}</script>\n\
         <script type=\"text/plain\" id=\"licences\">\n{LICENCES}</script>"
    ))
}

#[test]
fn markup_in_the_source_cannot_end_the_data() {
    let (program, diagnosis) = super::samples::untidy_text();
    let page = html(&Report::new(&program, &diagnosis));
    let data = page.split_once("id=\"report\">").unwrap().1.split_once("</script>").unwrap().0;
    assert!(!data.contains('<'));
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    assert_eq!(data["files"][0]["text"], "\t/* 合計 \u{fffd} \x1b[2J </script> */\tx = y + 1;\n");
}
