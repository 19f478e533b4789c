use clipslop_core::constraints::Constraints;
use clipslop_core::problem::{Problem, Report};
use clipslop_core::verify::{Evidence, Rules, verify};

fn parse(text: &str) -> (Constraints, Vec<Problem>) {
    let mut report = Report::new("core/constraints.md");
    (Constraints::parse(text, &mut report), report.finish())
}

fn messages(rules: &str, text: &str) -> Vec<String> {
    let (constraints, problems) = parse(rules);
    assert_eq!(problems, []);
    let rules = Rules { language: None, max_chars: usize::MAX, constraints: &constraints };
    verify(text, &Evidence::default(), &rules).into_iter().map(|warning| warning.message).collect()
}

#[test]
fn an_existing_file_gives_seven_rules_and_one_warning_however_it_was_saved() {
    let text = std::fs::read_to_string(crate::fixture("homes/swift-home/core/constraints.md")).unwrap();
    for text in [text.clone(), format!("\u{FEFF}{}", text.replace('\n', "\r\n"))] {
        let (constraints, problems) = parse(&text);
        let rules = constraints.rules().iter().map(|rule| format!("{} {} {}", rule.line, rule.kind, rule.pattern));
        let expected = [
            "4 phrase circle back",
            "5 phrase voilà",
            r"6 regex \bsynerg(y|ies)\b",
            "7 regex (?<!not )guaranteed",
            "11 phrase wrong bullet",
            "12 phrase curly quotes",
            r"13 regex https:\/\/intranet",
        ];
        assert_eq!(rules.collect::<Vec<_>>(), expected);
        let problems: Vec<_> = problems.iter().map(|problem| (problem.line, problem.is_error())).collect();
        assert_eq!(problems, [(Some(14), false)]);
    }
}

#[test]
fn a_rule_catches_its_words_and_no_others() {
    for (rule, caught, passed) in [
        ("- never say: \"let's sync\"", "Let’s  sync", "lets sink"),
        ("- never say: 'let's sync'", "LET'S\nSYNC", "let it"),
        ("- never say: \"AI\"", "an AI-made thing", "she said aim"),
        ("1. Never say: «voilà»", "Voila!", "voile"),
        ("- never say: \"协同\"", "我们协同工作", "我们工作"),
        ("- never say: \"—\"", "well — no", "a well-made thing"),
        ("- never match: /(?<!not )guaranteed/", "it is guaranteed", "it is not guaranteed"),
        (r"- never match: /a\/b[/]c/i", "A/B/C", "a b c"),
        ("- never match: /ASAP/", "ASAP", "asap"),
    ] {
        assert_eq!((messages(rule, caught).len(), messages(rule, passed).len()), (1, 0), "{rule}");
    }
}

#[test]
fn a_breach_cites_its_line() {
    let expected = ["“synergies” breaks your rule on line 3 of constraints.md."];
    assert_eq!(messages("<!-- a\nb -->\n- never match: /synerg\\w+/", "such synergies"), expected);
}

#[test]
fn a_rule_that_cannot_work_is_reported() {
    for argument in
        ["say: circle back", "say: \"\"", "say: \"open", "match: //", "match: /[z-a]/", "match: /\\p{Nope}/"]
    {
        let (constraints, problems) = parse(&format!("\n- never {argument}"));
        assert_eq!((constraints.rules().len(), problems.len(), problems[0].line), (0, 1, Some(2)), "{argument}");
    }
}

#[test]
fn an_explosive_pattern_gets_an_answer() {
    let sentence = format!("{}!", "some words ".repeat(40));
    assert_eq!(messages(r"- never match: /^(\w+\s?)+$/", &sentence), [""; 0]);
    assert!(messages(r"- never match: /^(\w+\s?)+\1$/", &sentence)[0].contains("could not be checked"));
}
