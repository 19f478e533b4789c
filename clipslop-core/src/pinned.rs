//! The four files under `core/`, which go into every prompt.

use crate::problem::Report;
use crate::text::{normalize_lines, one_line, without_comments};

pub const IDENTITY: &str = "core/identity.md";
pub const STYLE: &str = "core/writing-style.md";
pub const CONSTRAINTS: &str = "core/constraints.md";
pub const ALIASES: &str = "core/aliases.md";

pub const FILES: [&str; 4] = [IDENTITY, STYLE, CONSTRAINTS, ALIASES];

/// The lines of `identity.md` that the interview fills in, each with its question.
pub const INTERVIEW: [(&str, &str); 5] = [
    ("Name", "What is your name?"),
    ("Also appears as", "Which nicknames or usernames are yours in chats?"),
    ("Work", "What do you do, and where?"),
    ("Languages", "Which languages do you write in?"),
    ("Signs mail with", "How do you sign a mail?"),
];

/// What the person really wrote in each file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Pinned {
    pub identity: String,
    pub style: String,
    pub constraints: String,
    pub aliases: String,
}

/// What a core file sends to the model.
pub fn read(text: &str, report: &mut Report) -> String {
    let text = normalize_lines(text);
    let after_last_comment = text.rfind("-->").unwrap_or(0);
    if let Some(opening) = text[after_last_comment..].find("<!--") {
        let line = text[..after_last_comment + opening].matches('\n').count() + 1;
        report.warning(line, "this `<!--` has no `-->`, so everything below it is ignored");
    }
    written_part(&text)
}

/// `text` without its comments, its unfilled template lines and the headings that had only those under them.
fn written_part(text: &str) -> String {
    let visible = without_comments(text);
    let lines: Vec<(&str, &str)> = visible.split('\n').map(str::trim_end).zip(text.split('\n')).collect();
    // Built from the end, because a heading or a label stands or falls with what follows it.
    let mut kept: Vec<&str> = Vec::new();
    let mut dropped_below = false;
    for (line, raw) in lines.into_iter().rev() {
        let next = kept.iter().rev().copied().find(|next| !next.is_empty());
        let is_wanted = match heading_level(line) {
            _ if line.is_empty() => kept.last().is_some_and(|next| !next.is_empty()),
            Some(level) => {
                !dropped_below || next.is_some_and(|next| heading_level(next).is_none_or(|deeper| deeper > level))
            }
            None if is_bare_label(line) => next.is_some_and(|next| belongs_to(line, next)),
            None => !line.chars().all(|character| character.is_whitespace() || "-*+>_.…".contains(character)),
        };
        if !raw.trim().is_empty() {
            dropped_below = line.is_empty() || !is_wanted;
        }
        if is_wanted {
            kept.push(line);
        }
    }
    kept.reverse();
    kept.join("\n").trim().to_owned()
}

/// What `identity.md` says after `label`.
pub fn answer(identity: &str, label: &str) -> Option<String> {
    written_part(&normalize_lines(identity))
        .lines()
        .find_map(|line| after_label(line, label))
        .map(|text| text.trim().to_owned())
}

/// `identity.md` with the line of `label` set to `answer`, and everything else as it was.
pub fn with_answer(identity: &str, label: &str, answer: &str) -> String {
    let identity = normalize_lines(identity);
    let mut line = format!("- {label}: {}", one_line(answer).replace("<!--", "<! --"));
    let mut lines: Vec<&str> = identity.lines().collect();
    let Some(index) = without_comments(&identity).lines().position(|shown| after_label(shown, label).is_some()) else {
        lines.push(&line);
        return lines.join("\n") + "\n";
    };
    let comment = lines[index].find("<!--").map(|at| &lines[index][at..]);
    let is_wrapped = |next: &&&str| {
        comment.is_none() && next.starts_with([' ', '\t']) && next.trim().starts_with(char::is_alphanumeric)
    };
    let old_length = 1 + lines[index + 1..].iter().take_while(is_wrapped).count();
    line.extend(comment.map(|comment| format!(" {comment}")));
    lines.splice(index..index + old_length, [line.as_str()]);
    lines.join("\n") + "\n"
}

fn after_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (written, rest) = line.split_once(':')?;
    written.trim_matches([' ', '-', '*']).eq_ignore_ascii_case(label).then_some(rest)
}

/// The number of `#` that open a markdown heading.
pub(crate) fn heading_level(line: &str) -> Option<usize> {
    let title = line.trim_start_matches('#');
    (title.len() < line.len() && title.starts_with(char::is_whitespace)).then_some(line.len() - title.len())
}

fn is_bare_label(line: &str) -> bool {
    line.trim_end_matches(['*', '_', ' ']).strip_suffix(':').is_some_and(|label| !label.contains(':'))
}

/// Whether `next` is the content of a label such as `Things I avoid:`, and not the following line of a form.
fn belongs_to(label: &str, next: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_bullet = |line: &str| ["- ", "* ", "+ "].iter().any(|mark| line.trim_start().starts_with(mark));
    let is_sentence = label.split_whitespace().count() > 7;
    match (is_bullet(label), is_bullet(next)) {
        _ if heading_level(next).is_some() => false,
        _ if is_sentence || indent(next) > indent(label) => true,
        (true, is_sibling) => !is_sibling,
        (false, true) => true,
        (false, false) => next.split_once(": ").is_none_or(|(label, _)| label.split_whitespace().count() > 3),
    }
}
