//! Java projects with JUnit, and the commands that only pass Java on to the engine. Each starts many JVMs, so they are few.

use std::path::Path;

use faultlens_testing::{needs, skip};
use serde_json::{Value, json};

use crate::projects::{assert_found, snapshot, with_example};
use crate::workspace::Workspace;

const JUNIT4: &str = "/usr/share/java/junit4.jar";
const JUNIT5: &str = "/usr/share/java/junit-platform-launcher.jar";

fn has(file: &str) -> bool {
    let exists = Path::new(file).exists();
    if !exists {
        skip(std::thread::current().name().unwrap_or("a test"), &format!("{file} is missing"));
    }
    exists && faultlens_testing::has("javac")
}

/// Each test's name and verdict.
fn verdicts(found: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let tests = found["tests"].as_array().unwrap_or_else(|| panic!("{found}")).iter();
    let mut verdicts: Vec<_> = tests.map(|it| text(&it["name"]) + " " + &text(&it["verdict"])).collect();
    verdicts.sort();
    verdicts
}

#[test]
fn the_example_is_followed_from_a_parameterised_test_and_left_untouched() {
    if !has(JUNIT5) {
        return;
    }
    let workspace = with_example("shopping_cart", "shop");
    let before = snapshot(&workspace.path(""));
    let found = workspace.json("locate shop --effort quick", 1);
    assert_found(&found, "shop/src/main/java/shop/Shipping.java", 8, "total >= FREE_FROM");
    let failed = found["tests"].as_array().unwrap().iter().find(|it| it["verdict"] != "accepted").unwrap();
    assert_eq!(failed["name"], "shop.CartTest#smallOrdersPayForShipping[3]");
    assert_eq!(failed["failure"]["chain"][0]["line"], 21);
    let mut ranked = found["ranking"].as_array().unwrap().iter();
    assert!(ranked.all(|it| it["file"].as_str().unwrap().starts_with("shop/src/main/")));
    assert_eq!(snapshot(&workspace.path("")), before);
}

#[test]
fn a_plain_folder_with_hanging_tests_and_an_untidy_source_is_fixed() {
    if !has(JUNIT4) {
        return;
    }
    let sums = b"\xEF\xBB\xBF// caf\xE9\r\nclass Sums {\r\n  static int calls;\r\n  static int upTo(int n) {\r\n    \
        int sum = calls++ * 0;\r\n    for (int i = 1; i <= n; i += 0)\r\n      sum += i;\r\n    return sum;\r\n  }\r\n}\r\n";
    // Only its import says that this is test code.
    let checks = "import static org.junit.Assert.*;\nimport org.junit.*;\npublic class Checks {\n\
        @Test public void none() { assertEquals(0, Sums.upTo(0)); }\n\
        @Test(timeout = 2000) public void four() { assertEquals(10, Sums.upTo(4)); }\n\
        @Test public void ten() { assertEquals(55, Sums.upTo(10)); }\n\
        @Test public void files() { assertTrue(new java.io.File(\"lib\").exists() && Sums.class.getResource(\"a.txt\") != null); }\n\
        @Ignore @Test public void later() { fail(); }\n}\n";
    let workspace = Workspace::with(&[("src/Checks.java", checks), ("src/a.txt", "")]);
    workspace.write("src/Sums.java", sums);
    workspace.write("lib/unit-test.jar", std::fs::read(JUNIT4).unwrap());
    let found = workspace.json("locate . --effort quick --time-limit 0.3", 1);
    // The second test that hangs is not given the whole limit, and so gets no verdict.
    assert_eq!(verdicts(&found), ["Checks#files accepted", "Checks#none accepted", "Checks#ten time_limit"]);
    assert_eq!(json!([found["ranking"][0]["line"], found["fix"].is_null()]), json!([6, false]), "{found}");
}

const DEPTH: &str = "package a;\npublic class Depth {\n  public static int of(int n) {\n    return n == 0 ? 0 : 1 + of(n);\n  }\n}\n";

#[test]
fn each_way_to_fail_in_a_gradle_project_has_its_verdict() {
    if !has(JUNIT4) || !has(JUNIT5) {
        return;
    }
    let five = "package a;\nimport org.junit.jupiter.api.*;\nimport org.junit.jupiter.params.*;\n\
        import org.junit.jupiter.params.provider.*;\nclass NewTest {\n\
        @ParameterizedTest @ValueSource(ints = {0, 1, 0}) void waits(int n) throws Exception { Thread.sleep(n * 99999); }\n\
        @Nested class Deep { @Test void overflows() { Depth.of(1); } }\n\
        @Test void assumes() { Assumptions.assumeTrue(false); }\n\
        @Test void unwanted() { Assertions.fail(); }\n\
        @TestFactory DynamicTest[] made() { return new DynamicTest[] {DynamicTest.dynamicTest(\"x\", () -> { assert false; })}; }\n}\n";
    let four = "package a;\nimport org.junit.*;\nimport org.junit.runners.Parameterized;\npublic class OldTest {\n\
        @Test public void exits() { System.exit(0); }\n\
        @Test(expected = Error.class) public void expects() { Depth.of(Integer.getInteger(\"n\")); }\n\
        public static class Unready { @BeforeClass public static void up() { throw new Error(); } @Test public void t() {} }\n\
        @org.junit.runner.RunWith(Parameterized.class) public static class Each { @Parameterized.Parameter public int n;\n\
        @Parameterized.Parameters(name = \"{0}\") public static Object[] all() { return new Object[] {5, 6}; }\n\
        @Test public void five() { Assert.assertEquals(5, n); } }\n}\n";
    let workspace = Workspace::with(&[
        ("app/build.gradle", "dependencies { testImplementation 'org.junit.jupiter:junit-jupiter:5.9.2' }"),
        ("app/src/main/java/a/Depth.java", DEPTH),
        ("app/src/test/java/a/NewTest.java", five),
        ("app/src/test/java/a/OldTest.java", four),
        ("app/samples/Broken.java", "class Broken {"),
        (
            "faultlens.toml",
            "test = \"./gradlew test -Dn=0 --tests 'a.*' --tests '!*.unwanted'\"\ntime_limit = 0.3",
        ),
    ]);
    let found = workspace.json("locate . --ranker ochiai", 1);
    let expected = "a.NewTest#made[1] wrong_answer,a.NewTest#waits[1] accepted,a.NewTest#waits[2] time_limit,\
        a.NewTest#waits[3] accepted,a.NewTest$Deep#overflows runtime_error,a.OldTest#exits runtime_error,\
        a.OldTest#expects wrong_answer,a.OldTest$Each#five[1] accepted,a.OldTest$Each#five[2] wrong_answer,\
        a.OldTest$Unready runtime_error";
    assert_eq!(verdicts(&found).join(","), expected);
    assert!(found["ranking"].to_string().contains("Deep#overflows, stack overflow"), "{found}");
}

#[test]
fn maven_says_where_the_sources_are_and_filters_the_resources() {
    needs!("mvn");
    let plugins = "/usr/share/maven-repo/org/apache/maven/plugins";
    if !has(JUNIT4) || !has(&format!("{plugins}/maven-resources-plugin")) {
        return;
    }
    let plugin = |name: &str| {
        let newest =
            std::fs::read_dir(format!("{plugins}/{name}")).unwrap().map(|it| it.unwrap().file_name()).min();
        format!(
            "<plugin><artifactId>{name}</artifactId><version>{}</version></plugin>",
            newest.unwrap().display()
        )
    };
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>b</artifactId><version>7</version>\
         <properties><maven.compiler.release>11</maven.compiler.release></properties><dependencies><dependency>\
         <groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>\
         <build><sourceDirectory>code</sourceDirectory><resources><resource><directory>data</directory>\
         <filtering>true</filtering></resource></resources><plugins>{}{}</plugins></build></project>",
        plugin("maven-compiler-plugin"),
        plugin("maven-resources-plugin")
    );
    let test = "public class ATest { @org.junit.Test public void reads() throws Exception {\n\
        assert ATest.class.getResourceAsStream(\"v.txt\").read() == '7' + a.Depth.of(0); } }";
    let workspace = Workspace::with(&[
        ("pom.xml", &pom),
        (".mvn/maven.config", "-Dmaven.repo.local=/usr/share/maven-repo"),
        ("code/a/Depth.java", DEPTH),
        ("old/Broken.java", "class Broken {"),
        ("data/v.txt", "${project.version}"),
        ("src/test/java/ATest.java", test),
    ]);
    assert_eq!(verdicts(&workspace.json("locate .", 0)), ["ATest#reads accepted"]);
}

#[test]
fn what_stops_a_java_project_is_named() {
    if !has(JUNIT4) {
        return;
    }
    let test = "public class ATest { @org.junit.Test public void t() { a.Depth.of(0); } }";
    let gone = [("build.gradle", "api 'no.such:library:1'"), ("B.java", "import no.such.C; class B {}")];
    for (files, cause) in [
        (&[("ATest.java", "class ATest {}")][..], "found no JUnit tests"),
        (&[("faultlens.toml", "test = 'make test'")], "one command that runs JUnit"),
        (&[("faultlens.toml", "build = 'echo no luck; false'")], "no luck"),
        (&gone, "no jar was found for no.such:library"),
    ] {
        let workspace = Workspace::with(&[&[("a/Depth.java", DEPTH), ("ATest.java", test)], files].concat());
        let error = String::from_utf8(workspace.run("locate .", 2).stderr).unwrap();
        assert!(error.contains(cause), "{error}");
    }
    let broken =
        Workspace::with(&[("a/Depth.java", &DEPTH.replace("of(n)", "off(n)")), ("ATest.java", test)]);
    let error = &broken.json("locate .", 1)["errors"][0];
    assert_eq!(json!([error["file"], error["line"]]), json!(["a/Depth.java", 4]));
}

#[test]
fn a_file_with_no_main_is_told_so_and_can_still_be_checked() {
    needs!("javac");
    let workspace = Workspace::with(&[("Depth.java", DEPTH), ("tests/1.in", ""), ("tests/1.out", "1")]);
    let found = workspace.json("locate Depth.java", 1);
    assert!(found["errors"].to_string().contains("has no `public static void main"), "{found}");
    workspace.write("Depth.java", DEPTH.replace("(n);", "(n)"));
    let found = workspace.json("check Depth.java", 1);
    assert_eq!(json!([found["verdict"], found["ranking"][0]["line"]]), json!(["incorrect", 4]));
}
