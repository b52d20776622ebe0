//! What the command that people test with says: which tests, which properties, and which class path.

use std::path::Path;

/// Starts an argument that holds a class path.
pub const CLASS_PATH: &str = "-cp=";

const SELECTORS: &[&str] =
    &["--tests", "-c", "--select-class", "-m", "--select-method", "-p", "--select-package"];
const CLASS_PATHS: &[&str] = &["-cp", "-classpath", "--classpath", "--class-path", "-jar"];

/// Patterns for tests, `-D` properties and class paths. `None` if it is no command that runs JUnit.
pub fn arguments(command: &[String]) -> Option<Vec<String>> {
    let (tool, rest) = command.split_first()?;
    let tool = Path::new(tool).file_name()?.to_str()?;
    let is_known = ["mvn", "mvnw", "gradle", "gradlew", "ant"].contains(&tool)
        || tool == "java" && rest.iter().any(|word| word.contains("junit"));
    if !is_known || rest.iter().any(|word| ["&&", "||", ";", "|"].contains(&word.as_str())) {
        return None;
    }
    let (mut found, mut words) = (Vec::new(), rest.iter());
    while let Some(word) = words.next() {
        let (flag, attached) = word.split_once('=').map_or((&**word, None), |(flag, it)| (flag, Some(it)));
        let mut value = || attached.or_else(|| words.next().map(String::as_str));
        match flag {
            "-Dtest" => found.extend(value()?.split(',').flat_map(maven_patterns)),
            _ if flag.starts_with("-D") => found.push(word.clone()),
            "--tests" => found.push(value()?.to_owned()),
            _ if tool != "java" => {}
            "org.junit.runner.JUnitCore" => found.extend(words.by_ref().cloned()),
            _ if SELECTORS.contains(&flag) => found.push(value()?.split('(').next()?.to_owned()),
            _ if CLASS_PATHS.contains(&flag) => found.push(format!("{CLASS_PATH}{}", value()?)),
            _ => {}
        }
    }
    Some(found)
}

/// `A#b+c` stands for two methods.
fn maven_patterns(pattern: &str) -> Vec<String> {
    match pattern.trim().split_once('#') {
        Some((class, methods)) => methods.split('+').map(|method| format!("{class}#{method}")).collect(),
        None => vec![pattern.trim().to_owned()],
    }
}

#[test]
fn each_tool_selects_tests_in_its_own_way() {
    let read = |line: &str| {
        arguments(&line.split(' ').map(String::from).collect::<Vec<_>>()).map(|found| found.join(" "))
    };
    assert_eq!(read("./mvnw -q test -Dtest=A#b+c,D* -Dx=1").unwrap(), "A#b A#c D* -Dx=1");
    assert_eq!(read("gradle -p app test --tests a.B.c").unwrap(), "a.B.c");
    assert_eq!(read("java -cp x:lib/* org.junit.runner.JUnitCore a.B C").unwrap(), "-cp=x:lib/* a.B C");
    assert_eq!(read("java -jar junit.jar --select-method=a.B#c(int)").unwrap(), "-cp=junit.jar a.B#c");
    assert_eq!([read("make test"), read("java Main"), read("mvn test && true")], [None, None, None]);
}
