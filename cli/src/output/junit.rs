//! Scenes that passed or failed on some engines, as JUnit XML.

use physlab_reports::export::escape_xml;

use crate::base::text::groups;

pub struct Test<'a> {
    pub engine: &'a str,
    pub class: &'a str,
    pub name: String,
    pub outcome: Outcome,
}

pub enum Outcome {
    Passed,
    Skipped(String),
    Failed { message: String, about: String },
}

/// A suite for each engine.
pub fn suites(title: &str, tests: &[Test]) -> String {
    let suite = |(engine, own): (&&str, &Vec<&Test>)| {
        let cases: String = own.iter().map(|test| case(test)).collect();
        let (engine, counts) = (escape_xml(engine), counts(own));
        format!("  <testsuite name=\"{engine}\" {counts}>\n{cases}  </testsuite>\n")
    };
    let by_engine = groups(tests.iter().map(|test| (test.engine, test)));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{title}\" {}>\n{}</testsuites>\n",
        counts(&Vec::from_iter(tests)),
        by_engine.iter().map(suite).collect::<String>()
    )
}

fn counts(tests: &[&Test]) -> String {
    let count = |is: fn(&Outcome) -> bool| tests.iter().filter(|test| is(&test.outcome)).count();
    let failures = count(|outcome| matches!(outcome, Outcome::Failed { .. }));
    let skipped = count(|outcome| matches!(outcome, Outcome::Skipped(_)));
    let tests = tests.len();
    format!(r#"tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}""#)
}

fn case(test: &Test) -> String {
    let outcome = match &test.outcome {
        Outcome::Passed => String::new(),
        Outcome::Skipped(why) => format!("<skipped message=\"{}\"/>", escape_xml(why)),
        Outcome::Failed { message, about } => {
            let (message, about) = (escape_xml(message), escape_xml(about));
            format!("<failure message=\"{message}\">{about}</failure>")
        }
    };
    let (engine, Test { class, name, .. }) = (escape_xml(test.engine), test);
    format!(
        "    <testcase classname=\"{engine}.{class}\" name=\"{name}\" time=\"0\">{outcome}</testcase>\n"
    )
}
