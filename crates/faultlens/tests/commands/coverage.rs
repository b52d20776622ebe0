//! `locate --coverage`, on the files of other tools.

use serde_json::json;

use crate::workspace::Workspace;

const SOURCE: &str = "def size(n)\n  return 0 if n.zero?\n  n - 1\nend\n";
const RESULTS: &str = r#"<?xml version="1.0"?><testsuites><testsuite name="all">
<testcase classname="test.size_test" name="size[0 items]"/>
<testcase classname="test.size_test" name="size[2 items]"><failure message="expected 2 &lt;&gt; 1"/></testcase>
<testcase classname="test.size_test" name="later"><skipped/></testcase>
</testsuite></testsuites>"#;
const LCOV: &str = "\
TN:test/size_test.rb::size[0 items]\nSF:/ci/app/lib/size.rb\nDA:2,1\nDA:3,0\nend_of_record
TN:test/size_test.rb::size[2 items]\nSF:/ci/app/lib/size.rb\nDA:2,1\nDA:3,1,checksum\nend_of_record
SF:test/size_test.rb\nDA:1,1\nend_of_record\n";

fn measured() -> Workspace {
    Workspace::with(&[
        ("lib/size.rb", SOURCE),
        ("test/size_test.rb", "check size(2)\n"),
        ("out/lcov.info", &format!("\u{feff}{}", LCOV.replace('\n', " \r\n"))),
        ("out/results.xml", RESULTS),
    ])
}

#[test]
fn lcov_and_junit_rank_the_code_under_test() {
    let workspace = measured();
    let found = workspace.json("locate . --coverage out/lcov.info --junit out/results.xml", 1);
    let ranked = found["ranking"].as_array().unwrap().iter().map(|it| json!([it["file"], it["line"]]));
    assert_eq!(ranked.collect::<Vec<_>>(), [json!(["lib/size.rb", 3]), json!(["lib/size.rb", 2])]);
    assert_eq!((&found["ranking"][0]["score"], &found["notes"]), (&json!(1.0), &json!([])));
    assert_eq!(found["tests"].as_array().unwrap().len(), 2);
    assert_eq!(found["tests"][1]["failure"]["actual"], "expected 2 <> 1");
    assert_eq!(workspace.json("locate . --coverage out", 1), found);
}

#[test]
fn coverage_that_cannot_be_used_is_refused_with_its_cause() {
    for (file, text, cause) in [
        ("out/results.xml", "<coverage/>", "--junit"),
        ("out/results.xml", "<testsuite><testcase", "not valid XML"),
        ("out/lcov.info", "SF:lib/size.rb\nDA:2,1\n", "no failing test has any coverage"),
        ("out/lcov.info", "SF:lib/size.rb\nDA:two\n", "line 2 of out/lcov.info"),
        ("out/lcov.info", "SF:other.rb\nDA:2,1\n", "not found in .: other.rb"),
        ("lib/size.rb", "short\n", "it has changed"),
    ] {
        let workspace = measured();
        workspace.write(file, text);
        let error = String::from_utf8(workspace.run("locate . --coverage out", 2).stderr).unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_gzoltar_matrix_is_ranked() {
    let workspace = Workspace::with(&[
        ("src/main/java/org/shop/Cart.java", "class Cart {\n  int a = 1;\n  int b = 2;\n}\n"),
        ("sfl/spectra.csv", "name\norg.shop$Cart#Cart():2\norg.shop$Cart$Item#price(int,int):3\n"),
        ("sfl/matrix.txt", "1 0 +\n1 1 -\n"),
        (
            "sfl/tests.csv",
            "name,outcome,runtime,stacktrace\nT#a,PASS,1,\nT#b[1, 2],FAIL,1,Wrong at T.b(T.java:9)\n",
        ),
    ]);
    let found = workspace.json("locate . --coverage sfl/matrix.txt", 1);
    assert_eq!(found["ranking"][0]["file"], "src/main/java/org/shop/Cart.java");
    assert_eq!((&found["ranking"][0]["line"], &found["tests"][1]["name"]), (&json!(3), &json!("T#b[1, 2]")));
    workspace.write("sfl/matrix.txt", "1 +\n");
    workspace.run("locate . --coverage sfl", 2);
}
